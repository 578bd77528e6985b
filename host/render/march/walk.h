// Each pixel's own ray, walked to the exact surface.
#pragma once

#include "render/job.h"

Kernel *walk_kernel(const DrawJob *job, trc_error *error);
bool queue_walks(const DrawJob *job, Kernel *kernel, Canvas canvas, trc_error *error);
