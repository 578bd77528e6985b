// Foam that a breaking crest leaves on the water. It needs no memory of earlier frames: the waves that
// matter most are wound back to a few earlier instants, which are fixed in time so that foam stays put.
#ifndef SEA_WHITECAPS_H
#define SEA_WHITECAPS_H

#include "sea/foam.h"
#include "sea/waves.h"

// 1 on a crest that is breaking now, and falling to 0 over WHITECAP_INSTANTS steps after it has passed.
FN float whitecap_at(Sea sea, WaveTable table, V2 rest) {
    float range = length2(rest), now = 0.0f, before[WHITECAP_INSTANTS];
    UNROLL for (int j = 0; j < WHITECAP_INSTANTS; j++) before[j] = 0.0f;
    UNROLL for (int i = 0; i < WHITECAP_WAVES; i++) {
        Wave wave = WAVE_AT(table, sea.blocks * WAVE_BLOCK + i);
        float weight = wave.amplitude * wave_presence(wave, range), angle = wave_angle(wave, rest);
        now += weight * fast_sin(angle);
        angle += wave.frequency * sea.whitecap_age;
        // Sines at even steps follow from the last two.
        float here = weight * fast_sin(angle), later = weight * fast_sin(angle - wave.frequency);
        float twice_cosine = 2.0f * fast_cos(wave.frequency);
        UNROLL for (int j = 0; j < WHITECAP_INSTANTS; j++) {
            before[j] += here;
            float earlier = twice_cosine * here - later;
            later = here;
            here = earlier;
        }
    }
    float froth = clamp01(now - sea.whitecap_onset);
    UNROLL for (int j = 0; j < WHITECAP_INSTANTS; j++) {
        float left = 1.0f - (TO_FLOAT(j) + sea.whitecap_age) * (1.0f / TO_FLOAT(WHITECAP_INSTANTS));
        froth = max_f(froth, clamp01(before[j] - sea.whitecap_onset) * left *
                                 (0.45f + 0.55f * (left * left) * (left * left) * left));
    }
    return froth;
}

// How much foam the look has to work with at a rest point, from 0 to 1.
FN float froth_at(Sea sea, WaveTable table, V2 rest, Surface surface) {
    return LOOK == LOOK_IS_DAYLIGHT ? whitecap_at(sea, table, rest) : froth_of(squeeze_of(surface));
}

#endif
