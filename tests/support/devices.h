// Running the same tests on every device.
#pragma once

#include "trochoid/device.h"

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { EXIT_SKIPPED = 77 };

// The entries of the raster API, or those of the compute APIs. Free with trc_devices_free.
trc_device_list *devices_of_kind(bool is_rasterizer);

// Runs the tests once for each device of each compute API, with its id ("cuda:0") as their state. Returns the
// program's exit code. A machine with no device fails, since ./run installs one.
int run_on_each_device(const struct CMUnitTest *tests, size_t count);
