// Shades the water.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "raster/bindings.h"

// With several samples a pixel's centre may lie far outside a small triangle; its centroid does not.
layout(location = 0) centroid in vec4 position_and_froth;
layout(location = 1) centroid in vec3 normal;
layout(location = 0) out vec4 colour;

void main() {
    Corner blended = Corner(from_native(position_and_froth.xyz), from_native(normal), position_and_froth.w);
    colour = vec4(to_native(water_colour(bound_light, mesh_hit(bound_tile.camera, blended))), 1.0f);
}
