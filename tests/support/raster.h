// Reaching inside `raster`.
#pragma once

#include "render/baselines/raster.h"
#include "render/renderer.h"

// The renderer must have used it.
static inline Raster *raster_of(const trc_renderer *renderer) {
    return ((const RasterMemory *)renderer->memories[TRC_METHOD_RASTER])->raster;
}
