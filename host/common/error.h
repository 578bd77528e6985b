// Filling a caller's trc_error.
#pragma once

#include "trochoid/base.h"

// Always returns false, so that a failing function can end with `return fail(...)`. `error` may be NULL.
// Line breaks and other control characters in the message become spaces.
bool fail(trc_error *error, trc_status status, const char *format, ...) __attribute__((format(printf, 3, 4)));
