// The stages around the user's functions, as user.metal has them for Metal, and one for their sound.
// The translation before this defines mtl_Params, TRC_VARYINGS, TRC_POSITION and TRC_DISCARDS.
#include "raster/placement.h"

layout(constant_id = 3) const int trc_rounds_colour = 1; // as in dialect/glsl.h

layout(std430, binding = BINDING_USER_INPUTS) uniform trc_inputs {
    mtl_Uniforms trc_uniforms;
    trc_placement trc_at;
    mtl_Params trc_params;
};

#if IS_FRAGMENT
// The guard on loops may write, which would otherwise have hidden water shaded.
#if !TRC_DISCARDS
layout(early_fragment_tests) in;
#endif
layout(location = 0) out vec4 trc_colour;

// See target_colour in bindings.h.
void trc_paint(vec4 colour) {
    trc_colour = vec4(trc_rounds_colour == 0 ? colour.rgb : roundEven(colour.rgb * 255.0) * (1.0 / 255.0), 1.0);
}
#endif

#if STAGE == STAGE_CORNER
#define DECLARE(place, blend, type, name) layout(location = place) blend out type trc_varying_##place;
#define COPY(place, blend, type, name) trc_varying_##place = trc_vertex.name;
TRC_VARYINGS(DECLARE)

void trc_stage() {
    int up = gl_InstanceIndex / trc_at.patches_across, across = gl_InstanceIndex - up * trc_at.patches_across;
    ivec2 within = ivec2(gl_VertexIndex & ((1 << trc_at.row_shift) - 1), gl_VertexIndex >> trc_at.row_shift);
    ivec2 place = min(ivec2(across, up) * trc_at.patch_side + within, trc_at.squares);
    mtl_Vertex trc_vertex = mtl_corner(vec2(place) / float(trc_at.squares), trc_uniforms, trc_params);
    TRC_VARYINGS(COPY)
    vec4 point = trc_vertex.TRC_POSITION;
    gl_Position = vec4(point.x * trc_at.scale_x + point.w * trc_at.shift_x,
                       -(point.y * trc_at.scale_y + point.w * trc_at.shift_y), point.zw);
}

#elif STAGE == STAGE_SHADE
#define DECLARE(place, blend, type, name) layout(location = place) blend in type trc_varying_##place;
#define COPY(place, blend, type, name) trc_vertex.name = trc_varying_##place;
TRC_VARYINGS(DECLARE)

void trc_stage() {
    mtl_Vertex trc_vertex;
    TRC_VARYINGS(COPY)
    trc_vertex.TRC_POSITION = gl_FragCoord + vec4(trc_at.left, trc_at.top, 0.0, 0.0);
    trc_paint(mtl_shade(trc_vertex, trc_uniforms, trc_params));
}

#elif STAGE == STAGE_SCREEN
layout(location = 0) out vec2 trc_uv;

// One triangle over the whole tile, on the far plane.
void trc_stage() {
    vec2 point = vec2(gl_VertexIndex == 1 ? 3.0 : -1.0, gl_VertexIndex == 2 ? 3.0 : -1.0);
    gl_Position = vec4(point.x, -point.y, 1.0, 1.0);
    trc_uv = (point - vec2(trc_at.shift_x, trc_at.shift_y)) / vec2(trc_at.scale_x, trc_at.scale_y) * 0.5 + 0.5;
}

#elif STAGE == STAGE_BACKGROUND
layout(location = 0) in vec2 trc_uv;

void trc_stage() {
    trc_paint(mtl_background(trc_uv, trc_uniforms, trc_params));
}

#else
layout(local_size_x = USER_SOUND_GROUP) in;

void trc_stage() {
    uint index = gl_GlobalInvocationID.x;
    trc_samples[index] = vec2(mtl_sound(trc_samples[index].x, trc_params));
}
#endif

void main() {
    trc_begin();
    trc_stage();
    trc_end();
}
