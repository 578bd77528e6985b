// PoCL's settings, which it takes only from the environment, and only when it first lists its devices.
#pragma once

#include <glib.h>

// Calls `list`, which must make OpenCL list devices, with those settings. The user's own stand.
GArray *pocl_list(GArray *(*list)(void));
