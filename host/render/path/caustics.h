// The sun's light on the pond's bottom, which the path tracer cannot find from the camera.
#pragma once

#include "render/path/path.h"

// Queues the map for a sample, unless there is no pond or the tracer's caustics hold it already.
bool caustics_queue(Tracer *tracer, int sample, trc_error *error);

// How many photons that would trace for the samples from `first` up to `end`.
double caustics_photons(const Tracer *tracer, int first, int end);
