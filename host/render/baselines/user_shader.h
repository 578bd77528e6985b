// A scene's shader, made ready for the rasterizer and kept from one frame to the next.
#pragma once

#include "raster/raster.h"
#include "trochoid/scene.h"

typedef struct UserShader UserShader;

// Makes `*kept` that of the scene, unless it is already. It becomes NULL where the scene has no shader.
bool user_shader_prepare(UserShader **kept, const trc_scene *scene, trc_error *error);
void user_shader_free(UserShader *shader); // which may be NULL

// NULL for NULL. It holds until the next of these calls.
const RasterShader *user_shader_at(UserShader *shader, double time);
