// trochoid tune
#include "bench/report/raster_caveat.h"
#include "bench/run/state.h"
#include "bench/tune/meter.h"
#include "cli/console.h"
#include "cli/destination.h"
#include "metal_table.h"

#include <math.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(trc_shader_text, trc_shader_text_free)

static const double USUAL_ERROR = 0.007; // about that of the Metal shader's own grid

static bool read_budget(const char *text, double *seconds, trc_error *error) {
    static const struct {
        const char *name;
        double seconds; // 0 for a rate
    } UNITS[] = {{"s", 1}, {"ms", 1e-3}, {"us", 1e-6}, {"µs", 1e-6}, {"fps", 0}, {"hz", 0}};
    char *unit = NULL;
    const double number = g_ascii_strtod(text, &unit);
    for (size_t i = 0; i < G_N_ELEMENTS(UNITS) && number > 0 && isfinite(number); i++)
        if (g_ascii_strcasecmp(unit + (*unit == ' '), UNITS[i].name) == 0) {
            *seconds = UNITS[i].seconds > 0 ? number * UNITS[i].seconds : 1 / number;
            return true;
        }
    return trc_fail(error, TRC_ERROR_INPUT,
                    "--budget must be a time or rate above 0, such as 2.5ms or 120fps, not '%s'", text);
}

// A scene that lists its waves has no more than those.
static int most_waves(const trc_scene *scene) {
    g_autoptr(trc_scene) trial = trc_scene_copy(scene);
    int most = TRC_MAX_WAVES;
    while (most > 1 && !trc_scene_set_numbers(trial, "waves", &(double){most}, 1, NULL))
        most--;
    return most;
}

static bool read_goal(const Arguments *arguments, const trc_scene *scene, TuneGoal *goal, trc_error *error) {
    const char *budget = option_text(arguments, "budget");
    *goal = (TuneGoal){.budget = INFINITY,
                       .error = USUAL_ERROR,
                       .waves = (int)trc_scene_number(scene, "waves"),
                       .grid = (int)trc_scene_number(scene, "grid"),
                       .pins_waves = !budget || option_given(arguments, "waves"),
                       .pins_grid = option_given(arguments, "grid"),
                       .most_waves = most_waves(scene)};
    return (!budget || read_budget(budget, &goal->budget, error)) &&
           option_number(arguments, "error", 0, 1, &goal->error, error);
}

// Refuses, before any work, a shader that lacks a line to change. Where it cannot be drawn, the scene's own
// sea stands in for it, at its settings.
static bool adopt_shader(const trc_shader_text *shader, trc_scene *scene, trc_error *error) {
    g_autofree char *trial =
        trc_shader_text_rewrite(shader, (trc_shader_text_edit){.grid = 1, .waves = 1}, error);
    return trial && (trc_can_draw_shaders(NULL) || trc_scene_use_shader(scene, NULL, error));
}

// `hash` is that of --shader, or NULL.
static bool check_saved_shader(const Gauge *gauge, const char *hash, trc_error *error) {
    for (guint i = 0; hash && gauge->cases && i < gauge->cases->len; i++) {
        const CaseRecord *record = case_at(gauge->cases, i);
        if (record->shader_hash[0] && !g_str_equal(record->shader_hash, hash))
            return trc_fail(error, TRC_ERROR_INPUT,
                            "those results timed %s, whose text differs from --shader; bench this one",
                            record->shader);
    }
    return true;
}

// Before any of them is searched.
static bool check_methods(char **names, const TuneGoal *goal, trc_error *error) {
    bool has_grid = false;
    for (char **name = names; *name; name++) {
        trc_method method = TRC_METHOD_MARCH;
        if (!trc_method_parse(*name, &method, error))
            return false;
        if (method == TRC_METHOD_PATH)
            return trc_fail(
                error, TRC_ERROR_INPUT,
                "path draws another picture, and has no FLIP to tune by; choose march, raster or grid");
        has_grid |= method_has_grid(method);
    }
    return has_grid || !goal->pins_grid ||
           trc_fail(error, TRC_ERROR_INPUT, "--grid changes only raster and grid; add one to --method");
}

