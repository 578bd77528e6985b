// The kernel language as C, for the host, the tests and the linter. The other dialects define the same names.
#ifndef DIALECT_C_H
#define DIALECT_C_H

#include <math.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>

typedef uint32_t U32;
typedef uint64_t U64;
typedef int64_t I64;

#define FN static inline __attribute__((unused))
// A large and seldom called part of a kernel, which a compiler may keep as a function. It starts with
// open_stage(). PoCL inlines one that reads GROUP_X or GROUP_Y, so pass those in. Copy a struct argument that
// a hot loop reads to a local variable, or the loop will load it again at each turn.
#define STAGE FN
#define open_stage() ((void)0)
#define IGNORE(parameter) (void)(parameter)
#define STRUCT(name)                                                                                         \
    typedef struct name name;                                                                                \
    struct name
#define UNION(name)                                                                                          \
    typedef union name name;                                                                                 \
    union name
#define ALIGNED_STRUCT(name, bytes)                                                                          \
    typedef struct name name;                                                                                \
    struct __attribute__((aligned(bytes))) name
#define UNROLL
#define NO_UNROLL
#define TO_FLOAT(value) ((float)(value))
#define TO_INT(value) ((int)(value))
// How a function is handed the waves that are not among the longest.
#define WaveTable const Wave *
#define WAVE_AT(table, index) ((table)[index])
// And likewise the tiles.
#define TileTable const Texel *
#define TEXEL_AT WAVE_AT

// Only compute kernels use these. Here a group is one work-item of one lane.
#define KERNEL static inline __attribute__((unused)) void
#define GLOBAL
#define SHARED static // declares memory that a group shares
// Declares a pointer to shared memory. A launch may leave out the end of it: see Launch.
#define SIZED_SHARED(Type, name) static Type name[1]
#define LOCAL // qualifies a pointer to it
#define GROUP_BARRIER() ((void)0)
// A kernel whose KernelSpec `awaits` may start early, and must touch no buffer before this.
#define AWAIT_EARLIER_KERNELS() ((void)0)
// After that, it may let such a kernel start early in turn.
#define LET_NEXT_KERNEL_START() ((void)0)
#define GROUP_X 0
#define GROUP_Y 0
#define ITEM 0
#define GROUP_SIZE 1
#define LANES 1
#define ON_CPU 0
#define VECTORIZE
// As in OpenCL. atomic_min and atomic_max are reached only through util/atomics.h, in larger groups.
#define atomic_add(word, amount) __sync_fetch_and_add(word, amount)
#define atomic_or(word, bits) (*(word) |= (bits))
// Of 64-bit words, where the device has `wide_atomics`.
#define atomic_max_wide(word, value) (*(word) = *(word) > (value) ? *(word) : (value))
#define count_bits __builtin_popcount
#define ceil_to_int(value) ((int)ceilf(value))
#include "dialect/bit_reverse.h"

FN U32 float_bits(float value) {
    U32 bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

FN float bits_float(U32 bits) {
    float value = 0.0f;
    memcpy(&value, &bits, sizeof value);
    return value;
}

// Two half floats in a word.
#include "dialect/half_bits.h"
FN float low_half(U32 pair) {
    return bits_float((pair & 0x7fffu) << 13 | (pair & 0x8000u) << 16) * 0x1p112f;
}
#define high_half(pair) low_half((pair) >> 16)

// A product that is rounded by itself, and never fused with a later sum.
#define rounded_product(a, b) fmaf(a, b, 0.0f)
#define min_f fminf
#define max_f fmaxf
#define abs_f fabsf
#define floor_f floorf
// To 0..1; NaN gives 0.
#define clamp01(x) fminf(fmaxf(x, 0.0f), 1.0f)
// Good to about 1e-6. Angles may be of any size.
#define fast_sin sinf
#define fast_cos cosf
#define fast_exp2 exp2f
#define fast_log2 log2f
#define fast_sqrt sqrtf
#define fast_rsqrt(x) (1.0f / sqrtf(x))
#define fast_rcp(x) (1.0f / (x))

#endif
