// The four stages around the user's `corner`, `shade` and `background`. They follow the user's text.
#include "raster/layout.h"
#include "raster/placement.h"

struct trc_background_varyings {
    float4 position [[position]];
    float2 uv; // from (0, 0) at the frame's bottom left to (1, 1)
};

vertex Vertex trc_sea_vertex(uint index [[vertex_id]], uint number [[instance_id]],
                             constant Uniforms &u [[buffer(BINDING_UNIFORMS)]],
                             constant Params &p [[buffer(BINDING_PARAMS)]],
                             constant trc_placement &at [[buffer(BINDING_PLACEMENT)]]) {
    int up = int(number) / at.patches_across, across = int(number) - up * at.patches_across;
    int column = min(across * at.patch_side + (int(index) & ((1 << at.row_shift) - 1)), at.squares);
    int row = min(up * at.patch_side + (int(index) >> at.row_shift), at.squares);
    Vertex v = corner(float2(float(column), float(row)) / float(at.squares), u, p);
    v.position.x = v.position.x * at.scale_x + v.position.w * at.shift_x;
    v.position.y = v.position.y * at.scale_y + v.position.w * at.shift_y;
    return v;
}

fragment float4 trc_sea_fragment(Vertex in [[stage_in]], constant Uniforms &u [[buffer(BINDING_UNIFORMS)]],
                                 constant Params &p [[buffer(BINDING_PARAMS)]],
                                 constant trc_placement &at [[buffer(BINDING_PLACEMENT)]]) {
    Vertex v = in;
    v.position.x += at.left;
    v.position.y += at.top;
    return shade(v, u, p);
}

// One triangle over the whole tile, on the far plane, so that the depth test keeps it off the sea.
vertex trc_background_varyings trc_background_vertex(uint index [[vertex_id]],
                                                     constant trc_placement &at [[buffer(BINDING_PLACEMENT)]]) {
    float2 point = float2(index == 1 ? 3.0f : -1.0f, index == 2 ? 3.0f : -1.0f);
    trc_background_varyings out;
    out.position = float4(point, 1.0f, 1.0f);
    out.uv = (point - float2(at.shift_x, at.shift_y)) / float2(at.scale_x, at.scale_y) * 0.5f + 0.5f;
    return out;
}

fragment float4 trc_background_fragment(trc_background_varyings in [[stage_in]],
                                        constant Uniforms &u [[buffer(BINDING_UNIFORMS)]],
                                        constant Params &p [[buffer(BINDING_PARAMS)]]) {
    return background(in.uv, u, p);
}
