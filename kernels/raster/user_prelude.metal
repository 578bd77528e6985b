// What comes before the user's own shader, as in its own host. Params follows, made from its @param lines.
#include <metal_stdlib>
using namespace metal;

struct Uniforms {
    float2 resolution;
    float time;
    float timeDelta;
    float2 mouse;
    uint frame;
    uint pad;
};
