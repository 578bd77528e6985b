// The wave table for kernels whose items each have their own time.
#pragma once

#include "render/renderer.h"

// Sets the renderer's state and timed_waves to the waves at time 0, and its wave_rates to how their phases
// turn from there. They are filtered for `frame`, unless that is NULL.
bool upload_timed_waves(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                        trc_error *error);
