// Foam that a breaking crest leaves on the water. It needs no memory of earlier frames: the waves that
// matter most are wound back to a few earlier instants, which are fixed in time so that foam stays put.
#ifndef SEA_WHITECAPS_H
#define SEA_WHITECAPS_H

#include "sea/sum.h"

// 1 on a crest that is breaking now, and falling to 0 over WHITECAP_INSTANTS steps after it has passed.
FN float whitecap_amount(Sea sea, V2 rest) {
    float range = length2(rest), now = 0.0f, before[WHITECAP_INSTANTS];
    UNROLL for (int j = 0; j < WHITECAP_INSTANTS; j++) before[j] = 0.0f;
    UNROLL for (int i = 0; i < WHITECAP_WAVES; i++) {
        Wave wave = WAVE_AT(sea.table, sea.sum.blocks * WAVE_BLOCK + i);
        float weight = wave.amplitude * wave_presence(wave, range), angle = wave_angle(wave, rest);
        now += weight * fast_sin(angle);
        float turn = wave.pinch.x;
        angle += turn * sea.sum.whitecap_age;
        // Sines at even steps follow from the last two.
        float here = weight * fast_sin(angle), later = weight * fast_sin(angle - turn);
        float twice_cosine = 2.0f * fast_cos(turn);
        UNROLL for (int j = 0; j < WHITECAP_INSTANTS; j++) {
            before[j] += here;
            float earlier = twice_cosine * here - later;
            later = here;
            here = earlier;
        }
    }
    float foam_amount = clamp01(now - sea.sum.whitecap_onset);
    UNROLL for (int j = 0; j < WHITECAP_INSTANTS; j++) {
        float left = 1.0f - (TO_FLOAT(j) + sea.sum.whitecap_age) * (1.0f / TO_FLOAT(WHITECAP_INSTANTS));
        foam_amount = max_f(foam_amount, clamp01(before[j] - sea.sum.whitecap_onset) * left *
                                             (0.45f + 0.55f * (left * left) * (left * left) * left));
    }
    return foam_amount;
}

#endif
