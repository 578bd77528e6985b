// Whether a film can be made.
#include "trochoid/film.h"

#include "cleanups.h"
#include "effects.h"
#include "failure.h"
#include "render/prepared.h"

// How far a sweep may hurry or slow a wave: by this share of its frequency, and this many rad/s besides.
static const double PACE_TOLERANCE = 0.1, UNSEEN_RATE = 0.02;
enum { QUICK_STEPS = 8 }; // from one frame to the next, spread over the film

typedef struct Moment {
    const trc_scene *scene;
    double time; // s
} Moment;

// A wave's phase under the camera, or in a basin, at the water that the camera aims at.
static double phase_by_camera(const trc_wave *wave, Moment moment) {
    const Settings *settings = scene_settings(moment.scene);
    double x = settings->eye[0], z = settings->eye[2];
    if (settings->extent == EXTENT_BASIN) {
        x = CLAMP(settings->aim[0], -settings->basin[0] / 2, settings->basin[0] / 2);
        z = CLAMP(settings->aim[2], -settings->basin[1] / 2, settings->basin[1] / 2);
    }
    return wave->wavenumber * (wave->heading_x * x + wave->heading_z * z) - wave->frequency * moment.time +
           wave->phase;
}

// Whether each wave turns as far as its frequency, then or now, would have taken it.
static bool keeps_pace(Moment then, Moment now) {
    size_t count_then = 0, count_now = 0;
    const trc_wave *a = trc_scene_waves(then.scene, &count_then), *b = trc_scene_waves(now.scene, &count_now);
    const double step = now.time - then.time;
    for (size_t left = MIN(count_then, count_now); left; left--, a++, b++) {
        double mean = (a->frequency + b->frequency) / 2, change = fabs(a->frequency - b->frequency);
        double slip = remainder(phase_by_camera(b, now) - phase_by_camera(a, then) + mean * step, 2 * G_PI);
        if (fabs(slip) > (change / 2 + PACE_TOLERANCE * mean + UNSEEN_RATE) * step)
            return false;
    }
    return true;
}

// `before` and `after` are the scenes of frames `index - 1` and `index`.
static bool check_pace(const trc_film *film, int64_t index, const trc_scene *before, const trc_scene *after,
                       trc_error *error) {
    if (!film->sweep_count || keeps_pace((Moment){before, trc_film_frame(film, index - 1).time},
                                         (Moment){after, trc_film_frame(film, index).time}))
        return true;
    g_autoptr(GString) keys = g_string_new(NULL);
    for (size_t i = 0; i < film->sweep_count; i++)
        g_string_append_printf(keys, "%s%s", i ? " with " : "", film->sweeps[i].parameter->key);
    return trc_fail(
        error, TRC_ERROR_INPUT,
        "sweeping %s would take waves by the camera off their pace, since it shifts each one's phase "
        "differently; try a narrower range or a longer film%s",
        keys->str, film->frame.time != 0 ? ", or a start nearer time 0" : "");
}

static bool check_step(const trc_film *film, int64_t index, trc_error *error) {
    g_autoptr(trc_scene) before = trc_film_scene_at(film, trc_film_frame(film, index - 1).time, error);
    g_autoptr(trc_scene) after = trc_film_scene_at(film, trc_film_frame(film, index).time, error);
    return before && after && check_pace(film, index, before, after, error);
}

static bool same_frequency(const trc_wave *a, const trc_wave *b) {
    return a->frequency == b->frequency;
}

static bool same_crests(const trc_wave *a, const trc_wave *b) {
    return a->wavenumber == b->wavenumber && a->phase == b->phase;
}

static bool every_wave_has(bool (*same)(const trc_wave *, const trc_wave *), const trc_scene *a,
                           const trc_scene *b) {
    size_t count_a = 0, count_b = 0;
    const trc_wave *waves_a = trc_scene_waves(a, &count_a), *waves_b = trc_scene_waves(b, &count_b);
    for (size_t i = 0; i < MIN(count_a, count_b); i++)
        if (!same(&waves_a[i], &waves_b[i]))
            return false;
    return true;
}

static bool check_sweep_ends(const trc_scene *scene, const trc_sweep *sweep, trc_error *error) {
    const char *key = sweep->parameter->key;
    g_autoptr(trc_scene) first = trc_scene_copy(scene);
    g_autoptr(trc_scene) last = trc_scene_copy(scene);
    if (!trc_scene_set_numbers(first, key, &sweep->from, 1, error) ||
        !trc_scene_set_numbers(last, key, &sweep->to, 1, error))
        return false;
    // A spectrum picks other waves for another seed or count, and when its swell or wind sea appears.
    bool may_cut = sweep->parameter->type == TRC_PARAMETER_INTEGER || g_str_has_suffix(key, ".hs");
    if (may_cut && !every_wave_has(same_crests, first, last))
        return trc_fail(error, TRC_ERROR_INPUT, "sweeping %s would cut to another sea on the way; %s", key,
                        g_str_has_suffix(key, ".hs") ? "keep it above 0" : "make a film for each value");
    return scene_settings(scene)->loop == 0 ||
           (!g_str_equal(key, "speed") && every_wave_has(same_frequency, first, last)) ||
           trc_fail(error, TRC_ERROR_INPUT,
                    "a loop cannot sweep %s: its waves would jump from one frequency to the next; leave "
                    "out the loop or the sweep",
                    key);
}

