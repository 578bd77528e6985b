// --shader: the user's own Metal shader, in place of what `raster` draws.
#pragma once

#include "cli/command.h"

// Gives the scene the shader, if there is one. The shader's defaults
// apply to what the scene leaves alone; an image's own values stand.
bool scene_take_shader(const Arguments *arguments, const char *source, trc_scene *scene, trc_error *error);

// For a frame that only the shader would draw. Refuses what it would ignore, and an image that it drew when
// --shader is missing.
bool check_shader_frame(const Arguments *arguments, const char *source, const trc_scene *scene,
                        const trc_frame *frame, trc_error *error);
