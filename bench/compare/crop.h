// Finding and scaling parts of pictures.
#pragma once

#include "bench/compare/panel.h"

enum { CROP_SIDE = 45 }; // pixels of the frame

// The square, no larger than the picture, with the greatest sum of squared errors.
Rectangle worst_window(const uint8_t *map, Size size);

// Each makes RGBA pixels of size `to`, which the caller frees, from a picture of size `from`. Enlarging keeps
// pixels sharp. Shrinking averages a frame, but keeps a map's largest errors, or thin ones would vanish.
uint8_t *scale_frame(const uint8_t *rgba, Size from, Rectangle part, Size to);
uint8_t *scale_map(const uint8_t *map, Size from, Size to);
