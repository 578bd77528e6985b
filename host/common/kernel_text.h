// The files of kernels/, as text for a compiler that runs in a driver.
#pragma once

#include "trochoid/base.h"

#include <glib.h>

// Appends the file `name`, or `source` in its place unless that is NULL. Each `#include "name"` is replaced
// by that file, and #line marks make logs name the right place.
bool kernel_text_append(GString *text, const char *name, const char *source, trc_error *error);
