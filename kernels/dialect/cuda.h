// The kernel language as CUDA. dialect/c.h says what each name means.
typedef unsigned int U32;
typedef unsigned long long U64;
typedef long long I64;

#define FN static __device__ __forceinline__
#define STAGE FN
#define open_stage()
#define IGNORE(parameter) (void)(parameter)
#define STRUCT(name) struct name
#define UNION(name) union name
#define ALIGNED_STRUCT(name, bytes) struct __align__(bytes) name
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define TO_FLOAT(value) ((float)(value))
#define TO_INT(value) ((int)(value))
#define WaveTable const Wave * // were it __restrict__, its loads could pass AWAIT_EARLIER_KERNELS
#define WAVE_AT(table, index) ((table)[index])
#define TileTable const Texel *__restrict__
#define TEXEL_AT WAVE_AT

// A kernel may ask for few enough registers that this many of its groups share a multiprocessor; 0
// asks for nothing.
#if defined(RESIDENT_GROUPS) && RESIDENT_GROUPS > 0
#define KERNEL extern "C" __global__ void __launch_bounds__(GROUP_SIZE, RESIDENT_GROUPS)
#else
#define KERNEL extern "C" __global__ void __launch_bounds__(GROUP_SIZE)
#endif
#define GLOBAL
#define SHARED __shared__
#define SIZED_SHARED(Type, name)                                                                             \
    extern __shared__ Type sized_shared[];                                                                   \
    Type *const name = sized_shared
#define LOCAL
#define GROUP_BARRIER() __syncthreads()
#if __CUDA_ARCH__ >= 900
#define AWAIT_EARLIER_KERNELS() asm volatile("griddepcontrol.wait;" ::: "memory")
#define LET_NEXT_KERNEL_START() asm volatile("griddepcontrol.launch_dependents;" ::: "memory")
#else
#define AWAIT_EARLIER_KERNELS() ((void)0)
#define LET_NEXT_KERNEL_START() ((void)0)
#endif
#define GROUP_X ((int)blockIdx.x)
#define GROUP_Y ((int)blockIdx.y)
#define ITEM ((int)threadIdx.x)
#define VECTORIZE
#define atomic_or atomicOr
#define atomic_add atomicAdd
#define atomic_min atomicMin
#define atomic_max atomicMax
#define atomic_max_wide atomicMax
#define count_bits __popc
#define ceil_to_int __float2int_ru

#define float_bits __float_as_uint
#define bits_float __uint_as_float
#define min_f fminf
#define max_f fmaxf
#define abs_f fabsf
#define floor_f floorf
#if __CUDA_ARCH__ == 610 // which takes 64 times as long over halves
#define HAS_HALF_ARITHMETIC 0
#endif
#include "dialect/ptx_math.h"

// ITEM, read so that the compiler cannot keep what follows from it in registers across a loop.
#define HAS_REREAD_ITEM
FN int reread_item(void) {
    int item;
    asm volatile("mov.u32 %0, %%tid.x;" : "=r"(item));
    __builtin_assume(item >= 0 && item < GROUP_SIZE);
    return item;
}

// Left to itself the compiler keeps two copies of an address that a loop steps.
FN U32 *stepped_address(U32 *words, int step) {
    U64 address = __cvta_generic_to_global(words);
    asm volatile("add.s64 %0, %0, %1;" : "+l"(address) : "l"(4 * (I64)step));
    return (U32 *)__cvta_global_to_generic(address);
}
#define stepped stepped_address

// Older GPUs cannot round two floats at once.
#if __CUDA_ARCH__ >= 800
#define HAS_FAST_HALVES
// Three pairs of halves, each times its weight.
FN U32 weighted_halves(U32 a, float a_weight, U32 b, float b_weight, U32 c, float c_weight) {
    U32 sum;
    asm("{.reg .f16 a, b, c; .reg .b32 weight, sum;"
        "cvt.rn.f16x2.f32 weight, %4, %2; mov.b32 {a, b}, weight; cvt.rn.f16.f32 c, %6;"
        "mov.b32 weight, {a, a}; mul.f16x2 sum, %1, weight;"
        "mov.b32 weight, {b, b}; fma.rn.f16x2 sum, %3, weight, sum;"
        "mov.b32 weight, {c, c}; fma.rn.f16x2 %0, %5, weight, sum;}"
        : "=r"(sum)
        : "r"(a), "f"(a_weight), "r"(b), "f"(b_weight), "r"(c), "f"(c_weight));
    return sum;
}
#endif
