#include "sea/outlines.h"

#include "sea/sine_sum.h"

// An outline leaves out the short waves that together make up this share of the sea's standard deviation.
static const float LEFT_OUT[SEA_OUTLINES] = {0.12f, 0.02f};
// A ray that starts a little under the water only steps back, so the margin need not hold every crest.
static const float MARGIN_DEVIATIONS = 4.0f;

static Outline outline_without(const SeaState *state, float squares) {
    SineSum rest = {0}, height = {0}, pinch = {0};
    int blocks = state->constants.sum.blocks;
    for (; blocks > 0; blocks--) {
        SineSum more = rest;
        for (int i = 0; i < WAVE_BLOCK; i++) {
            Wave wave = state->waves[SEA_WAVES + (blocks - 1) * WAVE_BLOCK + i];
            sine_sum_add(&more, MAX(wave.amplitude, length2(wave.pinch)));
        }
        if (more.squares > squares)
            break;
        rest = more;
    }
    for (int i = 0; i < SEA_WAVES + blocks * WAVE_BLOCK; i++) {
        Wave wave = state->waves[i];
        sine_sum_add(&height, dot2(wave.k, wave.k) * wave.amplitude);
        sine_sum_add(&pinch, dot2(wave.k, wave.k) * length2(wave.pinch));
    }
    return (Outline){blocks, sine_sum_bound(rest, MARGIN_DEVIATIONS),
                     sine_sum_bound(height, CURVATURE_DEVIATIONS),
                     sine_sum_bound(pinch, CURVATURE_DEVIATIONS)};
}

void outlines_update(SeaState *state) {
    float squares = 0.0f;
    for (int i = 0; i < state->count; i++)
        squares += state->waves[i].amplitude * state->waves[i].amplitude;
    for (int i = 0; i < SEA_OUTLINES; i++)
        state->constants.sum.outlines[i] = outline_without(state, LEFT_OUT[i] * LEFT_OUT[i] * squares);
}
