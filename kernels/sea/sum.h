// The sea as a sum of Gerstner waves. They are in order of length, so once one has faded, so have the rest.
#ifndef SEA_SUM_H
#define SEA_SUM_H

#include "sea/surface.h"
#include "sea/whitecaps.h"
#include "shared/sea_data.h"

// Blocks that are tested, and summed, together while none of their waves has begun to fade.
#define WHOLE_BLOCKS 2

// Whether the longest waves are so high that they keep their pinch until they have all but gone.
#ifndef ALL_STURDY
#define ALL_STURDY 0
#endif

// A GPU reads the table faster from its group's own memory. This is the room for it there, or 0.
#ifndef SHARED_ROWS
#define SHARED_ROWS 0
#endif
#if SHARED_ROWS > 0
#define SeaTable LOCAL const Wave *
#else
#define SeaTable WaveTable
#endif

// How many items of a GPU's group walk each ray, and share out its waves: see shared_sum.h.
#ifndef RAY_SLICES
#define RAY_SLICES 1
#endif

STRUCT(Sea) {
    WaveSum sum;
    Whitecaps whitecaps;
    SeaBounds bounds;
    SeaTable table;
#if RAY_SLICES > 1
    LOCAL struct SharedSum *shared_sum;
#endif
};

// Falls to 0 where the wave is gone, `range` metres from the eye.
FN float wave_presence(Wave wave, float range) {
    return ramp(range, wave.fade_slope, wave.fade_bias);
}

FN float wave_angle(Wave wave, V2 rest) {
    return wave.k.x * rest.x + (wave.k.z * rest.z + wave.phase);
}

FN float wave_fade(Wave wave, float range) {
    return smoothstep01(wave_presence(wave, range));
}

FN float pinch_share(Wave wave, float fade) {
    return fade * clamp01(fade * wave.amplitude * (1.0f / STURDY_AMPLITUDE));
}

// All but the Jacobian. `lift` and `pinch` are the shares of its amplitude and pinch that the wave has left.
FN Surface add_movement(Surface surface, Wave wave, float sine, float cosine, float lift, float pinch) {
    float amplitude = lift * wave.amplitude;
    surface.height += amplitude * sine;
    surface.slope = along2(surface.slope, wave.k, amplitude * cosine);
    surface.shift = along2(surface.shift, wave.pinch, pinch * cosine);
    return surface;
}

FN Surface add_wave(Surface surface, Wave wave, Squash squash, float angle, float range) {
    float fade = wave_fade(wave, range), pinch = ALL_STURDY != 0 ? fade : pinch_share(wave, fade),
          sine = fast_sin(angle);
    surface = add_movement(surface, wave, sine, fast_cos(angle), fade, pinch);
    surface.jxx -= pinch * sine * squash.xx;
    surface.jxz -= pinch * sine * squash.xz;
    surface.jzz -= pinch * sine * squash.zz;
    return surface;
}

// A GPU waits on loading the table's waves, so they come without a Squash.
FN Surface add_table_wave(Surface surface, Wave wave, V2 rest, float lift, float pinch) {
    float angle = wave_angle(wave, rest), sine = fast_sin(angle);
    V2 sway = scale2(wave.pinch, pinch * sine);
    surface = add_movement(surface, wave, sine, fast_cos(angle), lift, pinch);
    surface.jxx -= sway.x * wave.k.x;
    surface.jxz -= sway.x * wave.k.z;
    surface.jzz -= sway.z * wave.k.z;
    return surface;
}

// A GPU skips the shorter of them in pairs, once they have faded.
FN bool pair_is_present(Sea sea, int i, float range) {
    return ON_CPU != 0 || i < 4 || wave_presence(sea.sum.longest[i - i % 2], range) > 0.0f;
}

