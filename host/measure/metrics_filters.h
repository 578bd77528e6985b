// FLIP's constant tables.
#pragma once

#include "common/kernel_types.h"

#include "kernels/shared/flip_data.h"

FlipFilters flip_filters(void);
