// The water at one rest point, however it was found.
#ifndef SEA_SURFACE_H
#define SEA_SURFACE_H

#include "shared/look.h"
#include "util/vector.h"

// The water that belongs at one rest point. Derivatives are by rest position, and leave out the fade's.
STRUCT(Surface) {
    V2 shift;            // m
    float height;        // m
    V2 slope;            // of the height
    float jxx, jxz, jzz; // the Jacobian of rest + shift
};

FN Surface calm_surface(void) {
    Surface surface;
    surface.shift = v2(0.0f, 0.0f);
    surface.height = 0.0f;
    surface.slope = v2(0.0f, 0.0f);
    surface.jxx = 1.0f;
    surface.jxz = 0.0f;
    surface.jzz = 1.0f;
    return surface;
}

// How far the water moves when its rest point moves by `move`.
FN V2 stretch(Surface surface, V2 move) {
    return v2(surface.jxx * move.x + surface.jxz * move.z, surface.jxz * move.x + surface.jzz * move.z);
}

// Where the water of rest + move is, to first order, given the surface at `rest`.
FN V3 surface_point(Surface surface, V2 rest, V2 move) {
    V2 level = add2(add2(rest, surface.shift), stretch(surface, move));
    return v3(level.x, surface.height + dot2(surface.slope, move), level.z);
}

FN float squeeze_of(Surface surface) {
    return surface.jxx * surface.jzz - surface.jxz * surface.jxz;
}

// Of any length.
FN V3 surface_normal(Surface surface) {
    return v3(surface.jxz * surface.slope.z - surface.jzz * surface.slope.x, squeeze_of(surface),
              surface.jxz * surface.slope.x - surface.jxx * surface.slope.z);
}

// Of any length. The Metal shader's looks keep its approximation.
FN V3 shading_normal(Surface surface) {
    if (EXACT_NORMAL)
        return surface_normal(surface);
    return v3(-surface.slope.x, surface.jxx + surface.jzz - 1.0f, -surface.slope.z);
}

// At a cusp the normal is zero, and counts as up.
FN V3 unit_normal(V3 normal) {
    return normalize3(v3(normal.x, normal.y + 1e-12f, normal.z));
}

#endif
