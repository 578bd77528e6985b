// bench's checks without its timing.
#pragma once

#include "trochoid.h"

// `note` says what the work agreed with, unless there is a `problem`.
typedef void (*CheckEnded)(void *user, const char *name, const char *note, const trc_error *problem);

// Checks `ocean` by each of the chosen methods, then its sound and its probe.
void selftest_device(const char *device, const bool methods[TRC_METHOD_COUNT], CheckEnded ended, void *user);
