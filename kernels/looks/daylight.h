// A clear sky and its sun, in linear light, for any height of the sun. The unit follows the light as an eye
// would, so that tone_curve needs no exposure; only after sunset does the picture darken.
// Its unnamed colours, scales and weights are chosen by eye.
#ifndef LOOKS_DAYLIGHT_H
#define LOOKS_DAYLIGHT_H

#include "util/srgb.h"

#define SUN_RADIUS 0.00465f // rad

// All that depends on the sun alone. Work it out once a frame, with daylight_of.
STRUCT(Daylight) {
    V3 sun;       // a unit direction
    V3 sunlight;  // irradiance at sea level, on a surface that faces the sun
    V3 skylight;  // the sky's mean radiance, as a level surface weighs it
    V3 high, low; // the sunlight that reaches the upper air, and the air along the horizon
    V3 diffuse;   // radiance of thick air, from light that has been scattered before
};

// Beer's law: the share of light that passes `amount` of a medium.
FN V3 transmitted(V3 extinction, float amount) {
    V3 power = scale(extinction, -LOG2_E * amount);
    return v3(fast_exp2(power.x), fast_exp2(power.y), fast_exp2(power.z));
}

// Optical depths straight up, of air, haze and ozone.
FN V3 air_depth(void) {
    return v3(0.046f, 0.098f, 0.225f);
}
#define HAZE_DEPTH 0.022f
FN V3 ozone_depth(void) {
    return v3(0.026f, 0.022f, 0.001f);
}

// How many times more air lies along a direction that rises by `rise` than straight up.
FN float air_mass(float rise) {
    return (1.0f + rise) * fast_rcp(rise * (1.05f + rise) + 0.03f);
}

// The sky without the sun's disc, in a unit direction. It is mirrored below the horizon.
FN V3 daylight_sky(Daylight day, V3 direction) {
    float rise = abs_f(direction.y), toward = dot3(v3(direction.x, rise, direction.z), day.sun);
    V3 air = air_depth(), depth = add(air, v3(HAZE_DEPTH, HAZE_DEPTH, HAZE_DEPTH));
    V3 opacity = subtract(v3(1.0f, 1.0f, 1.0f), transmitted(depth, air_mass(rise)));
    // Rayleigh's phase function for the air, and Henyey and Greenstein's, with g = 0.8, for the haze.
    float air_phase = 0.0597f + 0.0597f * toward * toward, narrow = fast_rsqrt(1.64f - 1.6f * toward);
    float haze = (0.0286f * HAZE_DEPTH * narrow) * (narrow * narrow);
    V3 lit = lerp3(day.high, day.low, opacity.z * opacity.z);
    // The haze lies low, so it shares the sun's colour at sea level.
    V3 scattered = along(scale(mul3(air, lit), 0.7f * air_phase), day.sunlight, haze);
    scattered = mul3(scattered, v3(1.0f / depth.x, 1.0f / depth.y, 1.0f / depth.z));
    return mul3(opacity, add(scattered, day.diffuse));
}

// The radiance of the sun's disc in a unit direction, and black beside it.
FN V3 daylight_disc(Daylight day, V3 direction) {
    V3 off = subtract(direction, day.sun);
    bool inside = dot3(off, off) < SUN_RADIUS * SUN_RADIUS;
    return scale(day.sunlight, inside ? 1.0f / (PI * SUN_RADIUS * SUN_RADIUS) : 0.0f);
}

// `sun` is a unit direction.
FN Daylight daylight_of(V3 sun) {
    float rise = max_f(sun.y, 0.0f), mass = air_mass(rise);
    // Twilight halves with each degree or so that the sun sinks.
    float strength = (16.0f + 12.0f * fast_exp2(-7.0f * rise)) * fast_exp2(40.0f * min_f(sun.y, 0.0f));
    V3 depth = add(air_depth(), v3(HAZE_DEPTH, HAZE_DEPTH, HAZE_DEPTH));
    V3 above = scale(transmitted(ozone_depth(), 0.6f * (mass - 1.0f)), strength);
    Daylight day;
    day.sun = sun;
    day.high = mul3(above, transmitted(depth, 0.12f * (mass - 1.0f)));
    day.low = mul3(above, transmitted(depth, 0.6f * max_f(mass - 2.5f, 0.0f)));
    day.sunlight = scale(mul3(above, transmitted(depth, mass)), 0.5f * smoothstep_f(-0.012f, 0.0f, sun.y));
    day.diffuse = scale(mul3(day.high, v3(0.12f, 0.5f, 1.0f)), 0.014f + 0.016f * rise);
    V2 level = scale2(level_part(sun), 0.8f * fast_rsqrt(dot2(level_part(sun), level_part(sun)) + 1e-12f));
    day.skylight = daylight_sky(day, v3(level.z, 0.6f, -level.x));
    day.skylight = scale(day.skylight, 1.3f);
    return day;
}

// Linear light, of any brightness, to an sRGB display value. A bright colour pales toward white, as on film.
FN float tone_channel(float light) {
    float x = max_f(light, 0.0f), shown = x * (x + 0.32f) * fast_rcp(x * (x + 0.62f) + 0.42f);
    return linear_to_srgb(shown);
}

// Its inverse. White would need endless light, so the last eight levels fall short.
FN float untoned_channel(float display) {
    float shown = min_f(srgb_to_linear(display), 0.93f), b = 0.32f - 0.62f * shown;
    return 0.84f * shown * fast_rcp(b + fast_sqrt(b * b + 1.68f * shown * (1.0f - shown)));
}

FN V3 tone_curve(V3 light) {
    return v3(tone_channel(light.x), tone_channel(light.y), tone_channel(light.z));
}

#endif
