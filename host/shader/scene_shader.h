// The user's own Metal shader, as a scene and its copies share it.
#pragma once

#include "scene/parameters.h"
#include "shader/reading.h"
#include "trochoid/shader_text.h"

// It never changes, and is counted with g_atomic_rc_box.
struct SceneShader {
    trc_shader_text *shader;
    char *path, *hash;
    int scene_waves;  // how many the scene had when it took the shader
    bool gives_scene; // whether the scene was read from it
    Reading *reading; // NULL where its text cannot be read
    ShaderKeys keys;
    const char *names[MOST_SHADER_KEYS]; // of the @param behind each key
};

// These need a scene with a shader.
// Whether the shader can be given the scene's number of waves.
bool scene_shader_check(const trc_scene *scene, trc_error *error);
// Its text with that number, and with its own line numbers. The caller frees it.
char *scene_shader_text(const trc_scene *scene, trc_error *error);
// The scene's value for one of its @param lines, or the line's own.
double scene_shader_value(const trc_scene *scene, const trc_shader_text_parameter *parameter);
// The time that puts its waves where the scene's are, given that it multiplies time by `speed`.
double scene_shader_time(const trc_scene *scene, double time);
