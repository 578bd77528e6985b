// FLIP's constant tables.
#pragma once

#include "render/shared.h"

#include "kernels/shared/flip_data.h"

enum { SRGB_LEVELS = 256 };

FlipFilters flip_filters(void);

// The linear light of each 8-bit sRGB level.
void flip_linear_levels(float levels[SRGB_LEVELS]);
