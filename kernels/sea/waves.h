// The surface: a sum of Gerstner waves over rest points.
#ifndef SEA_WAVES_H
#define SEA_WAVES_H

#include "shared/frame.h"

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

// Falls to 0 where the wave is gone, `range` metres from the eye.
FN float wave_presence(Wave wave, float range) {
    return ramp(range, wave.fade_slope, wave.fade_bias);
}

FN float wave_angle(Wave wave, V2 rest) {
    return wave.k.x * rest.x + (wave.k.z * rest.z + wave.phase);
}

// A wave that is under 0.1 mm high loses its pinch in proportion.
FN float pinch_share(Wave wave, float fade) {
    return fade * clamp01(fade * wave.amplitude * 1e4f);
}

FN Surface add_wave(Surface surface, Wave wave, float angle, float range) {
    float fade = ease(wave_presence(wave, range));
    float sine = fast_sin(angle), cosine = fast_cos(angle);
    float amplitude = fade * wave.amplitude, pinch = pinch_share(wave, fade);
    surface.height += amplitude * sine;
    surface.slope = along2(surface.slope, wave.k, amplitude * cosine);
    surface.shift = along2(surface.shift, wave.pinch, pinch * cosine);
    float squash = pinch * sine;
    surface.jxx -= squash * wave.kxx;
    surface.jxz -= squash * wave.kxz;
    surface.jzz -= squash * wave.kzz;
    return surface;
}

// Waves are in order of length, so once one has faded, so have the rest.
FN Surface long_waves(Sea sea, V2 rest, float range) {
    Surface surface = calm_surface();
    bool present = true;
    UNROLL for (int i = 0; i < WAVES; i++) {
        if (ON_CPU == 0 && i >= 4 && i % 2 == 0)
            present = wave_presence(sea.waves[i], range) > 0.0f;
        if (present)
            surface = add_wave(surface, sea.waves[i], wave_angle(sea.waves[i], rest), range);
    }
    return surface;
}

FN bool block_present(WaveTable table, int block, float range) {
    return wave_presence(WAVE_AT(table, block * WAVE_BLOCK), range) > 0.0f;
}

FN Surface add_block(Surface surface, WaveTable table, int block, V2 rest, float range) {
    UNROLL for (int i = 0; i < WAVE_BLOCK; i++) {
        Wave wave = WAVE_AT(table, block * WAVE_BLOCK + i);
        surface = add_wave(surface, wave, wave_angle(wave, rest), range);
    }
    return surface;
}

FN Surface surface_at(Sea sea, WaveTable table, V2 rest) {
    float range = length2(rest);
    Surface surface = long_waves(sea, rest, range);
    for (int block = 0; MORE_WAVES != 0 && block < sea.blocks && block_present(table, block, range); block++)
        surface = add_block(surface, table, block, rest, range);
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
    if (LOOK >= LOOK_IS_MESH)
        return surface_normal(surface);
    return v3(-surface.slope.x, surface.jxx + surface.jzz - 1.0f, -surface.slope.z);
}

// At a cusp the normal is zero, and counts as up.
FN V3 unit_normal(V3 normal) {
    return unit(v3(normal.x, normal.y + 1e-12f, normal.z));
}

FN float bend_at(Bend bend, float inverse_range) {
    float spread =
        LOOK == LOOK_IS_DAYLIGHT ? min_f(bend.spread, bend.steep * fast_sqrt(inverse_range)) : bend.spread;
    return min_f(bend.most, spread * inverse_range);
}

// Metres from a rest point to the nearest edge of the water; negative outside it.
FN float edge_margin(Sea sea, V2 rest) {
    return min_f(sea.half_side.x - abs_f(rest.x - sea.centre.x),
                 sea.half_side.z - abs_f(rest.z - sea.centre.z));
}

#endif
