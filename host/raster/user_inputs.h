// What either API tells the user's own shader about a pass.
#pragma once

#include "kernels/raster/placement.h"
#include "raster/backend.h"

// As in kernels/raster/user_prelude.metal and user_library.glsl.
typedef struct Uniforms {
    float resolution[2], time, time_delta, mouse[2];
    uint32_t frame, pad;
} Uniforms;

Uniforms uniforms_of(const RasterPass *pass);
struct trc_placement placement_of(const RasterPass *pass);
