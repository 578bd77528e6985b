// NVIDIA's run-time compiler, which needs neither a GPU nor its driver.
#pragma once

#include "trochoid/base.h"

#include <glib.h>

enum { NVRTC_NEWEST_MAJOR = 20 }; // where to start looking when no driver sets a bound

typedef struct NvrtcProgram *NvrtcProgram;

// The entry points of nvrtc.h that are used. Each returns 0 on success.
typedef struct Nvrtc {
    int (*Version)(int *major, int *minor);
    const char *(*GetErrorString)(int result);
    int (*GetNumSupportedArchs)(int *count);
    int (*GetSupportedArchs)(int *architectures);
    int (*CreateProgram)(NvrtcProgram *program, const char *source, const char *name, int header_count,
                         const char *const *headers, const char *const *header_names);
    int (*DestroyProgram)(NvrtcProgram *program);
    int (*CompileProgram)(NvrtcProgram program, int option_count, const char *const *options);
    int (*GetProgramLogSize)(NvrtcProgram program, size_t *size);
    int (*GetProgramLog)(NvrtcProgram program, char *log);
    int (*GetCUBINSize)(NvrtcProgram program, size_t *size);
    int (*GetCUBIN)(NvrtcProgram program, char *cubin);
    int (*GetPTXSize)(NvrtcProgram program, size_t *size);
    int (*GetPTX)(NvrtcProgram program, char *ptx);
    int major, minor;
} Nvrtc;

// The newest one up to `newest_major` that can compile for `architecture`, which is 90 for sm_90.
bool nvrtc_open(Nvrtc *nvrtc, int newest_major, int architecture);
// The version and options, as text that the caller frees.
char *nvrtc_describe(const Nvrtc *nvrtc, int architecture);
// A CUBIN, or PTX for the driver to finish where the GPU is newer than this NVRTC.
GBytes *nvrtc_compile(const Nvrtc *nvrtc, int architecture, const char *file, const char *source,
                      trc_error *error);
