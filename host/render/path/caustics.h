// The sun's light on the pond's bottom, which the path tracer cannot find from the camera.
#pragma once

#include "render/path/path.h"

// Each run of this many samples has a map of its own, which depends only on its number.
enum { CAUSTIC_SAMPLES = 16 };

// Sets the tracer's map and its kernels, given the rest of it.
bool caustics_prepare(Tracer *tracer, const Settings *settings, const trc_frame *frame, trc_error *error);

// Queues the map for a sample, unless the tracer's caustics hold it already.
bool caustics_queue(const Tracer *tracer, int sample, trc_error *error);
