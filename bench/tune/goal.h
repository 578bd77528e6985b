// What a tuning may try for a scene or its shader, and what it makes of the winner. `shader` may be NULL.
#pragma once

#include "bench/tune/meter.h"
#include "metal_table.h"

// Refuses, before any work, a shader that cannot be given the goal's numbers, and keeps the search to those
// that it can.
bool tune_adopt_shader(const trc_scene *scene, WaveRange range, bool moves_waves, TuneGoal *goal,
                       trc_error *error);
TunePoint tune_own_picture(const trc_scene *scene, const trc_shader_text *shader);

// A list with commas.
const char *tune_usual_methods(Gauge *gauge, bool has_shader);
// Before any of them is searched.
bool tune_check_methods(char **names, const TuneGoal *goal, trc_error *error);

// The shader, or else the scene's YAML, with the winner's waves and grid. The caller frees it.
char *tuned_text(const trc_scene *scene, const trc_shader_text *shader, const Tuning *tuning,
                 trc_error *error);
