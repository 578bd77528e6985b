// Launching the path tracer's kernels, for whole frames and for progressive ones.
#pragma once

#include "render/path/sky.h"
#include "render/renderer.h"

// A map of the sun's light on the pond's bottom. Start it as zeros.
typedef struct Caustics {
    Buffer *words;
    bool ready; // whether they hold this frame's map for this run of samples
    int run;
} Caustics;

// What a renderer keeps for `path` from frame to frame.
typedef struct PathMemory {
    SkyTables sky;
    bool sky_sent; // whether the buffers hold it
    Buffer *texels, *cells, *roughnesses;
    Buffer *lights;    // of PathPixel, for path_queue
    Caustics caustics; // likewise
} PathMemory;

void path_memory_free(PathMemory *memory); // which may be NULL

// The prepared frame, ready to launch.
typedef struct Tracer {
    trc_renderer *renderer;
    Kernel *trace, *develop;
    Sea sea;
    Light light;
    Water water;
    PathPlan plan;
    Development development;
    int pass_samples; // how many to take at a time
    // Only for the pond:
    Kernel *darken, *shine;
    CausticMap map;
    Caustics *caustics; // the renderer's, unless the caller keeps its own from pass to pass
} Tracer;

bool tracer_prepare(Tracer *tracer, trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                    trc_error *error);

// How many samples, or photons, one launch may take.
double path_launch_samples(const trc_renderer *renderer);

// A band is a strip small enough for one buffer of PathPixel. This is the first of `whole` under `high_row`.
Strip band_under(const Strip *whole, int high_row);
size_t band_pixels(const Strip *band);

// Queues `samples` more for each pixel of a band that has `taken`.
bool tracer_queue(const Tracer *tracer, const Strip *band, Buffer *lights, int taken, int samples,
                  trc_error *error);

// Queues the band's picture into the renderer's pixels, from pixel `first` of them.
bool tracer_develop(const Tracer *tracer, const Strip *band, Buffer *lights, size_t first, trc_error *error);
