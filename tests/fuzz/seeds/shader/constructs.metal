// @grid 8
// @param depth 1 0 2 One
#define TWICE(a, b) (a##b + \
    a)
#if defined(TWICE) && 1 < 2
typedef half3 Colour;
#elif 0
#else
#undef TWICE
#endif
#line 40
using Real = metal::float2;
struct Vertex { float4 position [[position]]; int id [[flat]], other; };
struct Row { float a, b, c, d, e; };
constant Row ROWS[5] = {{1,2,3,4,5}, {1,2,3,4,5}, {1,2,3,4,5}, {1,2,3,4,5}, {1,2,3,4,-5}};
constant float3 EYE = normalize(float3(1, 2.5f, -3 / 2)), AIM = EYE * p.depth;
static void f(thread float& x, const float y[2]);
Vertex corner(float2 g, constant Uniforms& u, constant Params& p) {
    Vertex v = {};
    Colour c(1, 2, 0x3u), d{};
    for (int i = 0; i < 2; i++) do v.id = (int)-ROWS[i].a; while (any(c > 0.5h));
    c = select(c, d, static_cast<float>(as_type<uint>(TWICE(g, 1))) < 1e-3);
    return v;
}
