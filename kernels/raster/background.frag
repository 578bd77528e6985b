// Shades the sky, and the calm sea past the grid's edge.
#version 450
#extension GL_GOOGLE_include_directive : require
#include "raster/bindings.h"

layout(location = 0) in vec3 ray;
layout(location = 0) out vec4 colour;

void main() {
    colour = target_colour(background_colour(bound_light, normalize3(from_native(ray))));
}
