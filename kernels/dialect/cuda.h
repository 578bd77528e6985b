// The kernel language as CUDA. dialect/c.h says what each name means.
typedef unsigned int U32;
typedef unsigned long long U64;
typedef long long I64;

#define FN static __device__ __forceinline__
#define IGNORE(parameter) (void)(parameter)
#define STRUCT(name) struct name
#define UNION(name) union name
#define ALIGNED_STRUCT(name, bytes) struct __align__(bytes) name
#define UNROLL _Pragma("unroll")
#define NO_UNROLL _Pragma("unroll 1")
#define TO_FLOAT(value) ((float)(value))
#define TO_INT(value) ((int)(value))
#define WaveTable const Wave *__restrict__
#define WAVE_AT(table, index) ((table)[index])

// A kernel may ask for few enough registers that this many of its groups share a multiprocessor.
#ifdef RESIDENT_GROUPS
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
#include "dialect/ptx_math.h"
