// Some looks need each pixel's rest point. So that vertices stay two loads for the
// others, the water's sideways shift then takes the place of the normal's y, which follows from its x and z.
#ifndef GRID_FINISH_H
#define GRID_FINISH_H

#include "shared/look.h"
#include "util/vector.h"

#define SHIFT_STEPS 1024.0f // a metre

// Fifteen bits, clear of both ends, so that the packed word is an ordinary float.
FN U32 shift_bits(float metres) {
    return (U32)(int)(min_f(max_f(metres * SHIFT_STEPS, -16000.0f), 16000.0f) + 16384.5f);
}

// `normal` is a unit vector under those looks.
FN V3 pack_shift(V3 normal, V2 shift) {
    if (NEEDS_REST_POINT)
        normal.y = bits_float(shift_bits(shift.x) << 15 | shift_bits(shift.z));
    return normal;
}

FN V2 packed_shift(V3 packed) {
    U32 bits = float_bits(packed.y);
    return scale2(v2((float)((int)(bits >> 15) - 16384), (float)((int)(bits & 32767u) - 16384)),
                  1.0f / SHIFT_STEPS);
}

FN V3 packed_normal(V3 packed) {
    if (NEEDS_REST_POINT)
        packed.y = fast_sqrt(clamp01(1.0f - dot2(level_part(packed), level_part(packed))));
    return packed;
}

FN V3 interpolate_packed(V3 a, V3 b, V3 c, V3 weights) {
    V2 shift = along2(along2(scale2(packed_shift(a), weights.x), packed_shift(b), weights.y), packed_shift(c),
                      weights.z);
    return pack_shift(along(along(scale(a, weights.x), b, weights.y), c, weights.z), shift);
}

#endif
