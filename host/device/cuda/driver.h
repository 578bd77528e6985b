// The part of CUDA's driver API that is used, declared here so that a build needs no toolkit.
#pragma once

#include "trochoid/base.h"

enum {
    CUDA_OUT_OF_MEMORY = 2,
    CUDA_DEVICE_MAX_THREADS_PER_BLOCK = 1,
    CUDA_DEVICE_MAX_SHARED_MEMORY_PER_BLOCK = 8,
    CUDA_DEVICE_MULTIPROCESSOR_COUNT = 16,
    CUDA_DEVICE_MAX_THREADS_PER_MULTIPROCESSOR = 39,
    CUDA_DEVICE_CAPABILITY_MAJOR = 75,
    CUDA_DEVICE_CAPABILITY_MINOR = 76,
    CUDA_FUNCTION_MAX_THREADS_PER_BLOCK = 0,
    CUDA_FUNCTION_SHARED_SIZE_BYTES = 1,
    CUDA_FUNCTION_LOCAL_SIZE_BYTES = 3,
    CUDA_FUNCTION_NUM_REGS = 4,
    CUDA_STREAM_NON_BLOCKING = 1,
};

// Named as in cuda.h, less the "cu". Each returns 0 on success.
typedef struct CudaDriver {
    int (*Init)(unsigned flags);
    int (*DriverGetVersion)(int *version);
    int (*GetErrorString)(int result, const char **text);
    int (*DeviceGetCount)(int *count);
    int (*DeviceGet)(int *device, int ordinal);
    int (*DeviceGetName)(char *name, int size, int device);
    int (*DeviceGetUuid)(unsigned char uuid[16], int device);
    int (*DeviceGetPCIBusId)(char *id, int size, int device);
    int (*DeviceGetAttribute)(int *value, int attribute, int device);
    int (*DeviceTotalMem)(size_t *size, int device);
    int (*DevicePrimaryCtxRetain)(void **context, int device);
    int (*DevicePrimaryCtxRelease)(int device);
    int (*CtxSetCurrent)(void *context);
    int (*StreamCreate)(void **stream, unsigned flags);
    int (*StreamDestroy)(void *stream);
    int (*StreamSynchronize)(void *stream);
    int (*ModuleLoadData)(void **module, const void *image);
    int (*ModuleUnload)(void *module);
    int (*ModuleGetFunction)(void **function, void *module, const char *name);
    int (*FuncGetAttribute)(int *value, int attribute, void *function);
    int (*OccupancyMaxActiveBlocksPerMultiprocessor)(int *blocks, void *function, int size,
                                                     size_t shared_size);
    int (*LaunchKernel)(void *function, unsigned grid_x, unsigned grid_y, unsigned grid_z, unsigned block_x,
                        unsigned block_y, unsigned block_z, unsigned shared_size, void *stream,
                        void **arguments, void **extra);
    int (*MemAlloc)(uint64_t *address, size_t size);
    int (*MemFree)(uint64_t address);
    int (*MemHostAlloc)(void **memory, size_t size, unsigned flags);
    int (*MemFreeHost)(void *memory);
    int (*MemcpyHtoDAsync)(uint64_t to, const void *from, size_t size, void *stream);
    int (*MemcpyDtoHAsync)(void *to, uint64_t from, size_t size, void *stream);
    int (*EventCreate)(void **event, unsigned flags);
    int (*EventDestroy)(void *event);
    int (*EventRecord)(void *event, void *stream);
    int (*EventSynchronize)(void *event);
    int (*EventElapsedTime)(float *milliseconds, void *start, void *end);
    int version; // 1000 * major + 10 * minor
} CudaDriver;

// Loads and starts the driver.
bool cuda_driver_open(CudaDriver *driver, trc_error *error);
// Whether `result` is success. `action` completes "CUDA could not".
bool cuda_check(const CudaDriver *driver, int result, const char *action, trc_error *error);
