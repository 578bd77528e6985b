// `--method raster`: frames on the renderer's rasterizer.
#pragma once

#include "render/renderer.h"

// trc_render, for the prepared frame.
bool raster_render(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, uint8_t *rgba,
                   trc_error *error);

// trc_measure_frames.
bool raster_measure(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                    const double *times, size_t count, double *seconds, trc_error *error);
