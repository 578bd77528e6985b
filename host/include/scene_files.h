// The files that a scene is read from. Not installed.
#pragma once

#include "trochoid/scene.h"

// The paths of the YAML files that the scene came from: its own, then its bases'. NULL ends them.
const char *const *scene_read_files(const trc_scene *scene);

// The same by reading `source` now, as far as the first that is missing or broken, and with that one. The
// caller frees them with g_strfreev.
char **scene_files(const char *source);
