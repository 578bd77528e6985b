// The devices of every OpenCL platform.
#pragma once

#include "device/device.h"

#define CL_TARGET_OPENCL_VERSION 120
#ifdef __APPLE__
#define CL_SILENCE_DEPRECATION
#include <OpenCL/opencl.h>
#else
#include <CL/cl.h>
#endif

// How a platform differs from what OpenCL promises.
typedef struct OpenclQuirks {
    const char *platform;    // its CL_PLATFORM_NAME
    const char *short_name;  // or NULL
    bool prints_warnings;    // to standard error, unless it is given -w
    bool understates_groups; // kernels run in larger groups than CL_KERNEL_WORK_GROUP_SIZE
    bool cuts_loops_short;   // on a CPU, which therefore gets the short work-items of a GPU
    bool has_ptx;            // as in DeviceLimits
} OpenclQuirks;

typedef struct OpenclDevice {
    cl_platform_id platform;
    cl_device_id id;
    OpenclQuirks quirks;
    bool shares_host_memory;
    trc_device_info info;
    DeviceLimits limits;
} OpenclDevice;

// Of OpenclDevice: GPUs with memory of their own, other GPUs, then the CPU under each driver. The caller
// frees it.
GArray *opencl_devices(void);
void opencl_list(GArray *devices, trc_error *why);
// A textual property, which the caller frees. Empty where the driver does not tell.
char *opencl_device_text(cl_device_id device, cl_device_info property);
