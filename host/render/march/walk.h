// Each pixel's own ray, walked to the exact surface.
#pragma once

#include "render/job.h"

#include "kernels/shared/walk_plan.h"

typedef struct Walker {
    Kernel *kernel;   // NULL after an error
    bool shares_rays; // as SHARES_RAYS
} Walker;

// It `is_mostly_idle` if it draws only what the sweep has tried and left.
Walker walker_for(const DrawJob *job, bool is_mostly_idle, trc_error *error);
// Draws the slabs that the sweep has marked in `words`, or with NULL the whole canvas.
bool queue_walks(const DrawJob *job, Walker walker, Canvas canvas, LeftTiles left, const Buffer *words,
                 trc_error *error);