static bool search(const Arguments *arguments, Gauge *gauge, const TuneGoal *goal, Tuning *tuning,
                   trc_error *error) {
    // A shader's answer is a rasterizer's, and so is the cheapest grid.
    const bool rasterizes = gauge_offers(gauge, TRC_METHOD_RASTER);
    const bool has_grids = rasterizes || gauge_offers(gauge, TRC_METHOD_GRID);
    const char *usual = option_given(arguments, "shader")      ? (rasterizes ? "raster" : "grid")
                        : isfinite(goal->budget) || !has_grids ? "march,raster,grid"
                                                               : "raster,grid";
    g_auto(GStrv) names = option_list(arguments, "method", usual, error);
    if (!names || !check_methods(names, goal, error))
        return false;
    const TuneMeter meter = gauge_meter(gauge, goal);
    for (char **name = names; *name; name++) {
        trc_method method = TRC_METHOD_MARCH;
        trc_method_parse(*name, &method, NULL);
        if (!gauge_offers(gauge, method) && option_given(arguments, "method"))
            return trc_fail(error, TRC_ERROR_INPUT, "%s is not available for %s; choose another --method",
                            *name, gauge_device_name(gauge));
        remark(arguments,
               gauge_offers(gauge, method) ? "tuning %s" : "leaving out %s, which is not available", *name);
        if (gauge_offers(gauge, method) &&
            !tune_method(tuning, goal, &meter, method, method_has_grid(method), error))
            return false;
    }
    return tuning->rows->len > 0 ||
           trc_fail(
               error, TRC_ERROR_INPUT,
               "the results have no case with those waves and that grid; bench one, or give other --waves");
}

static Words describe(const TuneFigures *figures) {
    const TunePoint point = figures->point;
    return words("%s, %s%s: p99 %s%s", trc_method_name(point.method), words_for_waves(point.waves).text,
                 point.grid ? words(", grid %d", point.grid).text : "", words_for_seconds(figures->p99).text,
                 isnan(figures->flip) ? "" : words(", FLIP %s", words_for_flip(figures->flip).text).text);
}

// The winner whose numbers go into the Metal shader: the hardware rasterizer's, or else another with a grid.
static const TuneFigures *winner_for_metal(const Tuning *tuning) {
    const TuneFigures *best = &g_array_index(tuning->winners, TuneFigures, 0);
    for (guint i = 1; i < tuning->winners->len; i++) {
        const TuneFigures *other = &g_array_index(tuning->winners, TuneFigures, i);
        if (other->point.method == TRC_METHOD_RASTER || (other->point.grid && !best->point.grid))
            best = other;
    }
    return best;
}

static void print_text(FILE *stream, const Gauge *gauge, const TuneGoal *goal, const Tuning *tuning) {
    g_autofree char *device = one_line(gauge_device_name(gauge));
    fprintf(stream, "%s at %dx%d on %s%s\n", trc_scene_name(gauge->scene), gauge->frame.width,
            gauge->frame.height, device,
            !gauge->cases                        ? ""
            : case_at(gauge->cases, 0)->imported ? " (imported times)"
                                                 : " (saved times)");
    g_auto(Table) table = table_new("method\t>waves\t>grid\t>p99\t>FLIP\t");
    for (guint i = 0; i < tuning->rows->len; i++) {
        const TuneRow *row = &g_array_index(tuning->rows, TuneRow, i);
        const TunePoint point = row->figures.point;
        table_add(&table, trc_method_name(point.method), words("%d", point.waves).text,
                  words_for_grid(point.grid).text, words_for_seconds(row->figures.p99).text,
                  words_for_flip(row->figures.flip).text,
                  !row->fits             ? "over budget"
                  : row->is_within_error ? "fits"
                                         : "over the error",
                  NULL);
    }
    table_print(&table, stream);
    if (raster_caveat(device) && gauge_offers(gauge, TRC_METHOD_RASTER))
        fprintf(stream, "%s\n", raster_caveat(device));
    for (guint i = 0; i < tuning->winners->len; i++) {
        const TuneFigures *winner = &g_array_index(tuning->winners, TuneFigures, i);
        fprintf(stream, "%s %s%s\n", i ? "Runner-up:  " : "\nRecommended:", describe(winner).text,
                isfinite(goal->budget)
                    ? words(", %.0f %% headroom", 100 * (1 - winner->p99 / goal->budget)).text
                    : "");
    }
    if (tuning->winners->len == 0)
        return;
    const TunePoint metal = winner_for_metal(tuning)->point;
    fprintf(stream, "\nFor the Metal shader, as timed by %s:\n%sconstant int WAVES = %d;\n",
            trc_method_name(metal.method), metal.grid ? words("// @grid %d\n", metal.grid).text : "",
            metal.waves);
    if (metal.waves > 8)
        fputs("Over 8 waves it also needs a wave table, which --shader FILE -o COPY puts in.\n", stream);
}

