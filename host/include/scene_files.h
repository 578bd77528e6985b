// The files that a scene is read from. NULL ends a list, and the caller frees it with g_strfreev. Not
// installed.
#pragma once

#include "trochoid/scene.h"

// Its own YAML file, its bases and its sky.
char **scene_read_files(const trc_scene *scene);

// The file `source` and its bases as they are now, as far as the first that is missing or broken, and with
// that one.
char **scene_files(const char *source);
