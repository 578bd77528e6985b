// The grid of a frame, for the methods that rasterize one.
#pragma once

#include "sea/state.h"
#include "trochoid/render.h"

#include "kernels/sea/mesh.h"

// `state` is the frame's sea. Only the near plane changes with time.
Mesh mesh_of(const Settings *settings, const SeaState *state, const trc_frame *frame);
