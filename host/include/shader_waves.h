// Giving the user's Metal shader another number of waves, without losing an edit of theirs. Not installed.
#pragma once

#include "trochoid/scene.h"
#include "trochoid/shader_text.h"

typedef struct WaveRange {
    int least, most;
} WaveRange;

// The counts that the shader can be given. Over 8 it needs the scene's wave table in place of its own waves,
// which only a shader whose waves are unedited may be given.
WaveRange shader_wave_range(const trc_shader_text *shader, const trc_scene *scene);

// As trc_shader_text_rewrite, with the scene's table where `edit.waves` needs it. Refuses a count outside
// that range.
char *shader_with_waves(const trc_shader_text *shader, const trc_scene *scene, trc_shader_text_edit edit,
                        trc_error *error);
