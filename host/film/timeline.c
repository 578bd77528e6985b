// What a film shows at each moment, and whether it can.
#include "trochoid/film.h"

#include "common/error.h"
#include "render/frame_check.h"

trc_film trc_film_defaults(const trc_scene *scene) {
    trc_film film = {scene, trc_frame_defaults(), .seconds = 60, .fps_numerator = 60, .fps_denominator = 1};
    film.frame.time = 0;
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

// `elapsed` is the time that the sweep has taken to get `share` of the way.
static bool apply_sweep(trc_scene *scene, const trc_sweep *sweep, double share, double start, double elapsed,
                        trc_error *error) {
    double value = share < 1 ? sweep->from + (sweep->to - sweep->from) * share : sweep->to;
    // A steady change of speed carries the waves as far as a sudden one half-way through.
    if (g_str_equal(sweep->parameter->key, "speed"))
        return trc_scene_change_speed(scene, sweep->from, start, error) &&
               trc_scene_change_speed(scene, value, start + elapsed / 2, error);
    if (sweep->parameter->type == TRC_PARAMETER_INTEGER)
        value = round(value);
    return trc_scene_set_numbers(scene, sweep->parameter->key, &value, 1, error);
}

trc_scene *trc_film_scene_at(const trc_film *film, double time, trc_error *error) {
    double start = film->frame.time, loop = scene_settings(film->scene)->loop;
    double span = trc_film_frame(film, trc_film_frame_count(film) - 1).time - start;
    double elapsed = CLAMP(time - start, 0, span);
    double share = loop > 0 ? (1 - cos(2 * G_PI * (time - start) / loop)) / 2 : span > 0 ? elapsed / span : 0;
    trc_scene *scene = trc_scene_copy(film->scene);
    for (size_t i = 0; scene && i < film->sweep_count; i++)
        if (!apply_sweep(scene, &film->sweeps[i], share, start, elapsed, error))
            trc_scene_free(g_steal_pointer(&scene));
    return scene;
}

static bool same_frequencies(const trc_scene *a, const trc_scene *b) {
    size_t count_a = 0, count_b = 0;
    const trc_wave *waves_a = trc_scene_waves(a, &count_a), *waves_b = trc_scene_waves(b, &count_b);
    for (size_t i = 0; i < MIN(count_a, count_b); i++)
        if (waves_a[i].frequency != waves_b[i].frequency)
            return false;
    return true;
}

static bool check_sweep_ends(const trc_scene *scene, const trc_sweep *sweep, trc_error *error) {
    const char *key = sweep->parameter->key;
    trc_scene *first = trc_scene_copy(scene), *last = trc_scene_copy(scene);
    bool valid = trc_scene_set_numbers(first, key, &sweep->from, 1, error) &&
                 trc_scene_set_numbers(last, key, &sweep->to, 1, error);
    if (valid && scene_settings(scene)->loop > 0 &&
        (g_str_equal(key, "speed") || !same_frequencies(first, last)))
        valid = fail(error, TRC_ERROR_INPUT,
                     "a loop cannot sweep %s: its waves would jump from one frequency to the next; leave "
                     "out the loop or the sweep",
                     key);
    trc_scene_free(first);
    trc_scene_free(last);
    return valid;
}

static bool check_sweep(const trc_film *film, size_t index, trc_error *error) {
    const trc_parameter *parameter = film->sweeps[index].parameter;
    if (parameter->count != 1 || parameter->type == TRC_PARAMETER_CHOICE ||
        g_str_equal(parameter->key, "loop"))
        return fail(error, TRC_ERROR_INPUT, "%s cannot be swept; choose a single number, such as height",
                    parameter->key);
    if (!trc_scene_uses(film->scene, parameter))
        return fail(error, TRC_ERROR_INPUT,
                    "sweeping %s would show nothing in this scene; choose another key", parameter->key);
    for (size_t i = 0; i < index; i++)
        if (film->sweeps[i].parameter == parameter)
            return fail(error, TRC_ERROR_INPUT, "%s is swept twice; name it once", parameter->key);
    return check_sweep_ends(film->scene, &film->sweeps[index], error);
}

bool trc_film_check_timeline(const trc_film *film, trc_error *error) {
    if (film->fps_numerator < 1 || film->fps_denominator < 1 || !(film->seconds > 0))
        return fail(error, TRC_ERROR_INPUT, "the length and the frame rate must be above 0");
    if (!(film->frame.time >= -TRC_MAX_TIME && film->frame.time + film->seconds <= TRC_MAX_TIME))
        return fail(error, TRC_ERROR_INPUT, "the start and the end must lie from -%d to %d seconds",
                    TRC_MAX_TIME, TRC_MAX_TIME);
    if (film->sweep_count > TRC_MAX_SWEEPS)
        return fail(error, TRC_ERROR_INPUT, "a film can sweep %d parameters at most", TRC_MAX_SWEEPS);
    for (size_t i = 0; i < film->sweep_count; i++)
        if (!check_sweep(film, i, error))
            return false;
    return true;
}

static bool check_grid_sweep(const trc_film *film, trc_error *error) {
    bool shows_grid = film->frame.method == TRC_METHOD_RASTER || film->frame.method == TRC_METHOD_GRID ||
                      scene_settings(film->scene)->look == LOOK_MESH;
    for (size_t i = 0; !shows_grid && i < film->sweep_count; i++)
        if (g_str_equal(film->sweeps[i].parameter->key, "grid"))
            return fail(error, TRC_ERROR_INPUT, "%s has no grid to sweep; give --method raster or grid",
                        trc_method_name(film->frame.method));
    return true;
}

bool trc_film_check(const trc_film *film, trc_error *error) {
    if (!trc_film_check_timeline(film, error) || !check_grid_sweep(film, error))
        return false;
    int64_t count = trc_film_frame_count(film);
    if (count > TRC_MAX_FILM_FRAMES)
        return fail(error, TRC_ERROR_INPUT,
                    "the film has %" G_GINT64_FORMAT " frames and the limit is %d; make it in shorter parts",
                    (gint64)count, TRC_MAX_FILM_FRAMES);
    SeaState state = {0};
    bool valid = true, clears_every_crest = false;
    for (int64_t i = 0; valid && !clears_every_crest && i < count; i++) {
        trc_frame frame = trc_film_frame(film, i);
        trc_scene *scene = trc_film_scene_at(film, frame.time, error);
        valid = scene && frame_check(scene, &frame, &state, error);
        clears_every_crest = !film->sweep_count && scene_settings(film->scene)->eye[1] > state.sea.crest;
        trc_scene_free(scene);
    }
    sea_state_clear(&state);
    return valid;
}