static json_t *json_figures(const TuneFigures *figures, const TuneGoal *goal) {
    const TunePoint point = figures->point;
    return json_pack("{ss si so? so? so? so? sb}", "method", trc_method_name(point.method), "waves",
                     point.waves, "grid", point.grid ? json_integer(point.grid) : NULL, "p99_ms",
                     json_real(figures->p99 * 1e3), "flip", json_real(figures->flip), "headroom",
                     json_real((goal->budget - figures->p99) / goal->budget), "fits",
                     figures->p99 <= goal->budget && figures->flip <= goal->error);
}

// At the top is the recommendation, or if nothing fits, the nearest row.
static json_t *json_tuning(const Gauge *gauge, const TuneGoal *goal, const Tuning *tuning) {
    const TuneFigures *winners = (const TuneFigures *)tuning->winners->data;
    json_t *result = json_figures(tuning->winners->len ? winners : &tuning_nearest(tuning)->figures, goal);
    json_t *rows = json_array();
    json_t *others = json_array();
    for (guint i = 0; i < tuning->rows->len; i++)
        json_array_append_new(rows, json_figures(&g_array_index(tuning->rows, TuneRow, i).figures, goal));
    for (guint i = 1; i < tuning->winners->len; i++)
        json_array_append_new(others, json_figures(&winners[i], goal));
    json_object_update_new(result,
                           json_pack("{so si si so? so so}", "device", json_text(gauge_device_name(gauge)),
                                     "width", gauge->frame.width, "height", gauge->frame.height, "budget_ms",
                                     json_real(goal->budget * 1e3), "runners_up", others, "rows", rows));
    return result;
}

static bool write_tuned(const trc_scene *scene, const trc_shader_text *shader, const Tuning *tuning,
                        Destination *out, trc_error *error) {
    const TunePoint point =
        shader ? winner_for_metal(tuning)->point : g_array_index(tuning->winners, TuneFigures, 0).point;
    g_autoptr(trc_scene) tuned = scene_at_point(scene, point);
    const bool needs_table = shader && trc_shader_text_needs_table(shader, point.waves);
    g_autofree char *table = needs_table ? metal_table_source(tuned, error) : NULL;
    if (needs_table && !table)
        return false;
    g_autofree char *text =
        shader ? trc_shader_text_rewrite(
                     shader, (trc_shader_text_edit){.grid = point.grid, .waves = point.waves, .table = table},
                     error)
               : trc_scene_to_yaml(tuned);
    if (text)
        fputs(text, out->stream);
    return text && destination_commit(out, error);
}

