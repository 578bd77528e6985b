// The kernels' structs and pure functions, as the host sees them.
#pragma once

#include "kernels/dialect/c.h"

#include "kernels/shared/frame.h"

#include <glib.h>
