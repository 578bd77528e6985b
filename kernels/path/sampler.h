// Owen-scrambled Sobol points, two dimensions at a time (Burley 2020), and plain random numbers.
#ifndef PATH_SAMPLER_H
#define PATH_SAMPLER_H

#include "util/vector.h"

#define GOLDEN_RATIO_BITS 0x9e3779b9u // 2^32 over the golden ratio

// A stream of numbers for one sample of one pixel. Equal keys give the points of one sequence.
STRUCT(Sampler) {
    U32 key;
    U32 reversed_index;
};

FN U32 hash_bits(U32 x) {
    x = (x ^ (x >> 16)) * 0x7feb352du;
    x = (x ^ (x >> 15)) * 0x846ca68bu;
    return x ^ (x >> 16);
}

// Flips each bit by a hash of the bits below it: on reversed bits, that is Owen's scramble.
FN U32 scramble(U32 x, U32 key) {
    x ^= x * 0x3d20adeau;
    x = (x + key) * ((key >> 16) | 1u);
    x ^= x * 0x05526c56u;
    return x ^ (x * 0x53a22864u);
}

// Sobol's second dimension, reversed: the index times Pascal's triangle, modulo 2.
FN U32 pascal_bits(U32 x) {
    x ^= (x >> 1) & 0x55555555u;
    x ^= (x >> 2) & 0x33333333u;
    x ^= (x >> 4) & 0x0f0f0f0fu;
    x ^= (x >> 8) & 0x00ff00ffu;
    return x ^ (x >> 16);
}

// Strictly between 0 and 1.
FN float unit_interval(U32 bits) {
    return bits_float((bits >> 9) | 0x3f800000u) - 0.99999994f;
}

FN Sampler sampler_of(U32 seed, U32 pixel, U32 index) {
    Sampler sampler = {hash_bits(hash_bits(pixel) + seed), bit_reverse(index)};
    return sampler;
}

// The stream for the path's next vertex.
FN Sampler sampler_advance(Sampler sampler) {
    sampler.key = hash_bits(sampler.key + GOLDEN_RATIO_BITS);
    return sampler;
}

// Each `use` shuffles the sequence its own way, so that uses are independent.
FN V2 sobol_pair(Sampler sampler, U32 use) {
    U32 key = hash_bits(sampler.key + use);
    U32 index = bit_reverse(scramble(sampler.reversed_index, key));
    return v2(unit_interval(bit_reverse(scramble(index, key * 0x2c1b3c6du))),
              unit_interval(bit_reverse(scramble(pascal_bits(index), key * 0x297a2d39u))));
}

FN float random_number(Sampler sampler, U32 use) {
    return unit_interval(
        hash_bits(hash_bits(sampler.key ^ sampler.reversed_index) + use * GOLDEN_RATIO_BITS));
}

// A uniform number that has fallen between `low` and `high` is uniform there, and can be used again.
FN float reuse(float number, float low, float high) {
    return min_f(max_f((number - low) * fast_rcp(high - low), 1e-7f), 0.9999999f);
}

FN float fast_exp(float power) {
    return fast_exp2(LOG2_E * power);
}

// Exponentially distributed, with a mean of 1.
FN float exponential(float number) {
    return max_f(-LN_2 * fast_log2(number), 0.0f);
}

// Choosing between whole structs would keep a loop over lanes from being vectorized.
FN V3 either(bool first, V3 a, V3 b) {
    return v3(first ? a.x : b.x, first ? a.y : b.y, first ? a.z : b.z);
}

FN float sine_of(float cosine) {
    return fast_sqrt(max_f(1.0f - cosine * cosine, 0.0f));
}

// The direction at an angle from a unit axis, `turn` of the way round it (the basis of Duff et al. 2017).
FN V3 around(V3 axis, float cosine, float sine, float turn) {
    float sign = axis.y < 0.0f ? -1.0f : 1.0f, a = -fast_rcp(sign + axis.y), b = axis.x * axis.z * a;
    V3 first = v3(1.0f + sign * axis.x * axis.x * a, -sign * axis.x, sign * b);
    V3 second = v3(b, -axis.z, sign + axis.z * axis.z * a);
    float angle = 2.0f * PI * (turn - 0.5f);
    return normalize3(
        along(along(scale(axis, cosine), first, sine * fast_cos(angle)), second, sine * fast_sin(angle)));
}

// Its pdf is the cosine over pi.
FN V3 sample_cosine(V3 normal, V2 pair) {
    return around(normal, fast_sqrt(1.0f - pair.x), fast_sqrt(pair.x), pair.z);
}

#endif
