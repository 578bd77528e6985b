// A scene's waves as source for the Metal shader.
#pragma once

#include "trochoid/scene.h"

// Defines WAVES, a table, and sea(), which replace the shader's WAVES, waveOf() and sea(). With its sliders
// at the scene's values the shader then draws the scene's surface, and height, choppy, wind and speed still
// move it. The caller frees the text with g_free.
char *metal_table_source(const trc_scene *scene, trc_error *error);
