// Between sRGB display values and linear light.
#ifndef UTIL_SRGB_H
#define UTIL_SRGB_H

#include "util/vector.h"

FN float srgb_to_linear(float shown) {
    float curved = fast_exp2(2.4f * fast_log2(shown * (1.0f / 1.055f) + 0.055f / 1.055f));
    return shown > 0.04045f ? curved : shown * (1.0f / 12.92f);
}

FN float linear_to_srgb(float light) {
    return light > 0.0031308f ? 1.055f * fast_exp2(fast_log2(light) * (1.0f / 2.4f)) - 0.055f
                              : 12.92f * light;
}

#endif
