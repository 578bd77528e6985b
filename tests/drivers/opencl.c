// Preloaded in front of the real OpenCL. Faults: memory, lost, stranger and wrong-stranger.
// With TROCHOID_POSE set to a number, the CPU poses as a GPU with that many bytes of local memory.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT
#define CL_TARGET_OPENCL_VERSION 120

#include "fault.h"

#include <CL/cl.h>
#include <dlfcn.h>

#define REAL(name) ((__typeof__(name) *)dlsym(RTLD_NEXT, #name))

cl_mem clCreateBuffer(cl_context context, cl_mem_flags flags, size_t size, void *host_ptr,
                      cl_int *errcode_ret) {
    if (!fault_strikes("memory"))
        return REAL(clCreateBuffer)(context, flags, size, host_ptr, errcode_ret);
    *errcode_ret = CL_MEM_OBJECT_ALLOCATION_FAILURE;
    return NULL;
}

// Kernels run unwatched, so a loss shows when their results are read.
cl_int clEnqueueReadBuffer(cl_command_queue command_queue, cl_mem buffer, cl_bool blocking_read,
                           size_t offset, size_t size, void *ptr, cl_uint num_events_in_wait_list,
                           const cl_event *event_wait_list, cl_event *event) {
    if (fault_strikes("lost"))
        return CL_OUT_OF_RESOURCES;
    cl_int result = REAL(clEnqueueReadBuffer)(command_queue, buffer, blocking_read, offset, size, ptr,
                                              num_events_in_wait_list, event_wait_list, event);
    if (fault_is("wrong-stranger") && clFinish(command_queue) == CL_SUCCESS)
        memset(ptr, 0, size);
    return result;
}

// A stranger is a runtime that the project has never seen.
cl_int clGetPlatformInfo(cl_platform_id platform, cl_platform_info param_name, size_t param_value_size,
                         void *param_value, size_t *param_value_size_ret) {
    cl_int result =
        REAL(clGetPlatformInfo)(platform, param_name, param_value_size, param_value, param_value_size_ret);
    if (param_name == CL_PLATFORM_NAME && param_value && (fault_is("stranger") || fault_is("wrong-stranger")))
        *(char *)param_value = '?';
    return result;
}

cl_int clGetDeviceIDs(cl_platform_id platform, cl_device_type device_type, cl_uint num_entries,
                      cl_device_id *devices, cl_uint *num_devices) {
    if (getenv("TROCHOID_POSE") && device_type == CL_DEVICE_TYPE_GPU)
        device_type = CL_DEVICE_TYPE_CPU;
    return REAL(clGetDeviceIDs)(platform, device_type, num_entries, devices, num_devices);
}

cl_int clGetDeviceInfo(cl_device_id device, cl_device_info param_name, size_t param_value_size,
                       void *param_value, size_t *param_value_size_ret) {
    cl_int result =
        REAL(clGetDeviceInfo)(device, param_name, param_value_size, param_value, param_value_size_ret);
    const char *pose = getenv("TROCHOID_POSE");
    if (result != CL_SUCCESS || !pose || !param_value)
        return result;
    if (param_name == CL_DEVICE_TYPE)
        *(cl_device_type *)param_value = CL_DEVICE_TYPE_GPU;
    cl_ulong local = strtoull(pose, NULL, 10);
    if (param_name == CL_DEVICE_LOCAL_MEM_SIZE && *(cl_ulong *)param_value > local)
        *(cl_ulong *)param_value = local;
    return result;
}

// A GPU's estimates are good to the last bit or so, which a CPU's need not be. Trochoid gives one whole text.
cl_program clCreateProgramWithSource(cl_context context, cl_uint count, const char **strings,
                                     const size_t *lengths, cl_int *errcode_ret) {
    const char *posed[] = {"#undef native_recip\n#define native_recip(x) (1.0f / (x))\n"
                           "#undef native_rsqrt\n#define native_rsqrt(x) (1.0f / sqrt(x))\n",
                           strings[0]};
    return getenv("TROCHOID_POSE")
               ? REAL(clCreateProgramWithSource)(context, 2, posed, NULL, errcode_ret)
               : REAL(clCreateProgramWithSource)(context, count, strings, lengths, errcode_ret);
}
