// The ways to draw a frame.
#pragma once

#include "render/renderer.h"

typedef struct Method {
    const char *name;
    // Queues all samples of a strip of the prepared frame into the renderer's pixels. NULL for `raster`,
    // which needs no compute device: see raster_frame.h.
    bool (*queue)(trc_renderer *renderer, const Strip *strip, trc_error *error);
} Method;

const Method *method_of(trc_method method);

bool march_queue(trc_renderer *renderer, const Strip *strip, trc_error *error);
bool path_queue(trc_renderer *renderer, const Strip *strip, trc_error *error);
bool grid_queue(trc_renderer *renderer, const Strip *strip, trc_error *error);
bool textbook_queue(trc_renderer *renderer, const Strip *strip, trc_error *error);
