// The kernels' structs and pure functions, as the host sees them.
#pragma once

#include "dialect/c.h"

#include "frame.h"

#include <glib.h>
