// Compiling the user's translated shader to SPIR-V, with the program glslang. A process of its own
// keeps a compiler that crashes or runs away on someone's text from taking this one with it.
#pragma once

#include "raster/raster.h"

// Says what to install.
bool compiler_is_present(trc_error *error);

// `stage` is a STAGE of kernels/raster/layout.h. An error names the user's file and line.
GBytes *compile_stage(const RasterShader *shader, int stage, bool on_cpu, trc_error *error);
