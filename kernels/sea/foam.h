// Foam: where the surface is squeezed, torn into lace by three sizes of value noise.
#ifndef SEA_FOAM_H
#define SEA_FOAM_H

#include "shared/light.h"

// The grid repeats after this many cells, centred on the origin, because its hash wears out further away.
#define NOISE_PERIOD 8192
// Cells a metre.
#define FOAM_CELLS_COARSE 6.0f
#define FOAM_CELLS_MEDIUM 13.8f
#define FOAM_CELLS_FINE 30.6f
#define FOAM_SQUEEZE 0.86f // under which foam starts

FN float fraction(float x) {
    return x - floor_f(x);
}

// The hash's share from one axis. Every product is rounded by itself: fusing one changes the noise.
STRUCT(HashAxis) {
    float seed, mixed;
};

// `counter` is a float of exponent 23 that holds the cell in its low bits, half a period up.
FN HashAxis hash_axis(U32 counter, float factor) {
    float cell = bits_float(counter & (float_bits(ROUND_UNSIGNED) + NOISE_PERIOD - 1u)) -
                 (ROUND_UNSIGNED + 0.5f * NOISE_PERIOD);
    HashAxis axis;
    axis.seed = fraction(rounded_product(cell, factor));
    axis.mixed = rounded_product(axis.seed, axis.seed + 45.32f);
    return axis;
}

FN float hash_corner(HashAxis x, HashAxis z) {
    float mixed = x.mixed + z.mixed;
    return fraction(rounded_product(x.seed + mixed, z.seed + mixed));
}

FN float value_noise(NoiseGrid grid, V2 position, float cells_a_metre) {
    V2 point = along2(grid.within, position, cells_a_metre);
    V2 cell = v2(floor_f(point.x), floor_f(point.z));
    // The host has added ROUND_SIGNED to the grid's cell, so these sums keep the integer in their low bits.
    U32 column = float_bits(cell.x + grid.cell.x), row = float_bits(cell.z + grid.cell.z);
    HashAxis x0 = hash_axis(column, 123.34f), x1 = hash_axis(column + 1u, 123.34f);
    HashAxis z0 = hash_axis(row, 456.21f), z1 = hash_axis(row + 1u, 456.21f);
    float across = smoothstep01(point.x - cell.x);
    return lerp(lerp(hash_corner(x0, z0), hash_corner(x1, z0), across),
                lerp(hash_corner(x0, z1), hash_corner(x1, z1), across), smoothstep01(point.z - cell.z));
}

// From 0 on slack water to 1 on a pinched crest.
FN float foam_amount_of(float squeeze) {
    return smoothstep_f(FOAM_SQUEEZE, 0.58f, squeeze);
}

FN bool is_foamy(float squeeze) {
    return squeeze < FOAM_SQUEEZE;
}

// The share of the water that foam hides. Finer noise is skipped once it can no longer reach the threshold.
FN float foam_cover(Foam foam, V2 position, float foam_amount) {
    float thickness = foam_amount * foam.strength;
    float foam_noise = thickness - 0.92f + 0.5f * value_noise(foam.grids[0], position, FOAM_CELLS_COARSE);
    if (foam_noise <= -0.5f)
        return 0.0f;
    foam_noise += 0.3f * value_noise(foam.grids[1], position, FOAM_CELLS_MEDIUM);
    if (foam_noise <= -0.2f)
        return 0.0f;
    foam_noise += 0.2f * value_noise(foam.grids[2], position, FOAM_CELLS_FINE);
    return smoothstep_f(0.0f, 0.16f, foam_noise) * clamp01(thickness * 5.0f);
}

#endif
