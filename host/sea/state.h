// A scene's sea at one time, as one view sees it. Nothing outside this folder knows that it is a sum of
// waves.
#pragma once

#include "common/kernel_types.h"
#include "scene/scene.h"
#include "sea/detail.h"
#include "sea/fading.h"

#include "kernels/sea/sea_lanes.h"
#include "kernels/sea/timed.h"

// Keep one from frame to frame: it allocates only when the number of waves grows. Start it as zeros.
typedef struct SeaState {
    SeaConstants constants;
    SeaDetail detail;
    int rows;          // of the table
    double clearance;  // m from the water up to the eye
    int count;         // of waves
    Wave *waves;       // longest first, then silent ones up to a whole number of blocks, then the whitecaps'
    trc_wave *faded;   // the scene's table, in its own order
    int *order;        // each one's index in the scene's table
    WaveClock *clocks; // of `waves`, but the silent ones
    int capacity;      // of these arrays
    FixedPoint now;    // the eye and the time
    uint64_t edition;  // from 1; it rises whenever the waves change in more than their phases
} SeaState;

// The second adds what only pictures need: the water under the eye, the outlines and the whitecaps.
void sea_state_update(SeaState *state, const trc_scene *scene, double time, const SeaView *view);
void sea_state_for_picture(SeaState *state, const trc_scene *scene, double time, const SeaView *view);
void sea_state_clear(SeaState *state);

// For the kernels' own functions to evaluate on the host. Its table is the state's, and has `rows` rows.
static inline Sea host_sea(const SeaState *state) {
    return sea_of(state->constants, state->waves + SEA_WAVES);
}

// Whether there are more waves than a kernel's arguments hold; and whether only their phases follow the time.
static inline bool sea_has_table(const SeaState *state) {
    return state->constants.sum.blocks > 0;
}
static inline bool sea_table_keeps_shape(const SeaState *state) {
    return state->rows == state->constants.sum.blocks * WAVE_BLOCK; // or the whitecaps' rows follow
}

// The work of one evaluation, in waves summed: at the most, and `range` metres out.
static inline int sea_cost(const SeaState *state) {
    return state->count;
}
int sea_cost_at(const SeaState *state, float range);

// Fills sea_cost rows, from a state at time 0.
void sea_timed_waves(const SeaState *state, TimedWave *rows);
