// Whether a frame can be drawn.
#pragma once

#include "sea/state.h"
#include "trochoid/render.h"

// As trc_frame_check, and leaves the frame's sea in `state`.
bool frame_check(const trc_scene *scene, const trc_frame *frame, SeaState *state, trc_error *error);
