// A small shader in the form that --shader takes. It draws the scene `eight-waves`.
//
// @grid 384
// @param speed 1.0 0.0 2.5 Pace of the waves
// @param height 1.0 0.0 2.0 Their height
// @param choppy 0.85 0.0 1.0 Their pinch
// @param wind 0.0 -1.0 1.0 Their heading
// @param heat 0.5 0.0 1.0 Place on the palette
// @param exposure 1.0 0.0 2.0 A parameter that no scene has

constant int WAVES = 8;
constant float3 EYE = float3(0.0, 2.4, -2.0);
constant float HEADINGS[8] = {0.0, 0.5, -0.45, 0.85, -0.8, 0.3, -1.15, 1.3};
constant float ZOOM = 1.5;

struct Vertex {
    float4 position [[position]];
    float3 place;
    float3 up;
};

float3 ahead() {
    return normalize(float3(0.0, -1.1, 12.0));
}

float3 overhead() {
    return cross(ahead(), float3(1.0, 0.0, 0.0));
}

float4 paint(float place, constant Params& p) {
    float stops[5] = {0.0, 0.22, 0.5, 0.76, 1.0};
    float3 colours[5] = {float3(0.02, 0.012, 0.02), float3(0.28, 0.04, 0.03), float3(0.88, 0.26, 0.05),
                         float3(1.0, 0.68, 0.2), float3(1.0, 0.97, 0.84)};
    float3 colour = colours[0];
    for (int i = 1; i < 5; i++)
        colour = mix(colour, colours[i], smoothstep(stops[i - 1], stops[i], place));
    return float4(colour * p.exposure, 1.0);
}

float3 sea(float2 rest, float t, constant Params& p, thread float3& up, thread float& squeeze) {
    float3 place = float3(rest.x, 0.0, rest.y);
    float range = length(rest - EYE.xz), span = 14.0;
    up = float3(0.0, 1.0, 0.0);
    for (int i = 0; i < WAVES; i++, span *= 0.66) {
        float heading = HEADINGS[i] + 0.9 * p.wind, k = 6.2831853 / span;
        float3 way = float3(sin(heading), 0.0, -cos(heading));
        float fade = smoothstep(-14.0 * span, -6.0 * span, -range);
        float slope = 0.12 * p.height * fade, pinch = p.choppy / float(WAVES) * fade * min(1e4 * slope / k, 1.0);
        float angle = k * dot(way.xz, rest) - 0.8 * sqrt(9.8 * k) * t + 1.7 * float(i);
        place += (way * pinch * cos(angle) + float3(0.0, slope * sin(angle), 0.0)) / k;
        up -= way * slope * cos(angle) + float3(0.0, pinch * sin(angle), 0.0);
    }
    squeeze = up.y;
    up = normalize(up);
    return place;
}

Vertex corner(float2 grid, constant Uniforms& u, constant Params& p) {
    Vertex v;
    float3 up;
    float squeeze;
    v.place = sea(float2(6.0 * tan(2.7 * grid.x - 1.35), 70.0 * pow(grid.y, 1.9) - 1.0), u.time * p.speed, p, up, squeeze);
    v.up = up;
    float3 offset = v.place - EYE;
    float depth = dot(offset, ahead());
    v.position = float4(ZOOM * offset.x * u.resolution.y / u.resolution.x, ZOOM * dot(offset, overhead()), depth - 0.1, depth);
    return v;
}

float4 shade(Vertex v, constant Uniforms& u, constant Params& p) {
    float lit = saturate(dot(normalize(v.up), normalize(float3(0.0, 0.35, 1.0))));
    float haze = smoothstep(20.0, 60.0, length(v.place - EYE));
    return paint(mix(0.06 + 0.9 * lit * sqrt(lit), 0.45, haze) + 0.3 * p.heat - 0.15, p);
}

float4 background(float2 uv, constant Uniforms& u, constant Params& p) {
    float2 screen = (2.0 * uv - 1.0) * u.resolution / (ZOOM * u.resolution.y);
    float3 look = normalize(ahead() + float3(screen.x, 0.0, 0.0) + overhead() * screen.y);
    if (look.y <= 0.0)
        return paint(0.3 + 0.3 * p.heat, p);
    float sunward = saturate(dot(look, float3(0.0, 0.07, 0.9975)));
    float glow = 0.5 * pow(sunward, 500.0) + 0.2 * pow(sunward, 30.0) + 0.07 * pow(sunward, 3.0);
    return paint(min(0.4 + 0.4 * p.heat + glow - 0.75 * pow(look.y, 0.6), 0.92), p);
}
