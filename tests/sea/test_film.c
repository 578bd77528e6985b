// A film's pipeline, on every device.
#define _GNU_SOURCE // NOLINT(bugprone-reserved-identifier): for RTLD_NEXT

#include "failure.h"
#include "sea/short_film.h"
#include "support/devices.h"
#include "support/near.h"

#include <dlfcn.h>
#include <errno.h>

enum { WIDTH = 97, HEIGHT = 55, FRAMES = 12 };

// What a sink was given.
typedef struct Reel {
    GBytes *frames[FRAMES];
    int taken; // atomic
    bool out_of_order;
} Reel;

static void reel_clear(Reel *reel) {
    for (int i = 0; i < FRAMES; i++)
        g_bytes_unref(reel->frames[i]);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reel, reel_clear)

static bool keep(void *data, const trc_film_picture *picture, trc_error *error G_GNUC_UNUSED) {
    Reel *reel = data;
    reel->frames[picture->index] = g_bytes_new(picture->pixels, picture->size);
    if (g_atomic_int_add(&reel->taken, 1) != picture->index)
        reel->out_of_order = true;
    return true;
}

// Two renderers share the work, as two GPUs would.
static bool draw(const char *device, const trc_film *film, trc_crew crew, trc_film_sink sink,
                 trc_error *error) {
    trc_renderer *renderers[] = {trc_renderer_open(device, NULL), trc_renderer_open(device, NULL)};
    crew.renderers = renderers;
    crew.count = G_N_ELEMENTS(renderers);
    bool drawn = trc_film_draw(film, &crew, &sink, error);
    trc_renderer_close(renderers[0]);
    trc_renderer_close(renderers[1]);
    return drawn;
}

static uint8_t *render(const char *device, const Shot *shot) {
    trc_renderer *renderer = trc_renderer_open(device, NULL);
    uint8_t *rgba = shot_render(shot, renderer);
    trc_renderer_close(renderer);
    return rgba;
}

static void a_shards_frames_are_the_renders_of_their_moments(void **state) {
    g_auto(Shot) shot = shot_new("ocean", WIDTH, HEIGHT, 20);
    trc_film film = shot_film(&shot, FRAMES / 8.0);
    film_add_sweep(&film, "heat", 0, 1);
    g_auto(Reel) reel = {0};
    trc_film_sink sink = {TRC_PIXELS_RGBA, .shard = 2, .shards = 3, .take = keep, .user = &reel};
    assert_true(draw(*state, &film, (trc_crew){0}, sink, NULL));
    assert_int_equal(reel.taken, FRAMES / 3);
    for (int i = 2; i < FRAMES; i += 3) {
        shot.frame.time = 20 + i / 8.0;
        shot_set(&shot, "heat=%.17g", i / (FRAMES - 1.0));
        g_autofree uint8_t *expected = render(*state, &shot);
        assert_memory_equal(g_bytes_get_data(reel.frames[i], NULL), expected, WIDTH * HEIGHT * 4);
    }
}

// BT.709's own formulas, from 0 to 255.
static double luma(const uint8_t *rgb) {
    return 0.2126 * rgb[0] + 0.7152 * rgb[1] + 0.0722 * rgb[2];
}

static void check_planes(const uint8_t *rgba, const uint8_t *planes) {
    enum { ACROSS = (WIDTH + 1) / 2, SQUARES = ACROSS * ((HEIGHT + 1) / 2) };
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        assert_near(16 + luma(rgba + 4 * i) * 219 / 255 - planes[i], 0, 0.51);
    for (int i = 0; i < SQUARES; i++) {
        double blue = 0, red = 0;
        for (int corner = 0; corner < 4; corner++) {
            int x = MIN(i % ACROSS * 2 + corner % 2, WIDTH - 1),
                y = MIN(i / ACROSS * 2 + corner / 2, HEIGHT - 1);
            const uint8_t *rgb = rgba + 4 * (y * WIDTH + x);
            blue += (rgb[2] - luma(rgb)) / 1.8556 / 4;
            red += (rgb[0] - luma(rgb)) / 1.5748 / 4;
        }
        assert_near(128 + blue * 224 / 255 - planes[WIDTH * HEIGHT + i], 0, 0.51);
        assert_near(128 + red * 224 / 255 - planes[WIDTH * HEIGHT + SQUARES + i], 0, 0.51);
    }
}

static void check_video(const char *device, trc_method method) {
    g_auto(Shot) shot = shot_new("ocean", WIDTH, HEIGHT, 3);
    shot.frame.method = method;
    shot_set(&shot, "grid=24");
    trc_film film = shot_film(&shot, FRAMES / 8.0);
    g_auto(Reel) reel = {0};
    trc_film_sink sink = {TRC_PIXELS_YUV420, .in_order = true, .shards = 1, .take = keep, .user = &reel};
    assert_true(draw(device, &film, (trc_crew){0}, sink, NULL));
    assert_int_equal(reel.taken, FRAMES);
    assert_false(reel.out_of_order);
    shot.frame.time += 7 / 8.0;
    g_autofree uint8_t *rgba = render(device, &shot);
    check_planes(rgba, g_bytes_get_data(reel.frames[7], NULL));
}

static void video_frames_come_in_order_as_bt709(void **state) {
    check_video(*state, TRC_METHOD_MARCH);
}

static void the_rasterizers_frames_become_video_too(void **state) {
    trc_device_list *list = trc_devices_find(*state, NULL);
    bool can_run = trc_device_can_run(list->devices, TRC_METHOD_RASTER);
    trc_devices_free(list);
    if (!can_run)
        skip();
    check_video(*state, TRC_METHOD_RASTER);
}