static bool open_output(const Arguments *arguments, Destination *out, trc_error *error) {
    const char *path = option_text(arguments, "output");
    const char *const inputs[] = {option_text(arguments, "shader"), option_text(arguments, "from")};
    for (size_t i = 0; path && i < G_N_ELEMENTS(inputs); i++)
        if (inputs[i] && is_same_file(path, inputs[i]))
            return trc_fail(error, TRC_ERROR_INPUT, "-o %s would replace an input; name another file", path);
    if (path && (inputs[0] ? g_str_has_suffix(path, ".yaml") : g_str_has_suffix(path, ".metal")))
        return trc_fail(error, TRC_ERROR_INPUT,
                        "-o writes a shader with --shader, and a scene file without; name %s to match", path);
    return !path || destination_open_result(out, arguments, error);
}

static bool run(const Arguments *arguments, trc_error *error) {
    const char *source = operand(arguments, 0);
    const char *saved = option_text(arguments, "from");
    const char *device = option_text(arguments, "device");
    const char *shader_path = option_text(arguments, "shader");
    g_autoptr(trc_scene) scene = arguments_scene(arguments, source ? source : "ocean", error);
    g_autoptr(trc_shader_text) shader =
        scene && shader_path ? trc_shader_text_open(shader_path, error) : NULL;
    g_auto(Gauge) gauge = {.scene = scene, .frame = trc_frame_defaults(), .device = saved ? NULL : device};
    g_auto(Destination) out = {0};
    g_auto(Tuning) tuning = tuning_new();
    g_autofree char *hash = g_strdup(scene ? trc_scene_shader_hash(scene) : NULL);
    TuneGoal goal;
    if (!scene || (shader_path && !(shader && adopt_shader(shader, scene, error))) ||
        !read_goal(arguments, scene, &goal, error) || !arguments_frame(arguments, &gauge.frame, error) ||
        !trc_frame_check(scene, &gauge.frame, error) || !open_output(arguments, &out, error) ||
        !(saved ? gauge_load(&gauge, saved, device, option_given(arguments, "size"), error)
                : gauge_open(&gauge, error)) ||
        !check_saved_shader(&gauge, hash, error) || !search(arguments, &gauge, &goal, &tuning, error))
        return false;
    FILE *stream = summary_stream(option_text(arguments, "output"));
    if (option_given(arguments, "json"))
        print_json(stream, json_tuning(&gauge, &goal, &tuning));
    else
        print_text(stream, &gauge, &goal, &tuning);
    if (!check_written(stream, "standard output", error))
        return false;
    if (shader && !trc_scene_shader_name(scene))
        remark(arguments,
               "only a Mac can draw %s, so what was drawn here is the scene's sea, at its settings",
               shader_path);
    if (gauge.warning[0])
        remark(arguments, "these times may be off: %s", gauge.warning);
    if (tuning.winners->len == 0)
        return trc_fail(error, TRC_ERROR_DEVICE,
                        "nothing fits; the nearest is %s. Raise --budget or --error, or lower --size",
                        describe(&tuning_nearest(&tuning)->figures).text);
    return !out.stream || write_tuned(scene, shader, &tuning, &out, error);
}

static const Option OWN_OPTIONS[] = {
    {.name = "budget", .value = "TIME", .help = "The longest p99 frame, such as 2ms or 120fps"},
    {.name = "error", .value = "FLIP", .help = "The most error against the exact picture (default 0.007)"},
    {.name = "from", .value = "FILE", .help = "Take times from saved results"},
    {0},
};

const Command tune_command = {
    .name = "tune",
    .operands = "[SCENE]",
    .summary = "Find the most waves and the cheapest grid that fit a frame budget",
    .details = "SCENE is ocean unless given. Without --budget, it keeps the scene's waves and finds the "
               "cheapest grid.\n"
               "--waves and --grid pin those. -o writes a scene file, or with --shader a tuned copy of it.\n"
               "If nothing fits, the exit status is 1.",
    .max_operands = 1,
    .shared = OPTION_OUTPUT | OPTION_JSON | OPTIONS_SCENE | OPTION_SIZE | OPTION_SAMPLES | OPTION_DEVICE |
              OPTION_SHADER,
    .lists = OPTION_METHOD,
    .own = OWN_OPTIONS,
    .run = run,
};
