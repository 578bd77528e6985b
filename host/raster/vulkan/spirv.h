// How much a SPIR-V module asks of a driver.
#pragma once

#include <glib.h>

typedef struct SpirvSize {
    double instructions; // of its largest function, with every call inlined
    double numbers;      // in its arrays and structs, but for those in buffers
} SpirvSize;

// `code` is a compiler's own output, and so valid.
SpirvSize spirv_size(GBytes *code);
