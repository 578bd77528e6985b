// The kernels' structs and pure functions, as the host sees them.
#pragma once

#include "kernels/dialect/c.h"

#include "kernels/shared/light.h"
#include "kernels/shared/sea_data.h"
#include "kernels/shared/view.h"

#include <glib.h>

static inline V3 narrowed(double x, double y, double z) {
    return v3((float)x, (float)y, (float)z);
}

static inline V3 narrowed3(const double values[3]) {
    return narrowed(values[0], values[1], values[2]);
}
