// The kiln's palette and sky. Colours are display values, not linear light.
#ifndef LOOKS_SKY_H
#define LOOKS_SKY_H

#include "shared/light.h"

// Neighbouring pixels mostly share a stretch of the palette, so branching beats blending all four.
FN V3 kiln(Palette palette, float t) {
    if (t < 0.5f) {
        if (t < 0.22f)
            return along(palette.colours[0], palette.changes[0], smoothstep_f(0.0f, 0.22f, t));
        return along(palette.colours[1], palette.changes[1], smoothstep_f(0.22f, 0.5f, t));
    }
    if (t < 0.76f)
        return along(palette.colours[2], palette.changes[2], smoothstep_f(0.5f, 0.76f, t));
    return along(palette.colours[3], palette.changes[3], smoothstep_f(0.76f, 1.0f, t));
}

// The cosine between the sun and a direction mirrored above the horizon, or 0 behind it.
FN float sunward(KilnSky sky, V3 direction) {
    return clamped_dot(v3(direction.x, abs_f(direction.y), direction.z), sky.sun);
}

// The sky in a unit direction, mirrored below the horizon.
FN V3 kiln_sky(KilnSky sky, V3 direction) {
    float toward = sunward(sky, direction), power = fast_log2(toward);
    float t = sky.heat - 0.75f * fast_exp2(0.6f * fast_log2(abs_f(direction.y)));
    t += 0.5f * fast_exp2(500.0f * power);
    t += 0.2f * fast_exp2(30.0f * power);
    t += (0.07f * toward) * (toward * toward);
    return kiln(sky.palette, min_f(t, 0.92f));
}

#endif
