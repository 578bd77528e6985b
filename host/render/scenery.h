// What the looks beyond the Metal shader's need of a frame.
#pragma once

#include "sea/state.h"
#include "trochoid/render.h"

// The frame's whole light. `state` is its sea.
Light frame_light(const Settings *settings, const SeaState *state, const trc_frame *frame);
