#include "cli/film/options.h"

#include "shader_scene.h"

#include <math.h>

enum { MAX_FPS = 100000, FPS_PARTS = 1000 };
static const double LEAST_SECONDS = 1e-6, ROUNDING = 1e-6; // the second in parts of a frame a second

// What `--sweep default` moves, unless the scene's shader has @sweeps: the original shader's choice.
static const char DEFAULT_SWEEPS[] = "height,foam,heat";

static void reduce(int *numerator, int *denominator) {
    int divisor = *numerator;
    for (int rest = *denominator; rest;) {
        int next = divisor % rest;
        divisor = rest;
        rest = next;
    }
    *numerator /= divisor;
    *denominator /= divisor;
}

static bool read_decimal_fps(const char *text, trc_film *film) {
    double fps = 0;
    if (!parse_number("fps", text, 1.0 / FPS_PARTS, MAX_FPS, &fps, NULL))
        return false;
    film->fps_numerator = (int)lround(fps * FPS_PARTS);
    film->fps_denominator = FPS_PARTS;
    return fabs(fps * FPS_PARTS - film->fps_numerator) < ROUNDING;
}

static bool parse_fps(const char *text, trc_film *film, trc_error *error) {
    g_auto(GStrv) parts = g_strsplit(text, "/", 2);
    bool valid = g_strv_length(parts) < 2
                     ? read_decimal_fps(text, film)
                     : parse_integer("fps", parts[0], 1, 10 * MAX_FPS, &film->fps_numerator, NULL) &&
                           parse_integer("fps", parts[1], 1, MAX_FPS, &film->fps_denominator, NULL);
    if (!valid)
        return trc_fail(
            error, TRC_ERROR_INPUT,
            "--fps must be from 0.001 to %d with at most three decimals, such as 24 or 29.97, or a "
            "ratio such as 30000/1001, not '%s'",
            MAX_FPS, text);
    reduce(&film->fps_numerator, &film->fps_denominator);
    return true;
}

static bool parse_range(const char *text, trc_sweep *sweep, trc_error *error) {
    g_auto(GStrv) ends = g_strsplit(text, ":", -1);
    double least = sweep->parameter->minimum, most = sweep->parameter->maximum;
    if (g_strv_length(ends) != 2)
        return trc_fail(error, TRC_ERROR_INPUT, "--sweep takes KEY or KEY=FROM:TO, such as height=0.5:1.5");
    return parse_number("sweep", ends[0], least, most, &sweep->from, error) &&
           parse_number("sweep", ends[1], least, most, &sweep->to, error);
}

static bool add_sweep(const Arguments *arguments, const char *text, trc_film *film, trc_error *error) {
    const char *range = strchr(text, '=');
    g_autofree char *key = g_strndup(text, strcspn(text, "="));
    const trc_parameter *parameter = trc_scene_parameter_find(film->scene, g_strstrip(key), error);
    if (!parameter)
        return false;
    if (option_names_key(arguments, "set", parameter) || option_text(arguments, parameter->key))
        return trc_fail(error, TRC_ERROR_INPUT,
                        "%s is both set and swept; for a range give --sweep %s=FROM:TO", parameter->key,
                        parameter->key);
    if (film->sweep_count == TRC_MAX_SWEEPS)
        return trc_fail(error, TRC_ERROR_INPUT, "--sweep takes %d parameters at most", TRC_MAX_SWEEPS);
    trc_sweep *sweep = &film->sweeps[film->sweep_count++];
    *sweep = (trc_sweep){parameter, parameter->minimum, parameter->maximum};
    return !range || parse_range(range + 1, sweep, error);
}

static bool add_sweeps(const Arguments *arguments, trc_film *film, trc_error *error) {
    const char *own = scene_shader_defaults(film->scene).sweeps, *usual = own ? own : DEFAULT_SWEEPS;
    for (const char *const *given = option_repeats(arguments, "sweep"); *given; given++) {
        g_auto(GStrv) items = g_strsplit(g_str_equal(*given, "default") ? usual : *given, ",", -1);
        if (!items[0])
            return trc_fail(error, TRC_ERROR_INPUT, "--sweep needs a key, such as height");
        for (char **item = items; *item; item++)
            if (!add_sweep(arguments, *item, film, error))
                return false;
    }
    return true;
}

static bool make_loop(const Arguments *arguments, trc_scene *scene, double seconds, trc_error *error) {
    if (option_names_key(arguments, "set", trc_parameter_find("loop", NULL)))
        return trc_fail(error, TRC_ERROR_INPUT,
                        "--loop and --set loop= set the same thing; give one of them");
    return trc_scene_set_numbers(scene, "loop", &seconds, 1, error);
}

bool arguments_film(const Arguments *arguments, trc_scene *scene, bool whole_frames, trc_film *film,
                    trc_error *error) {
    *film = trc_film_defaults(scene);
    take_shader_frame(scene, &film->frame);
    film->frame.time = 0;
    const char *fps = option_text(arguments, "fps");
    if (!arguments_frame(arguments, &film->frame, error) ||
        !option_number(arguments, "start", -TRC_MAX_TIME, TRC_MAX_TIME, &film->frame.time, error) ||
        !option_number(arguments, "seconds", LEAST_SECONDS, 2.0 * TRC_MAX_TIME, &film->seconds, error) ||
        (fps && !parse_fps(fps, film, error)) || !add_sweeps(arguments, film, error))
        return false;
    if (whole_frames)
        film->seconds = (double)trc_film_frame_count(film) * film->fps_denominator / film->fps_numerator;
    return (!option_given(arguments, "loop") || make_loop(arguments, scene, film->seconds, error)) &&
           trc_film_check_timeline(film, error);
}
