// How far the sea reaches, and how sharply it bends.
#pragma once

#include "sea/state.h"

// Sets all of the state's SeaBounds but the rest point under the eye.
void bounds_update(SeaState *state, const Settings *settings, const SeaView *view);
