// The linear light of each 8-bit sRGB value.
#pragma once

#include <math.h>

enum { SRGB_LEVELS = 256 };

static inline void srgb_linear_levels(float levels[SRGB_LEVELS]) {
    for (int i = 0; i < SRGB_LEVELS; i++) {
        double encoded = i / (SRGB_LEVELS - 1.0);
        levels[i] = (float)(encoded <= 0.04045 ? encoded / 12.92 : pow((encoded + 0.055) / 1.055, 2.4));
    }
}
