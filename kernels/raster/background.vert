// One triangle over the whole tile, on the far plane, so that the depth test keeps it off the sea.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "raster/bindings.h"

layout(location = 0) out vec3 ray;

void main() {
    float x = gl_VertexIndex == 1 ? 3.0f : -1.0f, y = gl_VertexIndex == 2 ? 3.0f : -1.0f;
    ray = to_native(tile_ray(bound_tile, x, y));
    gl_Position = native_position(ClipPoint(x, y, 0.0f, 1.0f));
}
