#include "render/renderer.h"

#include "common/error.h"
#include "kernels/util/canvas.h"
#include "raster/raster.h"
#include "render/baselines/raster.h"
#include "render/baselines/user_shader.h"
#include "render/frame_check.h"
#include "render/methods.h"
#include "render/path/path.h"
#include "render/scenery.h"
#include "render/view.h"

// Bounds device memory for any frame, and keeps pixel indices within an int. 8K fits.
static const size_t STRIP_PIXELS = (size_t)1 << 25;
// The most that any method keeps for a pixel in one buffer.
static const size_t MOST_PIXEL_BYTES = 64;

static void free_timer(void *timer) {
    timer_free(timer);
}

trc_device_list *trc_devices_find(const char *selector, trc_error *error) {
    return devices_find(raster_listing(), selector, error);
}

trc_renderer *trc_renderer_open(const char *device, trc_error *error) {
    Device *opened = device_open_among(raster_listing(), device, error);
    if (!opened)
        return NULL;
    trc_renderer *renderer = g_new0(trc_renderer, 1);
    renderer->device = opened;
    renderer->timers = g_ptr_array_new_with_free_func(free_timer);
    return renderer;
}

void trc_renderer_close(trc_renderer *renderer) {
    if (!renderer)
        return;
    Buffer *buffers[] = {renderer->table,         renderer->pixels,        renderer->means,
                         renderer->timed_waves,   renderer->wave_rates,    renderer->probe_points,
                         renderer->probe_results, renderer->grid.vertices, renderer->grid.bins,
                         renderer->grid.kept,     renderer->sound,         renderer->planes};
    for (size_t i = 0; i < G_N_ELEMENTS(buffers); i++)
        buffer_free(buffers[i]);
    pinned_free(renderer->heard);
    g_ptr_array_unref(renderer->timers);
    path_memory_free(renderer->path);
    sea_state_clear(&renderer->state);
    user_shader_free(renderer->shader);
    raster_close(renderer->raster);
    device_close(renderer->device);
    g_free(renderer);
}

static bool open_raster(trc_renderer *renderer, trc_error *error) {
    trc_device_info info;
    return device_find_rasterizer(renderer->device, raster_listing(), &info, error) &&
           (renderer->raster = raster_open(&info, error));
}

bool trc_renderer_use(trc_renderer *renderer, trc_method method, trc_error *error) {
    bool rasterizing = method == TRC_METHOD_RASTER;
    bool usable = rasterizing ? renderer->raster || open_raster(renderer, error)
                              : device_check_computes(renderer->device, error);
    if (usable)
        renderer->rasterizing = rasterizing;
    return usable;
}

const trc_device_info *trc_renderer_device(const trc_renderer *renderer) {
    return renderer->rasterizing ? raster_info(renderer->raster) : device_info(renderer->device);
}

bool renderer_prepare(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                      trc_error *error) {
    if (!frame_check(scene, frame, &renderer->state, error) ||
        !trc_renderer_use(renderer, frame->method, error))
        return false;
    renderer->camera = view_camera(scene_settings(scene));
    renderer->light = frame_light(scene_settings(scene), &renderer->state, frame);
    size_t size = (size_t)renderer->state.sea.rows * sizeof(Wave);
    return size == 0 || renderer->rasterizing ||
           (buffer_reserve(renderer->device, &renderer->table, size, error) &&
            buffer_write(renderer->table, 0, renderer->state.waves + SEA_WAVES, size, error));
}

Strip renderer_strip(const trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                     int high_row) {
    size_t pixels = MIN(STRIP_PIXELS, device_limits(renderer->device)->buffer_size / MOST_PIXEL_BYTES);
    int rows = (int)CLAMP(pixels / (size_t)frame->width, 1, (size_t)high_row);
    return (Strip){scene, frame, high_row - rows, high_row};
}

static size_t strip_pixels(const Strip *strip) {
    return (size_t)strip->frame->width * (size_t)(strip->high_row - strip->low_row);
}

bool renderer_queue(trc_renderer *renderer, const Strip *strip, trc_error *error) {
    if (renderer->rasterizing)
        return fail(error, TRC_ERROR_INPUT,
                    "--method raster runs no kernels, which this job needs; choose another");
    size_t pixels = strip_pixels(strip);
    return buffer_reserve(renderer->device, &renderer->pixels, pixels * sizeof(U32), error) &&
           (strip->frame->samples == 1 ||
            buffer_reserve(renderer->device, &renderer->means, pixels * sizeof(Mean), error)) &&
           method_of(strip->frame->method)->queue(renderer, strip, error);
}

Canvas strip_canvas(const Strip *strip, int sample) {
    Canvas canvas = view_canvas(scene_settings(strip->scene), strip->frame, sample);
    canvas.low_row = strip->low_row;
    canvas.high_row = strip->high_row;
    canvas.first_line_row = strip->high_row - 1;
    return canvas;
}

void specialize_for_scene(KernelSpec *spec, const trc_renderer *renderer, const trc_scene *scene) {
    G_STATIC_ASSERT(LOOK_LIT == LOOK_IS_LIT && LOOK_MIRROR == LOOK_IS_MIRROR && LOOK_OCEAN == LOOK_IS_OCEAN);
    G_STATIC_ASSERT(LOOK_MESH == LOOK_IS_MESH && LOOK_POND == LOOK_IS_POND &&
                    LOOK_DAYLIGHT == LOOK_IS_DAYLIGHT);
    KernelDefine *define = spec->defines;
    while (define->name)
        define++;
    define[0] = (KernelDefine){"WAVES", MIN(renderer->state.count, SEA_WAVES)};
    define[1] = (KernelDefine){"MORE_WAVES", renderer->state.count > SEA_WAVES};
    define[2] = (KernelDefine){"LOOK", scene_settings(scene)->look};
    if (renderer->profile)
        define[3] = (KernelDefine){"PROFILE", renderer->profile};
}

static bool render(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, uint8_t *rgba,
                   trc_error *error) {
    if (!renderer_prepare(renderer, scene, frame, error))
        return false;
    if (renderer->rasterizing)
        return raster_render(renderer, scene, frame, rgba, error);
    for (int row = frame->height; row > 0;) {
        Strip strip = renderer_strip(renderer, scene, frame, row);
        size_t size = strip_pixels(&strip) * sizeof(U32);
        renderer->onlooker.before = (double)(frame->height - row) / frame->height;
        renderer->onlooker.during = (double)(row - strip.low_row) / frame->height;
        if (!renderer_queue(renderer, &strip, error) || !buffer_read(renderer->pixels, 0, rgba, size, error))
            return false;
        rgba += size;
        row = strip.low_row;
    }
    return true;
}

bool trc_render_watched(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, uint8_t *rgba,
                        void (*progress)(void *user, double share_done), void *user, trc_error *error) {
    renderer->onlooker = (Onlooker){.tell = progress, .user = user, .interval = 1};
    bool drawn = render(renderer, scene, frame, rgba, error);
    renderer->onlooker = (Onlooker){0};
    return drawn;
}

bool trc_render(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, uint8_t *rgba,
                trc_error *error) {
    return trc_render_watched(renderer, scene, frame, rgba, NULL, NULL, error);
}
