// What a film shows at each moment.
#include "trochoid/film.h"

#include "cleanups.h"
#include "failure.h"
#include "scene/scene.h"
#include "shader_scene.h"

#include <math.h>

trc_film trc_film_defaults(const trc_scene *scene) {
    trc_film film = {scene, trc_frame_defaults(), .seconds = 60, .fps_numerator = 60, .fps_denominator = 1};
    film.frame.time = 0;
    if (scene && scene_shader_defaults(scene).length > 0)
        film.seconds = scene_shader_defaults(scene).length;
    return film;
}

int64_t trc_film_frame_count(const trc_film *film) {
    return MAX(1, llround(film->seconds * film->fps_numerator / film->fps_denominator));
}

static double seconds_before(const trc_film *film, int64_t index) {
    return (double)index * film->fps_denominator / film->fps_numerator;
}

trc_frame trc_film_frame(const trc_film *film, int64_t index) {
    trc_frame frame = film->frame;
    frame.time += seconds_before(film, index);
    return frame;
}

bool trc_scene_change_speed(trc_scene *scene, double speed, double time, trc_error *error) {
    const Settings *settings = scene_settings(scene);
    // Whole loops bring every wave back, at any speed.
    double former = settings->speed, elapsed = settings->loop > 0 ? remainder(time, settings->loop) : time;
    double offset = settings->time_offset + elapsed * (former - speed);
    if (!trc_scene_set_numbers(scene, "speed", &speed, 1, error))
        return false;
    if (trc_scene_set_numbers(scene, "time_offset", &offset, 1, error))
        return true;
    trc_scene_set_numbers(scene, "speed", &former, 1, NULL);
    return false;
}

// The scene's own value, unless the film sweeps it.
static double first_value(const trc_film *film, const char *key) {
    for (size_t i = 0; i < film->sweep_count; i++)
        if (g_str_equal(film->sweeps[i].parameter->key, key))
            return film->sweeps[i].from;
    return trc_scene_number(film->scene, key);
}

// A wave's phase is its frequency times the sea's own time, and its frequency goes as 1 / sqrt(wavelength).
// So that time, over that root, must grow by the integral of speed / sqrt(wavelength), in which both change
// evenly over the `elapsed` seconds.
static bool keep_clock(const trc_film *film, trc_scene *scene, double elapsed, trc_error *error) {
    const Settings *given = scene_settings(film->scene), *now = scene_settings(scene);
    double start = film->frame.time, first_speed = first_value(film, "speed");
    double stretch = sqrt(now->wavelength / first_value(film, "wavelength"));
    if (stretch == 1 && now->speed == given->speed && first_speed == given->speed)
        return true;
    double mean_speed = first_speed + (now->speed - first_speed) * (2 + stretch) / (3 * (1 + stretch));
    double sea_time =
        stretch * (given->speed * start + given->time_offset + 2 * elapsed * mean_speed / (1 + stretch));
    double offset = sea_time - now->speed * (start + elapsed);
    return trc_scene_set_numbers(scene, "time_offset", &offset, 1, NULL) ||
           trc_fail(error, TRC_ERROR_INPUT,
                    "sweeping wavelength or speed would take time_offset out of range; start nearer time 0");
}

static bool turns_or_stretches_waves(const Settings *settings, const char *key) {
    static const char *const KEYS[] = {"wind",
                                       "wavelength",
                                       "falloff",
                                       "spectrum.period",
                                       "spectrum.wind_speed",
                                       "spectrum.fetch",
                                       "spectrum.heading",
                                       "spectrum.spread",
                                       "swell.period",
                                       "swell.heading",
                                       NULL};
    return g_strv_contains(KEYS, key) || (settings->model == MODEL_SPECTRUM && g_str_equal(key, "depth"));
}

// Waves turn and stretch about the origin, and race past a camera anywhere else. One part of a sea is as
// good as another, so the camera goes there; but a basin stays where it is, and so must its camera.
static bool centre_camera(trc_scene *scene, trc_error *error) {
    const Settings *settings = scene_settings(scene);
    const double eye[] = {0, settings->eye[1], 0};
    const double aim[] = {settings->aim[0] - settings->eye[0], settings->aim[1],
                          settings->aim[2] - settings->eye[2]};
    return settings->extent == EXTENT_BASIN || (trc_scene_set_numbers(scene, "camera.eye", eye, 3, error) &&
                                                trc_scene_set_numbers(scene, "camera.aim", aim, 3, error));
}

static bool apply_sweep(trc_scene *scene, const trc_sweep *sweep, double share, trc_error *error) {
    const char *key = sweep->parameter->key;
    double value = share < 1 ? sweep->from + (sweep->to - sweep->from) * share : sweep->to;
    if (sweep->parameter->type == TRC_PARAMETER_INTEGER)
        value = round(value);
    return trc_scene_set_numbers(scene, key, &value, 1, error) &&
           (!turns_or_stretches_waves(scene_settings(scene), key) || centre_camera(scene, error));
}

trc_scene *trc_film_scene_at(const trc_film *film, double time, trc_error *error) {
    double start = film->frame.time, loop = scene_settings(film->scene)->loop;
    double span = trc_film_frame(film, trc_film_frame_count(film) - 1).time - start;
    double elapsed = CLAMP(time - start, 0, span);
    double share = loop > 0 ? (1 - cos(2 * G_PI * (time - start) / loop)) / 2 : span > 0 ? elapsed / span : 0;
    g_autoptr(trc_scene) scene = trc_scene_copy(film->scene);
    for (size_t i = 0; i < film->sweep_count; i++)
        if (!apply_sweep(scene, &film->sweeps[i], share, error))
            return NULL;
    return loop > 0 || keep_clock(film, scene, elapsed, error) ? g_steal_pointer(&scene) : NULL;
}
