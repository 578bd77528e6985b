#include "view/painter.h"

#include "bench/run/case.h"
#include "failure.h"
#include "measure.h"
#include "view/clock.h"

// A rasterizer can be timed only by drawing the frame again, so few moving frames are.
enum { RASTER_TIMING_INTERVAL = 8 };

struct Painter {
    GThreadPool *thread;
    void (*finished)(void *user, Painting *painting);
    void *user;
    Painting *painting; // in hand
    unsigned count;
    const trc_device_info *device;
    trc_renderer *renderer;
    trc_path *paths[SIDES];
    double timer_scales[TRC_METHOD_COUNT]; // as case_timer_scale gives them; NAN until then
};

static void painting_clear(void *data) {
    Painting *painting = data;
    trc_scene_free(painting->scene);
    g_free(painting->save_path);
    for (int i = 0; i < SIDES; i++)
        g_bytes_unref(painting->sides[i].pixels);
}

void painting_release(void *painting) {
    g_atomic_rc_box_release_full(painting, painting_clear);
}

// The drawing of one side.
typedef struct Stroke {
    Painter *painter;
    Side *side;
    trc_path **path;
    uint8_t *rgba;
} Stroke;

static bool render(void *context, trc_error *error) {
    const Stroke *stroke = context;
    const Painter *painter = stroke->painter;
    return trc_render(painter->renderer, painter->painting->scene, &stroke->side->frame, stroke->rgba, error);
}

static bool refine(void *context, trc_error *error) {
    const Stroke *stroke = context;
    return trc_path_refine(*stroke->path, stroke->side->frame.samples - trc_path_frame(*stroke->path).samples,
                           error);
}

static bool run_timed(Stroke *stroke, bool (*run)(void *, trc_error *), trc_error *error) {
    return trc_measure_job(stroke->painter->renderer, (trc_job){run, stroke}, 1,
                           &stroke->side->device_seconds, error);
}

static bool draw_path(Stroke *stroke, trc_error *error) {
    const Painter *painter = stroke->painter;
    Side *side = stroke->side;
    if (!*stroke->path)
        *stroke->path = trc_path_new(painter->renderer, painter->painting->scene, &side->frame, error);
    if (!*stroke->path)
        return false;
    int before = trc_path_frame(*stroke->path).samples;
    if (!run_timed(stroke, refine, error))
        return false;
    side->frame.samples = trc_path_frame(*stroke->path).samples;
    side->device_seconds /= side->frame.samples - before;
    return trc_path_picture(*stroke->path, stroke->rgba, error);
}

static bool draw_raster(Stroke *stroke, trc_error *error) {
    Painting *painting = stroke->painter->painting;
    Side *side = stroke->side;
    if (!render(stroke, error))
        return false;
    if (painting->moving && stroke->painter->count % RASTER_TIMING_INTERVAL)
        return true;
    gint64 started = g_get_monotonic_time();
    bool timed = trc_measure_frames(stroke->painter->renderer, painting->scene, &side->frame,
                                    &side->frame.time, 1, &side->device_seconds, error);
    painting->timing_seconds += seconds_since(started);
    return timed;
}

static bool correct_time(Painter *painter, Side *side, trc_error *error) {
    double *scale = &painter->timer_scales[side->frame.method];
    gint64 started = g_get_monotonic_time();
    BenchCase shown = {.scene = painter->painting->scene, .frame = side->frame};
    if (isnan(*scale) && !case_timer_scale(painter->renderer, &shown, scale, error))
        return false;
    painter->painting->timing_seconds += seconds_since(started);
    side->device_seconds = *scale > 0 ? side->device_seconds / *scale : 0;
    return true;
}

static bool draw_side(Painter *painter, int index, trc_error *error) {
    Side *side = &painter->painting->sides[index];
    if (side->pixels)
        return true;
    size_t size = (size_t)side->frame.width * (size_t)side->frame.height * RGBA_BYTES;
    Stroke stroke = {painter, side, &painter->paths[index], g_malloc(size)};
    side->pixels = g_bytes_new_take(stroke.rgba, size);
    trc_method method = side->frame.method;
    bool drawn = method_has(method, METHOD_TRACES_PATHS)  ? draw_path(&stroke, error)
                 : method_has(method, METHOD_HAS_OWN_API) ? draw_raster(&stroke, error)
                                                          : run_timed(&stroke, render, error);
    side->device = *trc_renderer_device(painter->renderer);
    return drawn && correct_time(painter, side, error);
}

static bool use_device(Painter *painter, const trc_device_info *device, trc_error *error) {
    if (painter->renderer && painter->device == device)
        return true;
    trc_renderer_close(painter->renderer);
    painter->device = device;
    for (int method = 0; method < TRC_METHOD_COUNT; method++)
        painter->timer_scales[method] = NAN;
    painter->renderer = trc_renderer_open(device->id, error);
    return painter->renderer != NULL;
}

static gboolean deliver(void *data) {
    Painter *painter = data;
    painter->finished(painter->user, g_steal_pointer(&painter->painting));
    return G_SOURCE_REMOVE;
}

static void paint(void *item, void *data) {
    Painting *painting = item;
    Painter *painter = data;
    painter->count++;
    for (int i = 0; i < SIDES && !painting->refines; i++)
        g_clear_pointer(&painter->paths[i], trc_path_free);
    painting->drawn = use_device(painter, painting->device, &painting->error);
    for (int i = 0; i < painting->side_count && painting->drawn; i++)
        painting->drawn = draw_side(painter, i, &painting->error);
    g_idle_add_full(G_PRIORITY_DEFAULT, deliver, painter, NULL);
}

Painter *painter_new(void (*finished)(void *user, Painting *painting), void *user) {
    Painter *painter = g_new0(Painter, 1);
    painter->finished = finished;
    painter->user = user;
    painter->thread = g_thread_pool_new(paint, painter, 1, TRUE, NULL);
    return painter;
}

void painter_paint(Painter *painter, Painting *painting) {
    painter->painting = painting;
    g_thread_pool_push(painter->thread, painting, NULL);
}
