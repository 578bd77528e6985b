// The table's sum again, arranged for a filtered spectrum. There most waves are either whole or gone, and a
// GPU waits on loading them, so these loops read as little of each as they can.
#ifndef SEA_SPECTRAL_H
#define SEA_SPECTRAL_H

#include "sea/waves.h"

// Blocks that are tested, and summed, together while they are whole.
#define WHOLE_BLOCKS 2

// `lift` and `pinch` are the shares of its amplitude and pinch that the wave has left.
FN Surface add_lean_wave(Surface surface, Wave wave, V2 rest, float lift, float pinch) {
    float angle = wave_angle(wave, rest), sine = fast_sin(angle), cosine = fast_cos(angle);
    float amplitude = lift * wave.amplitude;
    V2 squash = scale2(wave.pinch, pinch * sine);
    surface.height += amplitude * sine;
    surface.slope = along2(surface.slope, wave.k, amplitude * cosine);
    surface.shift = along2(surface.shift, wave.pinch, pinch * cosine);
    surface.jxx -= squash.x * wave.k.x;
    surface.jxz -= squash.x * wave.k.z;
    surface.jzz -= squash.z * wave.k.z;
    return surface;
}

FN bool blocks_whole(Sea sea, WaveTable table, int block, float range) {
    int end = block + WHOLE_BLOCKS;
    return end <= sea.sturdy_blocks && wave_presence(WAVE_AT(table, end * WAVE_BLOCK - 1), range) >= 1.0f;
}

FN Surface add_whole_blocks(Surface surface, WaveTable table, int block, V2 rest) {
    UNROLL for (int i = 0; i < WHOLE_BLOCKS * WAVE_BLOCK; i++) surface =
        add_lean_wave(surface, WAVE_AT(table, block * WAVE_BLOCK + i), rest, 1.0f, 1.0f);
    return surface;
}

FN Surface add_fading_block(Surface surface, WaveTable table, int block, V2 rest, float range) {
    UNROLL for (int i = 0; i < WAVE_BLOCK; i++) {
        Wave wave = WAVE_AT(table, block * WAVE_BLOCK + i);
        float fade = ease(wave_presence(wave, range));
        surface = add_lean_wave(surface, wave, rest, fade, pinch_share(wave, fade));
    }
    return surface;
}

#endif
