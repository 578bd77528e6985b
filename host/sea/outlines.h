// The coarse seas over which kernels/trace/approach.h starts its rays.
#pragma once

#include "sea/state.h"

// Sets the outlines of the state's WaveSum.
void outlines_update(SeaState *state);