static bool check_sweep(const trc_film *film, size_t index, trc_error *error) {
    const trc_parameter *parameter = film->sweeps[index].parameter;
    if (parameter->count != 1 || parameter->type == TRC_PARAMETER_CHOICE ||
        g_str_equal(parameter->key, "loop"))
        return trc_fail(error, TRC_ERROR_INPUT, "%s cannot be swept; choose a single number, such as height",
                        parameter->key);
    if (g_str_equal(parameter->key, "time_offset"))
        return trc_fail(error, TRC_ERROR_INPUT,
                        "sweeping time_offset would take the waves off their pace; set or sweep speed");
    for (size_t i = 0; i < index; i++)
        if (film->sweeps[i].parameter == parameter)
            return trc_fail(error, TRC_ERROR_INPUT, "%s is swept twice; name it once", parameter->key);
    return check_sweep_ends(film->scene, &film->sweeps[index], error);
}

// One sweep may give another its effect, so they are judged half-way through.
static bool check_effects(const trc_film *film, unsigned results, trc_error *error) {
    g_autoptr(trc_scene) scene = trc_film_scene_at(film, film->frame.time + film->seconds / 2, error);
    for (size_t i = 0; scene && i < film->sweep_count; i++) {
        const trc_parameter *parameter = film->sweeps[i].parameter;
        Effect effect = scene_effect(scene, parameter);
        if (!(effect.results & results) && !g_str_equal(parameter->key, "volume"))
            return trc_fail(error, TRC_ERROR_INPUT, "sweeping %s would show nothing here; it needs %s",
                            parameter->key, effect.needs);
    }
    return scene != NULL;
}

bool trc_film_check_timeline(const trc_film *film, trc_error *error) {
    if (film->fps_numerator < 1 || film->fps_denominator < 1 || !(film->seconds > 0))
        return trc_fail(error, TRC_ERROR_INPUT, "the length and the frame rate must be above 0");
    if (!(film->frame.time >= -TRC_MAX_TIME && film->frame.time + film->seconds <= TRC_MAX_TIME))
        return trc_fail(error, TRC_ERROR_INPUT, "the start and the end must lie from -%d to %d seconds",
                        TRC_MAX_TIME, TRC_MAX_TIME);
    if (film->sweep_count > TRC_MAX_SWEEPS)
        return trc_fail(error, TRC_ERROR_INPUT, "a film can sweep %d parameters at most", TRC_MAX_SWEEPS);
    for (size_t i = 0; i < film->sweep_count; i++)
        if (!check_sweep(film, i, error))
            return false;
    const int64_t steps = film->sweep_count ? trc_film_frame_count(film) - 1 : 0;
    for (int i = 0; steps && i < QUICK_STEPS; i++)
        if (!check_step(film, 1 + (steps - 1) * i / (QUICK_STEPS - 1), error))
            return false;
    // Sound takes its film's options, which may be for a picture by any method.
    return check_effects(film, RESULT_ANY, error);
}

static bool check_frames(const trc_film *film, int64_t count, bool (*progress)(void *user, double share_done),
                         void *user, trc_error *error) {
    g_auto(PreparedFrame) prepared = {0};
    g_autoptr(trc_scene) scene = NULL;
    bool valid = true, clears_every_crest = false;
    for (int64_t i = 0; valid && !clears_every_crest && i < count; i++) {
        trc_frame frame = trc_film_frame(film, i);
        g_autoptr(trc_scene) before = scene;
        scene = trc_film_scene_at(film, frame.time, error);
        valid = scene && frame_prepare(&prepared, scene, &frame, error) &&
                (!before || check_pace(film, i, before, scene, error)) &&
                (!progress || progress(user, (double)(i + 1) / (double)count) ||
                 trc_fail(error, TRC_ERROR_CANCELLED, "the film was cancelled"));
        clears_every_crest =
            !film->sweep_count && scene_settings(film->scene)->eye[1] > prepared.sea.constants.bounds.crest;
    }
    return valid;
}

bool trc_film_check_watched(const trc_film *film, bool (*progress)(void *user, double share_done), void *user,
                            trc_error *error) {
    if (!trc_film_check_timeline(film, error))
        return false;
    int64_t count = trc_film_frame_count(film);
    if (count > TRC_MAX_FILM_FRAMES)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "the film has %" G_GINT64_FORMAT
                        " frames and the limit is %d; make it in shorter parts",
                        (gint64)count, TRC_MAX_FILM_FRAMES);
    return check_frames(film, 1, NULL, NULL, error) &&
           check_effects(film, picture_results(film->frame.method), error) &&
           check_frames(film, count, progress, user, error);
}

bool trc_film_check(const trc_film *film, trc_error *error) {
    return trc_film_check_watched(film, NULL, NULL, error);
}
