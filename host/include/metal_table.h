// A scene's waves as source for the Metal shader, and putting them into one without losing an edit of the
// user's.
#pragma once

#include "trochoid/scene.h"
#include "trochoid/shader_text.h"

// Defines WAVES, a table, and sea(), which replace the shader's WAVES, waveOf() and sea(). With its sliders
// at the scene's values the shader then draws the scene's surface, and height, choppy, wind and speed still
// move it. The caller frees the text with g_free.
char *metal_table_source(const trc_scene *scene, trc_error *error);

typedef struct WaveRange {
    int least, most;
    const char *why; // NULL for the whole range; otherwise a static clause
} WaveRange;

// The counts that the shader can be given. Over 8, more are spread among its own, or it gets the scene's
// wave table in place of waves that are unedited.
WaveRange shader_wave_range(const trc_shader_text *shader, const trc_scene *scene);

// As trc_shader_text_rewrite, with either of those where `edit.waves` needs it. Refuses a count outside
// that range.
char *shader_with_waves(const trc_shader_text *shader, const trc_scene *scene, trc_shader_text_edit edit,
                        trc_error *error);
