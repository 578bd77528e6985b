// Waves too small for a frame's pixels.
#pragma once

#include "scene/scene.h"
#include "trochoid/render.h"

typedef struct Filter {
    double pixel;  // rad; 0 filters nothing
    double height; // m: of the eye
    bool alone;    // whether it replaces the scene's own fade
} Filter;

Filter filter_of(const Settings *settings, const trc_frame *frame);

// Brings the wave's fade as near as the filter needs. It may then start, or end, at 0 or before.
trc_wave filtered_wave(Filter filter, trc_wave wave);
