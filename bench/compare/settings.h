// The settings in which two frames differ.
#pragma once

#include "trochoid.h"

#include <jansson.h>

// Each gives an object that holds, for each key whose values differ, the pair of them as texts. NULL if an
// image has no usable record.
json_t *image_differs_from_frame(const char *path, const trc_scene *scene, const trc_frame *frame);
json_t *images_differ(const char *path, const char *other); // also in their devices and versions
