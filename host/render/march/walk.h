// Each pixel's own ray, walked to the exact surface.
#pragma once

#include "render/job.h"

#include "kernels/shared/walk_plan.h"

Kernel *walk_kernel(const DrawJob *job, trc_error *error);
// Draws the tiles whose words the sweep has set.
bool queue_left_tiles(const DrawJob *job, Kernel *kernel, Canvas canvas, LeftTiles left, const Buffer *words,
                      trc_error *error);
