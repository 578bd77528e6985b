// The text that a compiler is given for a kernel, and its refusal.
#pragma once

#include "device/device.h"

// The defines, the dialect (such as "dialect/cuda.h") and the entry file as one text. The caller frees it.
char *source_assemble(const KernelSpec *spec, const char *dialect, const DeviceLimits *target,
                      trc_error *error);

// Fails with TRC_ERROR_COMPILE, keeping the start of the compiler's log.
bool fail_to_compile(trc_error *error, const char *file, const char *log);
