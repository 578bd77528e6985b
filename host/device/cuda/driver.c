#include "device/cuda/driver.h"

#include "common/error.h"
#include "common/library.h"
#include "device/backend.h"

#include <glib.h>

#define SYMBOL(name)                                                                                         \
    { "cu" #name, offsetof(CudaDriver, name) }
// Where cuda.h redirects a name, the plain symbol is an older function, often with 32-bit sizes.
#define SYMBOL_V2(name)                                                                                      \
    { "cu" #name "_v2", offsetof(CudaDriver, name) }

// cuEventElapsedTime_v2 came only with CUDA 12.8; the first takes the same arguments.
static const LibrarySymbol symbols[] = {
    SYMBOL(Init),
    SYMBOL(DriverGetVersion),
    SYMBOL(GetErrorString),
    SYMBOL(DeviceGetCount),
    SYMBOL(DeviceGet),
    SYMBOL(DeviceGetName),
    SYMBOL_V2(DeviceGetUuid),
    SYMBOL(DeviceGetPCIBusId),
    SYMBOL(DeviceGetAttribute),
    SYMBOL_V2(DeviceTotalMem),
    SYMBOL(DevicePrimaryCtxRetain),
    SYMBOL_V2(DevicePrimaryCtxRelease),
    SYMBOL(CtxSetCurrent),
    SYMBOL(StreamCreate),
    SYMBOL_V2(StreamDestroy),
    SYMBOL(StreamSynchronize),
    SYMBOL(ModuleLoadData),
    SYMBOL(ModuleUnload),
    SYMBOL(ModuleGetFunction),
    SYMBOL(FuncGetAttribute),
    SYMBOL(OccupancyMaxActiveBlocksPerMultiprocessor),
    SYMBOL(LaunchKernel),
    SYMBOL_V2(MemAlloc),
    SYMBOL_V2(MemFree),
    SYMBOL(MemHostAlloc),
    SYMBOL(MemFreeHost),
    SYMBOL_V2(MemcpyHtoDAsync),
    SYMBOL_V2(MemcpyDtoHAsync),
    SYMBOL(EventCreate),
    SYMBOL_V2(EventDestroy),
    SYMBOL(EventRecord),
    SYMBOL(EventSynchronize),
    SYMBOL(EventElapsedTime),
};

static const char *describe(const CudaDriver *driver, int result) {
    const char *text = NULL;
    driver->GetErrorString(result, &text);
    return text ? text : "unknown error";
}

bool cuda_driver_open(CudaDriver *driver, trc_error *error) {
    if (!library_load("libcuda.so.1", symbols, G_N_ELEMENTS(symbols), driver))
        return fail(error, TRC_ERROR_NO_DEVICE,
                    "CUDA needs an NVIDIA GPU and its driver, 470 or later (libcuda.so.1)");
    int result = driver->Init(0);
    if (result)
        return fail(error, TRC_ERROR_NO_DEVICE,
                    "CUDA did not start (%s); check nvidia-smi and CUDA_VISIBLE_DEVICES",
                    describe(driver, result));
    return cuda_check(driver, driver->DriverGetVersion(&driver->version), "tell its version", error);
}

bool cuda_check(const CudaDriver *driver, int result, const char *action, trc_error *error) {
    if (result == CUDA_OUT_OF_MEMORY)
        return fail(error, TRC_ERROR_MEMORY,
                    "CUDA could not %s: out of memory; ask for less, or free the GPU", action);
    return !result || fail(error, TRC_ERROR_DEVICE, "CUDA could not %s: %s (error %d); " LOST_MEND, action,
                           describe(driver, result), result);
}
