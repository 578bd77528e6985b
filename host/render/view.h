// A scene's camera and light, in the form that kernels read.
#pragma once

#include "render/shared.h"
#include "scene/scene.h"
#include "trochoid/render.h"

// The eye must not be at its aim.
Camera view_camera(const Settings *settings);
Light view_light(const Settings *settings, double time);

// All of a frame's rows, for one of its samples.
Canvas view_canvas(const Settings *settings, const trc_frame *frame, int sample);
