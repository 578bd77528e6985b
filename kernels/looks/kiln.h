// The Metal shader's looks: `lit`, `mirror` and `ocean`. Their figures are the shader's own.
#ifndef LOOKS_KILN_H
#define LOOKS_KILN_H

#include "looks/hit.h"
#include "looks/sky.h"
#include "sea/foam.h"
#include "sea/surface.h"
#include "util/optics.h"

// Whether the water takes the sky's colours from its Shades.
#ifndef PALETTE_TABLE
#define PALETTE_TABLE 0
#endif
#if PALETTE_TABLE
#define ShadeTable GLOBAL const Shades *
#else
#define ShadeTable int
#endif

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

#if PALETTE_TABLE
// Which of `steps`, a power of two, holds a heat from 0 to 1. This sum keeps 14 bits of it.
FN U32 step_of(float heat, U32 steps) {
    return (float_bits(heat + 512.0f) & 0x7fffu) / (0x4000u / steps);
}
#endif

FN V3 shade_of(KilnLight light, ShadeTable shades, float heat) {
#if PALETTE_TABLE
    Shade shade = shades->mirrored[step_of(heat, MIRRORED_STEPS)];
    return shade.colour;
#else
    IGNORE(shades);
    return subtract(kiln(light.sky.palette, min_f(heat, HOTTEST_SKY)), light.deep);
#endif
}

// What water mirrors, and what lies under that.
STRUCT(Mirror) {
    float toward, heat; // as for sky_heat, and as that gives
    float fresnel;
    V3 below;
};

// At a cusp the normal is zero.
FN float inverse_length(V3 normal) {
    return fast_rsqrt(normal.x * normal.x + 1e-24f + normal.y * normal.y + normal.z * normal.z);
}

FN Mirror mirror_of(int style, KilnLight light, Hit hit) {
    float inverse = inverse_length(hit.normal);
    float into = dot3(hit.look, hit.normal);
    V3 bounce = along(hit.look, hit.normal, into * inverse * (-2.0f * inverse));
    Mirror mirror;
    mirror.toward = sunward(light.sky, bounce);
    mirror.heat = sky_heat(light.sky, bounce.y, mirror.toward);
    mirror.fresnel = fresnel_of_grazing(ramp(into, inverse, 1.0f));
    mirror.below = light.deep;
    if (LOOK_HAS(style, TRAIT_FOAM)) {
        // The glow shines through thin crests. `through` has the smooth step's factor of 2.
        float behind = clamped_dot(hit.look, light.sky.sun),
              thin = clamp01(hit.position.y * light.crest_scale);
        float both = behind * thin;
        mirror.below = along(light.deep, light.through, (both * both) * (behind * (1.5f - thin)));
    }
    return mirror;
}

FN V3 sunlit_colour(KilnLight light, ShadeTable shades, Mirror mirror) {
    float power = fast_log2(mirror.toward);
    V3 colour = along(mirror.below, shade_of(light, shades, sunlit_heat(mirror.heat, power)), mirror.fresnel);
    return along(colour, light.glint, fast_exp2(GLINT_POWER * power));
}

FN bool has_foam(Hit hit) {
    return is_foamy(hit.squeeze) || hit.foam_amount > 0.0f;
}

FN V3 add_foam(KilnLight light, Hit hit, V3 colour) {
    float upright = hit.normal.y * inverse_length(hit.normal);
    float amount = is_foamy(hit.squeeze) ? foam_amount_of(hit.squeeze) : hit.foam_amount;
    float cover = 0.85f * foam_cover(light.foam, scale2(level_part(hit.look), hit.range), amount);
    return along(scale(colour, 1.0f - 0.6f * cover), light.foam_colour, cover * (0.35f + 0.3f * upright));
}

FN V3 add_haze(KilnLight light, ShadeTable shades, Hit hit, V3 colour) {
    V3 sky = shade_of(light, shades, heat_toward(light.sky, hit.look));
    V3 distant = along(light.deep, sky, fresnel_schlick(abs_f(hit.look.y)));
    return lerp3(colour, distant, smoothstep_f(HAZE_START, KILN_SIGHT, hit.range));
}

// Clamped. Most water has no foam, haze or glint, and leaves by one branch.
FN V3 mirror_colour(int style, KilnLight light, ShadeTable shades, Hit hit) {
    Mirror mirror = mirror_of(style, light, hit);
    bool foams = LOOK_HAS(style, TRAIT_FOAM) && has_foam(hit), hazy = hit.range > HAZE_START;
    if (!(foams || hazy || mirror.toward > SUN_COSINE)) {
        V3 sky = shade_of(light, shades, mirror.heat);
        return v3(ramp(sky.x, mirror.fresnel, mirror.below.x), ramp(sky.y, mirror.fresnel, mirror.below.y),
                  ramp(sky.z, mirror.fresnel, mirror.below.z));
    }
    V3 colour = sunlit_colour(light, shades, mirror);
    if (foams)
        colour = add_foam(light, hit, colour);
    if (hazy)
        colour = add_haze(light, shades, hit, colour);
    return clamp_colour(colour);
}

#endif
