// NVIDIA's run-time compiler, which needs neither a GPU nor its driver.
#pragma once

#include "common/library.h"
#include "trochoid/base.h"

#include <glib.h>

#define NVRTC_OPTIONS "--ftz=true" // flushes denormals

typedef struct NvrtcProgram *NvrtcProgram;

// The entry points of nvrtc.h that are used. Each returns 0 on success.
#define NVRTC_FUNCTIONS(X)                                                                                   \
    X(int, Version, int *major, int *minor)                                                                  \
    X(const char *, GetErrorString, int result)                                                              \
    X(int, GetNumSupportedArchs, int *count)                                                                 \
    X(int, GetSupportedArchs, int *architectures)                                                            \
    X(int, CreateProgram, NvrtcProgram *program, const char *source, const char *name, int header_count,     \
      const char *const *headers, const char *const *header_names)                                           \
    X(int, DestroyProgram, NvrtcProgram *program)                                                            \
    X(int, CompileProgram, NvrtcProgram program, int option_count, const char *const *options)               \
    X(int, GetProgramLogSize, NvrtcProgram program, size_t *size)                                            \
    X(int, GetProgramLog, NvrtcProgram program, char *log)                                                   \
    X(int, GetCUBINSize, NvrtcProgram program, size_t *size)                                                 \
    X(int, GetCUBIN, NvrtcProgram program, char *cubin)                                                      \
    X(int, GetPTXSize, NvrtcProgram program, size_t *size)                                                   \
    X(int, GetPTX, NvrtcProgram program, char *ptx)

typedef struct Nvrtc {
    NVRTC_FUNCTIONS(LIBRARY_FIELD)
    int major, minor;
} Nvrtc;

// The newest one up to `newest_major` that can compile for `architecture`, which is 90 for sm_90.
bool nvrtc_open(Nvrtc *nvrtc, int newest_major, int architecture);
// A CUBIN, or PTX for the driver to finish where the GPU is newer than this NVRTC.
GBytes *nvrtc_compile(const Nvrtc *nvrtc, int architecture, const char *file, const char *source,
                      trc_error *error);
