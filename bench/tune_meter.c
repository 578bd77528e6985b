#include "tune_meter.h"

#include "bench_state.h"
#include "failure.h"

#include <math.h>
#include <string.h>

enum { MOMENTS = 3 }; // at which FLIP is measured
static const Effort GLANCE = {.min_seconds = 0.02, .max_seconds = 0.1, .min_frames = 200, .noise = 0.02};

void gauge_clear(Gauge *gauge) {
    bench_close(gauge->bench);
    g_clear_pointer(&gauge->cases, g_ptr_array_unref);
    g_clear_pointer(&gauge->points, g_array_unref);
    g_clear_pointer(&gauge->shelf, shelf_free);
}

bool gauge_open(Gauge *gauge, trc_error *error) {
    gauge->bench = gauge->bench ? gauge->bench : bench_open(gauge->device, error);
    return gauge->bench != NULL;
}

trc_scene *scene_at_point(const trc_scene *scene, TunePoint point) {
    trc_scene *copy = scene_with(scene, "waves", point.waves);
    if (point.grid)
        trc_scene_set_numbers(copy, "grid", &(double){point.grid}, 1, NULL);
    return copy;
}

static const Sheet *choose_sheet(const Shelf *shelf, const char *path, const char *device, trc_error *error) {
    g_autofree char *wanted = g_ascii_strdown(device ? device : "", -1);
    g_autoptr(GString) titles = g_string_new(NULL);
    const Sheet *found = NULL;
    int matches = 0;
    for (guint i = 0; i < shelf->sheets->len; i++) {
        const Sheet *sheet = shelf->sheets->pdata[i];
        const CaseRecord *first = case_at(sheet->cases, 0);
        g_autofree char *title = g_ascii_strdown(sheet->title, -1);
        if (g_str_equal(title, wanted))
            return sheet;
        g_string_append_printf(titles, "%s'%s'", i ? ", " : "", sheet->title);
        if (strstr(title, wanted) || g_str_equal(first->device_id, wanted) ||
            (g_str_equal(wanted, "cpu") && !first->is_gpu)) {
            found = sheet;
            matches++;
        }
    }
    if (matches != 1)
        trc_fail(error, TRC_ERROR_INPUT, "%s holds %s; name one with --device", path, titles->str);
    return matches == 1 ? found : NULL;
}

bool gauge_load(Gauge *gauge, const char *path, const char *device, bool has_size, trc_error *error) {
    gauge->shelf = shelf_read((const char *[]){path, NULL}, NULL, error);
    const Sheet *sheet = gauge->shelf ? choose_sheet(gauge->shelf, path, device, error) : NULL;
    if (!sheet)
        return false;
    gauge->cases = g_ptr_array_new();
    gauge->points = g_array_new(FALSE, FALSE, sizeof(TunePoint));
    g_autoptr(GPtrArray) settings = cases_grouped(sheet->cases, BY_METHOD | BY_GRID | BY_WAVES);
    g_autoptr(GString) held = g_string_new(NULL);
    g_autofree char *hash = scene_hash(gauge->scene);
    // A version that adds a parameter changes every hash, so other versions' scenes go by name.
    const bool by_name = !g_str_equal(sheet->run->version, trc_version());
    for (guint i = 0; i < settings->len && gauge->cases->len == 0; i++) {
        const GPtrArray *group = settings->pdata[i];
        const CaseRecord *first = case_at(group, 0);
        g_string_append_printf(held, "%s%s %dx%d", i ? ", " : "", first->scene, first->width, first->height);
        if (!has_size && settings->len == 1) {
            gauge->frame.width = first->width;
            gauge->frame.height = first->height;
        }
        if (!(by_name ? g_str_equal(first->scene, trc_scene_name(gauge->scene))
                      : g_str_equal(first->scene_hash, hash)) ||
            first->width != gauge->frame.width || first->height != gauge->frame.height ||
            first->samples != gauge->frame.samples)
            continue;
        for (guint c = 0; c < group->len; c++) {
            TunePoint point = {.waves = case_at(group, c)->waves, .grid = case_at(group, c)->grid};
            if (!trc_method_parse(case_at(group, c)->method, &point.method, error))
                return false;
            g_ptr_array_add(gauge->cases, group->pdata[c]);
            g_array_append_val(gauge->points, point);
        }
    }
    return gauge->cases->len > 0 ||
           trc_fail(error, TRC_ERROR_INPUT,
                    "%s has no frames of %s at %dx%d with these parameters and samples; bench them, or "
                    "choose from: %s",
                    path, trc_scene_name(gauge->scene), gauge->frame.width, gauge->frame.height, held->str);
}

bool gauge_offers(const Gauge *gauge, trc_method method) {
    return gauge->cases ? case_by_method(gauge->cases, trc_method_name(method)) != NULL
                        : trc_renderer_use(bench_renderer(gauge->bench), method, NULL);
}

const char *gauge_device_name(const Gauge *gauge) {
    return gauge->cases ? case_at(gauge->cases, 0)->device
                        : trc_renderer_device(bench_renderer(gauge->bench))->name;
}

static const CaseRecord *saved_case(const Gauge *gauge, TunePoint point) {
    for (guint i = 0; gauge->points && i < gauge->points->len; i++) {
        const TunePoint saved = g_array_index(gauge->points, TunePoint, i);
        if (saved.method == point.method && saved.waves == point.waves && saved.grid == point.grid)
            return case_at(gauge->cases, i);
    }
    return NULL;
}

// Times the point with that effort, or with none, checks its picture.
static bool measure(Gauge *gauge, TunePoint point, const Effort *effort, CaseRecord *record,
                    trc_error *error) {
    trc_scene *scene = scene_at_point(gauge->scene, point);
    BenchCase bench_case = {.scene = scene, .frame = gauge->frame};
    bench_case.frame.method = point.method;
    *record = case_describe(trc_renderer_device(bench_renderer(gauge->bench)), &bench_case);
    const bool measured = effort ? case_time(gauge->bench, &bench_case, *effort, record, error)
                                 : case_check(gauge->bench, &bench_case, MOMENTS, record, error);
    trc_scene_free(scene);
    return measured;
}

static bool p99_of(void *context, TunePoint point, bool carefully, double *seconds, trc_error *error) {
    const CaseRecord *saved = saved_case(context, point);
    const Effort effort = carefully ? effort_defaults() : GLANCE;
    CaseRecord record;
    if (!saved && !measure(context, point, &effort, &record, error)) {
        *seconds = INFINITY;
        return error->status == TRC_ERROR_MEMORY;
    }
    *seconds = (saved ? saved : &record)->seconds.p99;
    return true;
}

static bool flip_of(void *context, TunePoint point, double *flip, trc_error *error) {
    const CaseRecord *saved = saved_case(context, point);
    if (saved && !isnan(saved->flip)) {
        *flip = saved->flip;
        return true;
    }
    // An imported time has no picture. The grid's error is the same on any rasterizer, so draw it here.
    if (saved && point.grid)
        point.method = trc_scene_shader_name(((Gauge *)context)->scene) ? TRC_METHOD_RASTER : TRC_METHOD_GRID;
    CaseRecord record;
    if (!gauge_open(context, error) || !measure(context, point, NULL, &record, error))
        return false;
    *flip = record.flip;
    return true;
}

TuneMeter gauge_meter(Gauge *gauge) {
    return (TuneMeter){p99_of, flip_of, gauge, gauge->points};
}
