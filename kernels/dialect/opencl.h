// The kernel language as OpenCL C 1.2. dialect/c.h says what each name means.
typedef uint U32;
typedef ulong U64;
typedef long I64;

// Whether this is Clang compiling for the host's own processor, as under PoCL.
#if ON_CPU && (defined(__x86_64__) || defined(__aarch64__))
#define HOST_CLANG 1
// C's calling convention would pack a V2 into a vector register, which stops a loop from being vectorized.
#define FN static inline __attribute__((always_inline, swiftcall))
#else
#define HOST_CLANG 0
#define FN static inline __attribute__((always_inline))
#endif
#if HOST_CLANG && defined(POCL_DEVICE_ADDRESS_BITS)
// PoCL compiles three copies of a kernel's body, but only one of a function that it calls. A static one would
// be given the address of local memory as a constant, which threads would then share. Without the width,
// AVX-512 would use half of each register.
#define STAGE __attribute__((noinline, min_vector_width(512)))
// A stack frame of unknown size gets a base register, whose shorter instructions are decoded faster.
FN void open_stage(void) {
    volatile size_t bytes = 1;
    __asm__ volatile("" : : "r"(__builtin_alloca(bytes)));
}
#else
#define STAGE FN
#define open_stage()
#endif
// Conditions on a variant's constants would have NVIDIA's compiler count its warnings on the terminal.
#pragma clang diagnostic ignored "-Wconstant-logical-operand"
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
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define TO_FLOAT(value) ((float)(value))
#define TO_INT(value) ((int)(value))
#define WaveTable __global const Wave *restrict
#define WAVE_AT(table, index) ((table)[index])
#define TileTable __global const Texel *restrict
#define TEXEL_AT WAVE_AT

#define KERNEL __kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void
#define GLOBAL __global
#define SHARED __local
#define SIZED_SHARED(Type, name) __local Type name[1]
#define LOCAL __local
#define AWAIT_EARLIER_KERNELS() ((void)0)
#define LET_NEXT_KERNEL_START() ((void)0)
#define GROUP_X ((int)get_group_id(0))
#define GROUP_Y ((int)get_group_id(1))
#if GROUP_SIZE == 1
#define ITEM 0
#define GROUP_BARRIER() ((void)0)
#else
#define ITEM ((int)get_local_id(0))
#define GROUP_BARRIER() barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE) // as CUDA's does
#endif

#define float_bits as_uint
#define bits_float as_float
#ifdef cl_khr_int64_extended_atomics
#pragma OPENCL EXTENSION cl_khr_int64_extended_atomics : enable
#define atomic_max_wide atom_max
#endif
#define count_bits(word) ((int)popcount(word))
#define ceil_to_int(value) (HOST_CLANG ? -(int)floor_f(-(value)) : convert_int_rtp(value))
#define bit_reverse own_bit_reverse // compilers with cl_khr_extended_bit_ops declare that name
#if !HAS_PTX
#include "dialect/bit_reverse.h"
#include "dialect/half_bits.h"
FN float low_half(U32 pair) {
    return vload_half(0, (const half *)&pair);
}
#define high_half(pair) low_half((pair) >> 16)
#endif

#if HOST_CLANG
#define VECTORIZE _Pragma("clang loop vectorize(assume_safety) vectorize_width(LANES) unroll(disable)")
#define PREFETCH(pointer) __builtin_prefetch((const void *)(size_t)(pointer))
#include "dialect/inline_math.h"
#ifndef __AVX512F__
#define HAS_SLOW_MASKS // a store to some of a vector's lanes
#endif
#else
#define PREFETCH(pointer)
#define VECTORIZE
#define min_f fmin
#define max_f fmax
#define abs_f fabs
#define floor_f floor
#if HAS_PTX
#include "dialect/ptx_math.h"
#else
#define rounded_product(a, b) fma(a, b, 0.0f)
#define clamp01(x) fmin(fmax(x, 0.0f), 1.0f)
// Native sines are accurate only near zero.
FN float reduced_angle(float angle) {
    return angle - 6.28318531f * rint(angle * 0.159154943f);
}
#define fast_sin(angle) native_sin(reduced_angle(angle))
#define fast_cos(angle) native_cos(reduced_angle(angle))
#define fast_exp2 native_exp2
#define fast_log2 native_log2
#define fast_sqrt native_sqrt
#if ON_CPU // whose native estimates are good only to 5e-5
#define fast_rsqrt(x) (1.0f / sqrt(x))
#define fast_rcp(x) (1.0f / (x))
#else
#define fast_rsqrt native_rsqrt
#define fast_rcp native_recip
#endif
#endif
#endif