FN Surface sum_longest(Sea sea, V2 rest, float range) {
    Surface surface = calm_surface();
    UNROLL for (int i = 0; i < WAVES; i++) {
        if (pair_is_present(sea, i, range))
            surface = add_wave(surface, sea.sum.longest[i], sea.sum.squashes[i],
                               wave_angle(sea.sum.longest[i], rest), range);
    }
    return surface;
}

FN bool blocks_are_whole(Sea sea, int block, float range) {
    int end = block + WHOLE_BLOCKS;
    return MORE_WAVES != 0 && end <= sea.sum.sturdy_blocks &&
           wave_presence(WAVE_AT(sea.table, end * WAVE_BLOCK - 1), range) >= 1.0f;
}

FN Surface add_whole_blocks(Surface surface, Sea sea, int block, V2 rest) {
    UNROLL for (int i = 0; i < WHOLE_BLOCKS * WAVE_BLOCK; i++) {
        surface = add_table_wave(surface, WAVE_AT(sea.table, block * WAVE_BLOCK + i), rest, 1.0f, 1.0f);
    }
    return surface;
}

FN bool block_is_present(Sea sea, int block, float range) {
    return MORE_WAVES != 0 && block < sea.sum.blocks &&
           wave_presence(WAVE_AT(sea.table, block * WAVE_BLOCK), range) > 0.0f;
}

FN Surface add_fading_block(Surface surface, Sea sea, int block, V2 rest, float range) {
    UNROLL for (int i = 0; i < WAVE_BLOCK; i++) {
        Wave wave = WAVE_AT(sea.table, block * WAVE_BLOCK + i);
        float fade = wave_fade(wave, range);
        surface = add_table_wave(surface, wave, rest, fade, pinch_share(wave, fade));
    }
    return surface;
}

// For a look with whitecaps, the table ends with the waves that break.
FN float summed_whitecaps(Sea sea, V2 rest) {
    float range = length2(rest), lost = 0.0f;
    WhitecapSums sums;
    UNROLL for (int j = 0; j < WHITECAP_SUMS; j++) sums.at[j] = 0.0f;
    for (int i = 0; i < sea.whitecaps.waves; i++) {
        Wave wave = WAVE_AT(sea.table, sea.sum.blocks * WAVE_BLOCK + i);
        float weight = wave.amplitude * wave_fade(wave, range);
        sums = add_breaking(sums, weight, wave_angle(wave, rest), wave.pinch.x, sea.whitecaps.age);
        lost += 0.5f * (wave.amplitude * wave.amplitude - weight * weight);
    }
    return whitecap_share(sea.whitecaps, sums, lost);
}

FN Sea sea_of(SeaConstants constants, SeaTable table) {
    Sea sea;
    sea.sum = constants.sum;
    sea.whitecaps = constants.whitecaps;
    sea.bounds = constants.bounds;
    sea.table = table;
    return sea;
}

// For dialects without lanes. The others have sea_surfaces.
FN Surface sea_surface(Sea sea, V2 rest) {
    float range = length2(rest);
    Surface surface = sum_longest(sea, rest, range);
    for (int block = 0; block_is_present(sea, block, range); block++)
        surface = add_fading_block(surface, sea, block, rest, range);
    return surface;
}

// Outlines leave out the short waves, and so bend far less. The water is within `margin` metres of one; a
// margin of 0 means that it leaves nothing out.
STRUCT(SeaOutline) {
    Sea sea;
    float margin;
};

FN SeaOutline sea_outline(Sea sea, int coarseness_rank) {
    Outline chosen = coarseness_rank == 0 ? sea.sum.outlines[0] : sea.sum.outlines[1];
    SeaOutline outline;
    outline.sea = sea;
    outline.sea.sum.blocks = chosen.blocks;
    outline.sea.sum.sturdy_blocks = min_i(sea.sum.sturdy_blocks, chosen.blocks);
    outline.sea.bounds.height_curvature.most = chosen.height_curvature;
    outline.sea.bounds.pinch_curvature.most = chosen.pinch_curvature;
    outline.margin = chosen.margin;
    return outline;
}

#endif
