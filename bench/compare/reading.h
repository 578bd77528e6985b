// Whether the scene that was read from a shader is the sea that the shader draws.
#pragma once

#include "trochoid/scene.h"

// Draws both by the same rasterizer, and notes in the scene if they differ. Fails where the shader does not
// compile, and with TRC_ERROR_NO_DEVICE where it cannot be drawn. `device` is as for trc_renderer_open.
bool verify_reading(trc_scene *scene, const char *device, trc_error *error);
