// The files that a scene is read from. Not installed.
#pragma once

// The paths of `source` and its bases, as far as the first that is missing or broken, and with that one. A
// built-in scene has none. NULL ends them, and the caller frees them with g_strfreev.
char **scene_files(const char *source);
