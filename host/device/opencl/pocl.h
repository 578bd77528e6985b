// PoCL's settings, which it takes only from the environment, and only when it first lists its devices.
#pragma once

// Calls `start`, which must make OpenCL list devices, with those settings. The user's own stand. Only the
// first call in a process does anything.
void pocl_start(void (*start)(void));
