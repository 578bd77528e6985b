// Daylight mirrored by water that is rough within a pixel. Its slopes there are taken as Gaussian, and
// `variance` is theirs along one axis.
#ifndef LOOKS_GLITTER_H
#define LOOKS_GLITTER_H

#include "looks/daylight.h"
#include "util/optics.h"

// The mean of max(cosine + slope, 0): how much of the facets a direction sees. It never falls to 0.
FN float facets_seen(float cosine, float variance) {
    return 0.5f * (cosine + fast_sqrt(cosine * cosine + (2.0f / PI) * variance));
}

// The radiance that the facets which face between the sun and the eye send along -look.
FN V3 sun_glitter(Daylight day, V3 look, V3 normal, float variance) {
    V3 between = normalize3(add(subtract(day.sun, look), v3(0.0f, 1e-6f, 0.0f)));
    float upright = max_f(dot3(between, normal), 1e-3f), inverse = fast_rcp(upright * upright);
    V3 aside = along(between, normal, -upright);
    float spread = fast_rcp(variance);
    float pdf = ((0.5f / PI) * spread) * fast_exp2(-0.5f * LOG2_E * spread * dot3(aside, aside) * inverse);
    float sunward = max_f(dot3(normal, day.sun), 0.0f);
    float shown = sunward * fast_rcp(4.0f * facets_seen(sunward, variance) *
                                     facets_seen(max_f(-dot3(look, normal), 0.0f), variance));
    return scale(day.sunlight, fresnel_schlick(dot3(between, day.sun)) * pdf * shown * (inverse * inverse));
}

// Light on a matt white surface.
FN V3 matt_light(Daylight day, V3 normal) {
    return along(scale(day.skylight, 0.5f + 0.5f * normal.y), day.sunlight,
                 (1.0f / PI) * max_f(dot3(normal, day.sun), 0.0f));
}

// The sky for the eye: the sun's disc has a soft edge, and the glare that a lens would add, chosen by eye.
FN V3 sky_with_sun(Daylight day, V3 look, V3 sky) {
    V3 off = subtract(look, day.sun);
    float nearness = SUN_RADIUS * SUN_RADIUS * fast_rcp(dot3(off, off) + 1e-7f);
    return along(sky, day.sunlight, nearness * (0.5f + 4.0f * nearness * nearness));
}

#endif
