// The kernel language as CUDA. dialect/c.h says what each name means.
#define FN static __device__ __forceinline__
#define STRUCT(name) struct name
#define ALIGNED_STRUCT(name) struct __align__(16) name
#define KERNEL extern "C" __global__ void __launch_bounds__(GROUP_SIZE)
#define GLOBAL
#define GROUP_X ((int)blockIdx.x)
#define GROUP_Y ((int)blockIdx.y)
#define ITEM ((int)threadIdx.x)
