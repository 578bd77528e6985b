// What kernels/sea/whitecaps.h needs to find the foam that earlier crests left.
#pragma once

#include "sea/state.h"

// Adds WHITECAP_WAVES rows to the state's table, and sets its WaveSum's whitecap fields.
void whitecaps_update(SeaState *state, const Settings *settings, double time);
