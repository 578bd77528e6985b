// The colour of water and of what lies behind it, in each look.
#ifndef LOOKS_LOOKS_H
#define LOOKS_LOOKS_H

#include "looks/grid_lines.h"
#include "looks/kiln.h"
#include "looks/open_sea.h"
#include "looks/pond.h"
#include "trace/profile.h"

// In a kernel, `style` is the constant LOOK.
FN V3 look_background(int style, Light light, V3 look) {
    if (style == LOOK_MESH)
        return grid_background(look);
    if (style == LOOK_POND)
        return tone_curve(pond_background(light.pond, look));
    if (style == LOOK_DAYLIGHT)
        return tone_curve(open_sea_background(light.open_sea, look));
    return kiln_background(style, light.kiln, look);
}

FN V3 look_water(int style, Light light, Hit hit) {
    if (style == LOOK_MESH)
        return grid_lines_colour(light.mesh, hit);
    if (style == LOOK_POND)
        return tone_curve(pond_light(light.pond, hit));
    if (style == LOOK_DAYLIGHT)
        return tone_curve(open_sea_light(light.open_sea, hit));
    return style == LOOK_LIT ? lit_colour(light.kiln, hit) : mirror_colour(style, light.kiln, hit);
}

FN V3 background_colour(Light light, V3 look) {
    return PROFILE == PROFILE_SEARCH ? v3(0.0f, 0.0f, 0.0f) : look_background(LOOK, light, look);
}

FN V3 water_colour(Light light, Hit hit) {
    return PROFILE == PROFILE_SEARCH ? unshaded_colour(hit) : look_water(LOOK, light, hit);
}

#endif
