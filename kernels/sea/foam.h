// Foam: where the surface is squeezed, torn into lace by three sizes of value noise.
#ifndef SEA_FOAM_H
#define SEA_FOAM_H

#include "shared/frame.h"

// The lattice repeats after this many cells, centred on the origin, because its hash wears out further away.
#define LATTICE_PERIOD 8192
// Cells a metre.
#define LACE_COARSE 6.0f
#define LACE_MEDIUM 13.8f
#define LACE_FINE 30.6f

FN float fraction(float x) {
    return x - floor_f(x);
}

// The hash's share from one axis. Every product is rounded by itself: fusing one changes the noise.
STRUCT(HashAxis) {
    float seed, mixed;
};

// `counter` is a float of exponent 23 that holds the cell in its low bits, half a period up.
FN HashAxis hash_axis(U32 counter, float factor) {
    float cell = bits_float(counter & 0x4b001fffu) - (8388608.0f + 4096.0f);
    HashAxis axis;
    axis.seed = fraction(rounded_product(cell, factor));
    axis.mixed = rounded_product(axis.seed, axis.seed + 45.32f);
    return axis;
}

FN float hash_corner(HashAxis x, HashAxis z) {
    float mixed = x.mixed + z.mixed;
    return fraction(rounded_product(x.seed + mixed, z.seed + mixed));
}

FN float value_noise(Lattice lattice, V2 position, float cells_a_metre) {
    V2 point = along2(lattice.within, position, cells_a_metre);
    V2 cell = v2(floor_f(point.x), floor_f(point.z));
    // The host has added 1.5 * 2^23 to the lattice's cell, so these sums keep the integer in their low bits.
    U32 column = float_bits(cell.x + lattice.cell.x), row = float_bits(cell.z + lattice.cell.z);
    HashAxis x0 = hash_axis(column, 123.34f), x1 = hash_axis(column + 1u, 123.34f);
    HashAxis z0 = hash_axis(row, 456.21f), z1 = hash_axis(row + 1u, 456.21f);
    float across = ease(point.x - cell.x);
    return blend(blend(hash_corner(x0, z0), hash_corner(x1, z0), across),
                 blend(hash_corner(x0, z1), hash_corner(x1, z1), across), ease(point.z - cell.z));
}

// From 0 on slack water to 1 on a pinched crest.
FN float froth_of(float squeeze) {
    return ease_between(0.86f, 0.58f, squeeze);
}

// The share of the water that foam hides. Finer noise is skipped once it can no longer reach the threshold.
FN float foam_cover(Light light, V2 position, float froth) {
    float thickness = froth * light.foam;
    float lace = thickness - 0.92f + 0.5f * value_noise(light.lace[0], position, LACE_COARSE);
    if (lace <= -0.5f)
        return 0.0f;
    lace += 0.3f * value_noise(light.lace[1], position, LACE_MEDIUM);
    if (lace <= -0.2f)
        return 0.0f;
    lace += 0.2f * value_noise(light.lace[2], position, LACE_FINE);
    return ease_between(0.0f, 0.16f, lace) * clamp01(thickness * 5.0f);
}

#endif
