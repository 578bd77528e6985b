// Running the same tests on every device.
#pragma once

// cmocka.h needs these first.
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

enum { EXIT_SKIPPED = 77 };

// Runs the tests once for each device of each API, with its id ("cuda:0") as their state. Returns the
// program's exit code. A machine with no device fails, since ./run installs one.
int run_on_each_device(const struct CMUnitTest *tests, size_t count);
