// The text that a compiler is given for a kernel, and its refusal.
#pragma once

#include "device/device.h"

typedef struct SourceTarget {
    const char *dialect; // such as "dialect/cuda.h"
    int lanes;
    bool on_cpu, has_ptx;
} SourceTarget;

// The defines, the dialect and the entry file as one text. The caller frees it with g_free.
char *source_assemble(const KernelSpec *spec, const SourceTarget *target, trc_error *error);

// Fails with TRC_ERROR_COMPILE, keeping the start of the compiler's log.
bool fail_to_compile(trc_error *error, const char *file, const char *log);
