// The settings in which two frames differ.
#pragma once

#include "cli/console.h"

// Each of these gives an object of texts by key, in the order that they are shown.
json_t *frame_settings(const trc_scene *scene, const trc_frame *frame);
json_t *recorded_settings(const char *path); // with the device and version; NULL without a usable record

// For each key of `a` whose value in `b` is another, the pair of values.
json_t *differing_settings(json_t *a, json_t *b);
