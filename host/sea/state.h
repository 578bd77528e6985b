// A scene's waves at one time, in the form that kernels read.
#pragma once

#include "render/shared.h"
#include "scene/scene.h"
#include "trochoid/render.h"

#include "kernels/sea/waves.h"

// Keep one from frame to frame: it allocates only when the number of waves grows. Start it as zeros.
typedef struct SeaState {
    Sea sea;
    int count;          // of waves
    Wave *waves;        // longest first, then silent ones up to a whole number of blocks, then the whitecaps'
    trc_wave *filtered; // the scene's table, in its own order
    int *order;         // each one's index in the scene's table
    int capacity;       // of these arrays
    double clearance;   // m from the water up to the eye
} SeaState;

// The sea as it is, and as a frame shows it: filtered for its pixels, and with its whitecaps.
void sea_state_update(SeaState *state, const trc_scene *scene, double time);
void sea_state_for_frame(SeaState *state, const trc_scene *scene, const trc_frame *frame);
void sea_state_clear(SeaState *state);

// The surface at one rest point, worked out on the host.
Surface sea_state_surface(const SeaState *state, V2 rest);

// A bound on a sum of sines with unrelated phases: the sum of their amplitudes, or for many, a number of
// standard deviations.
typedef struct SineSum {
    float amplitudes, squares;
} SineSum;

static inline void sine_sum_add(SineSum *sum, float amplitude) {
    sum->amplitudes += amplitude;
    sum->squares += amplitude * amplitude;
}

static inline float sine_sum_bound(SineSum sum, float deviations) {
    return MIN(sum.amplitudes, deviations * sqrtf(0.5f * sum.squares));
}

// The deviations that a sea is taken never to exceed.
#define NEVER_DEVIATIONS 5.0f
// Those that its bending seldom does.
#define BEND_DEVIATIONS 3.0f

// A wave's sideways amplitude near the eye, in metres.
V2 wave_sway(Wave wave);
