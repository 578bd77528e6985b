// What a renderer holds, and what it hands to a method.
#pragma once

#include "device/device.h"
#include "sea/state.h"
#include "trochoid/render.h"

// What `grid` keeps between its stages. shared/grid_plan.h describes each.
typedef struct GridMemory {
    Buffer *vertices, *bins, *kept;
    size_t empty_bytes;  // of the bins, known to be zero once the queued work ends
    bool narrow_atomics; // draws as a device without 64-bit atomics does; for tests
} GridMemory;

// Who hears how far a frame has come.
typedef struct Onlooker {
    void (*tell)(void *user, double share_done); // NULL for nobody
    void *user;
    double before, during; // the frame's shares above the strip being drawn, and in it
    int unseen, interval;  // launches since the last wait for the device, and between such waits
    gint64 waited;         // µs
} Onlooker;

struct trc_renderer {
    Onlooker onlooker;
    Device *device;
    struct Raster *raster;     // the same hardware's rasterizer; NULL until it is needed
    struct UserShader *shader; // of the scene that it drew last, or NULL
    bool rasterizing;          // whether the method used last was `raster`
    SeaState state;            // of the frame that was prepared last
    Camera camera;
    Light light;
    Buffer *table;  // that frame's waves, past those in its Sea
    Buffer *pixels; // RGBA bytes of the strip that was drawn last, top line first
    Buffer *means;  // its samples so far
    Buffer *timed_waves, *wave_rates, *probe_points, *probe_results;
    Buffer *planes; // the frame as Y'CbCr
    Buffer *sound;
    Pinned *heard; // the sound, read back
    GridMemory grid;
    struct PathMemory *path; // NULL until it is needed
    int profile;             // which variant of the kernels runs, as in kernels/trace/profile.h
    GPtrArray *timers;       // of Timer, for trc_measure_frames
};

// Rows of a frame that fit one buffer, counted up from the bottom.
typedef struct Strip {
    const trc_scene *scene;
    const trc_frame *frame;
    int low_row, high_row;
} Strip;

// Checks the frame, and sets the renderer's state, camera, light and table to it.
bool renderer_prepare(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                      trc_error *error);

// The frame's strip that ends at `high_row`.
Strip renderer_strip(const trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                     int high_row);

// Queues a strip of the prepared frame, by its method, into the renderer's pixels.
bool renderer_queue(trc_renderer *renderer, const Strip *strip, trc_error *error);

// The canvas of one sample of a strip.
Canvas strip_canvas(const Strip *strip, int sample);

// Adds WAVES, MORE_WAVES and LOOK, for the prepared frame, to a kernel's defines.
void specialize_for_scene(KernelSpec *spec, const trc_renderer *renderer, const trc_scene *scene);
