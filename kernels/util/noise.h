// Hashes and noise over the level plane, exact on every compiler because they work in integers.
#ifndef UTIL_NOISE_H
#define UTIL_NOISE_H

#include "util/vector.h"

FN U32 cell_hash(V2 cell) {
    U32 bits =
        float_bits(cell.x + ROUND_SIGNED) * 0x9e3779b1u + float_bits(cell.z + ROUND_SIGNED) * 0x85ebca77u;
    return (bits ^ (bits >> 15)) * 0x2c1b3c6du;
}

// From 0 to 1. Each odd `salt` gives another number from the same hash.
FN float hash_share(U32 bits, U32 salt) {
    return bits_float(((bits * salt) >> 9) | 0x3f800000u) - 1.0f;
}

FN V2 cell_of(V2 point) {
    return v2(floor_f(point.x), floor_f(point.z));
}

FN float cell_share(V2 cell, float x, float z) {
    return hash_share(cell_hash(add2(cell, v2(x, z))), 1u);
}

// From -0.5 to 0.5, with one bump a unit.
FN float smooth_noise(V2 point) {
    V2 cell = cell_of(point);
    float across = smoothstep01(point.x - cell.x);
    return lerp(lerp(cell_share(cell, 0.0f, 0.0f), cell_share(cell, 1.0f, 0.0f), across),
                lerp(cell_share(cell, 0.0f, 1.0f), cell_share(cell, 1.0f, 1.0f), across),
                smoothstep01(point.z - cell.z)) -
           0.5f;
}

// Scales a point, and turns it so that the lattices of two sizes of noise do not line up.
FN V2 next_octave(V2 point, float factor) {
    return along2(scale2(point, 0.8f * factor), rightward(point), 0.6f * factor);
}

// 1 where a pattern's cells are much larger than a pixel, and 0 where they would alias.
FN float resolved(float cells_a_pixel) {
    return smoothstep_f(0.9f, 0.3f, cells_a_pixel);
}

// A net of rounded cells, one a unit: 0 inside one, 1/2 between two, and 2/3 where three meet.
FN float cell_walls(V2 point, float sharpness) {
    V2 middle = cell_of(point);
    float total = 1e-30f, most = 0.0f;
    UNROLL for (int i = 0; i < 9; i++) {
        int column = i % 3 - 1, row = i / 3 - 1;
        V2 cell = add2(middle, v2(TO_FLOAT(column), TO_FLOAT(row)));
        U32 bits = cell_hash(cell);
        V2 seed = along2(cell, v2(hash_share(bits, 1u), hash_share(bits, 0x632be5abu)), 0.8f);
        V2 off = add2(along2(seed, point, -1.0f), v2(0.1f, 0.1f));
        float weight = fast_exp2(-sharpness * dot2(off, off));
        total += weight;
        most = max_f(most, weight);
    }
    return 1.0f - most * fast_rcp(total);
}

#endif
