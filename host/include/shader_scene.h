// A scene that has the user's Metal shader. Not installed.
#pragma once

#include "trochoid/scene.h"
#include "trochoid/shader_text.h"

// As trc_scene_open and trc_scene_use_shader, for one of a file's stages: from 1, or with 0 the last.
trc_scene *scene_open_shader(const char *path, int stage, trc_error *error);
bool scene_use_stage(trc_scene *scene, const char *path, int stage, trc_error *error);

bool scene_is_from_shader(const trc_scene *scene);
const trc_shader_text *scene_shader_file(const trc_scene *scene); // NULL without one; the scene owns it

// What follows `// @still`, `@length` and `@sweeps` in the shader that the scene was read from.
typedef struct ShaderDefaults {
    double still, length; // s; NAN if not given
    const char *sweeps;   // names parted by commas, or NULL
} ShaderDefaults;
ShaderDefaults scene_shader_defaults(const trc_scene *scene);

// The shader's keys that are not at their defaults, as lines of KEY=VALUE. The caller frees them.
char *scene_shader_values(const trc_scene *scene);

// Why the scene and the shader that it was read from may be two seas, beyond what reading it found.
typedef enum Departure {
    DEPARTS_IN_RANGE = 1,   // a @param takes a parameter out of its range
    DEPARTS_IN_PICTURE = 2, // their pictures were seen to differ
    DEPARTS_BY_SETTING = 4, // the user set what the shader does not follow
    DEPARTS_AT_EDGE = 8,    // their pictures differ, and the eye has left its place over the shader's sheet
} Departure;
void scene_note_departure(trc_scene *scene, Departure departure);
// Whether it has any such reason, or something is unread.
bool scene_departs_from_shader(const trc_scene *scene);

// Whether the shader has a sound(), and whether that is the original's, which the scene's surf matches.
bool scene_shader_has_sound(const trc_scene *scene);
bool scene_shader_sounds_as_surf(const trc_scene *scene);
