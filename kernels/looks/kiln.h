// The Metal shader's looks: `lit`, `mirror` and `ocean`. Their figures are the shader's own.
#ifndef LOOKS_KILN_H
#define LOOKS_KILN_H

#include "looks/hit.h"
#include "looks/sky.h"
#include "sea/foam.h"
#include "sea/surface.h"
#include "util/optics.h"

#define HAZE_START 30.0f // m
#define GLINT_POWER 600.0f

// Calm water at the horizon.
FN V3 far_sea(KilnLight light, V3 look, V3 sky) {
    return lerp3(light.deep, sky, fresnel_schlick(abs_f(look.y)));
}

FN V3 kiln_background(int style, KilnLight light, V3 look) {
    V3 sky = kiln_sky(light.sky, look);
    if (look.y > 0.0f)
        return sky;
    return style == LOOK_LIT ? light.haze : far_sea(light, look, sky);
}

FN V3 lit_colour(KilnLight light, Hit hit) {
    float lit = clamped_dot(unit_normal(hit.normal), light.lamp);
    float t = lerp(0.06f + 0.9f * lit * fast_sqrt(lit), 0.45f, smoothstep_f(20.0f, 60.0f, hit.range));
    return kiln(light.sky.palette, t + light.lit_heat);
}

// The glow that shines through thin crests, and the foam on them.
FN V3 add_crests(KilnLight light, Hit hit, float upright, V3 colour) {
    float behind = clamped_dot(hit.look, light.sky.sun);
    float thin = smoothstep01(clamp01(hit.position.y * light.crest_scale));
    colour = along(colour, light.through, (behind * behind) * (behind * thin));
    if (hit.foam_amount > 0.0f) {
        float cover = foam_cover(light.foam, level_part(hit.position), hit.foam_amount);
        V3 foam = along(scale(colour, 0.4f), light.foam_colour, 0.35f + 0.3f * upright);
        colour = lerp3(colour, foam, 0.85f * cover);
    }
    return colour;
}

FN V3 mirror_colour(int style, KilnLight light, Hit hit) {
    V3 normal = unit_normal(hit.normal);
    float facing = -dot3(hit.look, normal);
    V3 bounce = along(hit.look, normal, 2.0f * facing);
    V3 colour = lerp3(light.deep, kiln_sky(light.sky, bounce), fresnel_schlick(facing));
    colour = along(colour, light.glint, fast_exp2(GLINT_POWER * fast_log2(sunward(light.sky, bounce))));
    if (LOOK_HAS(style, TRAIT_FOAM))
        colour = add_crests(light, hit, normal.y, colour);
    if (hit.range > HAZE_START) {
        V3 distant = far_sea(light, hit.look, kiln_sky(light.sky, hit.look));
        colour = lerp3(colour, distant, smoothstep_f(HAZE_START, KILN_SIGHT, hit.range));
    }
    return colour;
}

#endif
