// FLIP's constant tables.
#pragma once

#include "render/shared.h"

#include "kernels/shared/flip_data.h"

FlipFilters flip_filters(void);
