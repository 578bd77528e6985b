// Where the time of one frame goes, from opening the device to encoding the picture.
#pragma once

#include "measure.h"

// In seconds; NAN for what the method does not tell apart.
typedef struct Stages {
    double set_up, compile, read_back, encode; // by the wall clock
    double frame, search, shading;             // on the device; the last two add up to the first
    trc_frame_profile kernels;
    double peak;        // the device's operations a second
    double timer_ratio; // 1, unless the device's timer is wrong, and its readings were divided by this
    bool disturbed;     // the GPU was throttled, or in use by another program
} Stages;

// Opens the device that `selector` names, and returns it for the caller to close. NULL on failure.
trc_renderer *stages_measure(const char *selector, const trc_scene *scene, const trc_frame *frame,
                             Stages *stages, trc_error *error);