static bool refuse_fourth(void *user G_GNUC_UNUSED, const trc_film_picture *picture, trc_error *error) {
    *error = (trc_error){.status = TRC_ERROR_IO};
    return picture->index != 3;
}

static bool cancel(void *user G_GNUC_UNUSED, double share_done G_GNUC_UNUSED) {
    return false;
}

static void a_failing_sink_or_a_cancel_stops_the_film(void **state) {
    g_auto(Shot) shot = shot_new("ocean", WIDTH, HEIGHT, 0);
    trc_film film = shot_film(&shot, FRAMES / 8.0);
    film.seconds = 1e6;
    trc_film_sink sink = {TRC_PIXELS_RGBA, .shards = 1, .take = refuse_fourth};
    trc_error error = {0};
    assert_false(draw(*state, &film, (trc_crew){0}, sink, &error));
    assert_int_equal(error.status, TRC_ERROR_IO);
    sink.shards = 2; // which leaves out the fourth
    assert_false(draw(*state, &film, (trc_crew){.progress = cancel}, sink, &error));
    assert_int_equal(error.status, TRC_ERROR_CANCELLED);
}

static const char *refused_thread;

// It stands in front of GLib's, as a cap on memory would.
GThread *g_thread_try_new(const char *name, GThreadFunc func, void *data, GError **error) {
    if (g_strcmp0(name, refused_thread) != 0 || !name)
        return ((__typeof__(g_thread_try_new) *)dlsym(RTLD_NEXT, "g_thread_try_new"))(name, func, data,
                                                                                      error);
    g_set_error_literal(error, G_THREAD_ERROR, G_THREAD_ERROR_AGAIN, g_strerror(EAGAIN));
    return NULL;
}

static void a_thread_that_cannot_start_is_an_error(void **state) {
    static const char *const NAMES[] = {"draw", "take"};
    g_auto(Shot) shot = shot_new("ocean", WIDTH, HEIGHT, 0);
    const trc_film film = shot_film(&shot, FRAMES / 8.0);
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
        trc_error error = {0};
        refused_thread = NAMES[i];
        const bool drawn =
            draw(*state, &film, (trc_crew){0}, (trc_film_sink){.shards = 1, .take = refuse_fourth}, &error);
        refused_thread = NULL;
        assert_false(drawn);
        assert_int_equal(error.status, TRC_ERROR_MEMORY);
    }
}

static bool cancel_once_begun(void *user G_GNUC_UNUSED, double share_done) {
    return share_done == 0;
}

static bool refuse_a_frame(void *user G_GNUC_UNUSED, const trc_film_picture *picture G_GNUC_UNUSED,
                           trc_error *error) {
    return trc_fail(error, TRC_ERROR_IO, "a frame was drawn");
}

// Each of these frames would take many minutes.
static void a_cancel_stops_a_frame_half_way(void **state) {
    g_auto(Shot) shot = shot_new("ocean", 1280, 720, 0);
    shot.frame.samples = TRC_MAX_SAMPLES;
    const trc_film film = shot_film(&shot, 1);
    for (trc_pixel_format format = TRC_PIXELS_RGBA; format <= TRC_PIXELS_YUV420; format++) {
        const trc_film_sink sink = {format, .shards = 1, .take = refuse_a_frame};
        trc_error error = {0};
        assert_false(draw(*state, &film, (trc_crew){.progress = cancel_once_begun}, sink, &error));
        assert_int_equal(error.status, TRC_ERROR_CANCELLED);
    }
}

// The first frames are above the water.
static void the_calls_that_draw_check_every_frame_first(void **state) {
    g_auto(Shot) shot = shot_new("ocean", 16, 16, 0);
    shot_set(&shot, "camera.eye=0,0.55,-2");
    trc_film film = shot_film(&shot, FRAMES / 8.0);
    film.seconds = 600;
    trc_error error = {0};
    assert_false(
        draw(*state, &film, (trc_crew){0}, (trc_film_sink){.shards = 1, .take = refuse_a_frame}, &error));
    assert_non_null(strstr(error.message, "under the waves"));
    trc_renderer *renderer = trc_renderer_open(*state, NULL);
    const trc_crew crew = {.renderers = &renderer, .count = 1};
    g_autofree char *path = g_build_filename(g_get_tmp_dir(), "trochoid-never-committed", NULL);
    for (int mp4 = 0; mp4 < 2; mp4++) {
        trc_output *output = trc_output_open(path, NULL);
        error = (trc_error){0};
        assert_false((mp4 ? trc_film_write_mp4 : trc_film_write_y4m)(&film, &crew, output, &error));
        assert_non_null(strstr(error.message, "under the waves"));
        assert_int_equal(fseek(trc_output_stream(output), 0, SEEK_END), 0);
        assert_int_equal(ftell(trc_output_stream(output)), 0);
        trc_output_abort(output);
    }
    trc_renderer_close(renderer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shards_frames_are_the_renders_of_their_moments),
        cmocka_unit_test(video_frames_come_in_order_as_bt709),
        cmocka_unit_test(the_rasterizers_frames_become_video_too),
        cmocka_unit_test(a_failing_sink_or_a_cancel_stops_the_film),
        cmocka_unit_test(a_thread_that_cannot_start_is_an_error),
        cmocka_unit_test(a_cancel_stops_a_frame_half_way),
        cmocka_unit_test(the_calls_that_draw_check_every_frame_first),
    };
    return run_on_each_device(tests, G_N_ELEMENTS(tests));
}
