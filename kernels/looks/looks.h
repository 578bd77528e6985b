// The colour of water and of what lies behind it, in each look.
#ifndef LOOKS_LOOKS_H
#define LOOKS_LOOKS_H

#include "looks/grid_lines.h"
#include "looks/open_sea.h"
#include "looks/pond.h"
#include "looks/sky.h"
#include "sea/whitecaps.h"
#include "trace/profile.h"

// These two serve the looks from LOOK_IS_MESH on.
FN V3 scenic_background(int style, Light light, V3 look) {
    if (style == LOOK_IS_MESH)
        return grid_background(look);
    if (style == LOOK_IS_POND)
        return tone_curve(pond_background(light, look));
    return tone_curve(open_sea_background(light, look));
}

FN V3 scenic_water(int style, Light light, Hit hit) {
    if (style == LOOK_IS_MESH)
        return grid_lines_colour(light, hit);
    if (style == LOOK_IS_POND)
        return tone_curve(pond_light(light, hit));
    return tone_curve(open_sea_light(light, hit));
}

// Calm water at the horizon.
FN V3 far_sea(Light light, V3 look, V3 sky) {
    return blend3(light.deep, sky, mirrored_share(abs_f(look.y)));
}

FN V3 background_colour(Light light, V3 look) {
    if (PROFILE == PROFILE_SEARCH)
        return light.deep;
    if (LOOK >= LOOK_IS_MESH)
        return scenic_background(LOOK, light, look);
    V3 sky = kiln_sky(light, look);
    if (look.y > 0.0f)
        return sky;
    return LOOK == LOOK_IS_LIT ? light.haze : far_sea(light, look, sky);
}

FN V3 lit_colour(Light light, Hit hit) {
    float lit = clamped_dot(unit_normal(hit.normal), light.lamp);
    float t = blend(0.06f + 0.9f * lit * fast_sqrt(lit), 0.45f, ease_between(20.0f, 60.0f, hit.range));
    return kiln(light.palette, t + light.lit_heat);
}

// The glow that shines through thin crests, and the foam on them.
FN V3 add_crests(Light light, Hit hit, float upright, V3 colour) {
    float behind = clamped_dot(hit.look, light.sun);
    float thin = ease(clamp01(hit.position.y * light.crest_scale));
    colour = along(colour, light.through, (behind * behind) * (behind * thin));
    if (hit.froth > 0.0f) {
        float cover = foam_cover(light, level_part(hit.position), hit.froth);
        V3 foam = along(scale(colour, 0.4f), light.froth, 0.35f + 0.3f * upright);
        colour = blend3(colour, foam, 0.85f * cover);
    }
    return colour;
}

FN V3 mirror_colour(Light light, Hit hit) {
    V3 normal = unit_normal(hit.normal);
    float facing = -dot3(hit.look, normal);
    V3 bounce = along(hit.look, normal, 2.0f * facing);
    V3 colour = blend3(light.deep, kiln_sky(light, bounce), mirrored_share(facing));
    colour = along(colour, light.glint, fast_exp2(600.0f * fast_log2(sunward(light, bounce))));
    if (LOOK == LOOK_IS_OCEAN)
        colour = add_crests(light, hit, normal.y, colour);
    if (hit.range > 30.0f) {
        V3 distant = far_sea(light, hit.look, kiln_sky(light, hit.look));
        colour = blend3(colour, distant, ease_between(30.0f, 64.0f, hit.range));
    }
    return colour;
}

FN V3 water_colour(Light light, Hit hit) {
    if (PROFILE == PROFILE_SEARCH)
        return unshaded_colour(hit);
    if (LOOK >= LOOK_IS_MESH)
        return scenic_water(LOOK, light, hit);
    return LOOK == LOOK_IS_LIT ? lit_colour(light, hit) : mirror_colour(light, hit);
}

#endif
