// A scene is a set of named parameters. With a time, it determines a frame.
#ifndef TROCHOID_SCENE_H
#define TROCHOID_SCENE_H

#include "base.h"

enum { TRC_MAX_WAVES = 4096, TRC_MAX_GRID = 16384 };

typedef struct trc_scene trc_scene;

// `source` is a built-in name, a YAML file, or an image that this library wrote.
TRC_API trc_scene *trc_scene_open(const char *source, trc_error *error);
TRC_API trc_scene *trc_scene_copy(const trc_scene *scene);
TRC_API void trc_scene_free(trc_scene *scene);

// The built-in name, or the file's name without folder and extension. The scene owns the text.
TRC_API const char *trc_scene_name(const trc_scene *scene);

// A refused value leaves the scene as it was. `value` is written as for `--set`, in any locale.
TRC_API bool trc_scene_set(trc_scene *scene, const char *key, const char *value, trc_error *error);

// For sliders: neither allocates, unless the number of waves grows.
TRC_API bool trc_scene_set_numbers(trc_scene *scene, const char *key, const double *values, size_t count,
                                   trc_error *error);
TRC_API bool trc_scene_get_numbers(const trc_scene *scene, const char *key, double *values, size_t count,
                                   trc_error *error);

// One wave. At rest point u and time t, with r the level distance from the eye to u,
//     angle = wavenumber * dot(heading, u) - frequency * t + phase
//     fade  = 1 - smoothstep(fade_start, fade_end, r)
// it lifts the water by amplitude * fade * sin(angle), and moves it along its heading by
//     pinch * fade * min(1, amplitude * fade / 1e-4) * cos(angle).
typedef struct trc_wave {
    double heading_x, heading_z; // a unit vector: the way that the crests travel
    double wavenumber;           // rad/m
    double amplitude, pinch;     // m
    double frequency;            // rad/s, with `speed` and `loop` applied
    double phase;                // rad, with `time_offset` applied
    double fade_start, fade_end; // m; both INFINITY for a wave that never fades
} trc_wave;

// The scene owns the table, which holds until the scene next changes.
TRC_API const trc_wave *trc_scene_waves(const trc_scene *scene, size_t *count);

#endif
