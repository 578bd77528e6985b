// `raster` on every rasterizer. Each test runs under Vulkan's validation layer, and fails on any message.
#include "cleanups.h"
#include "device/backend.h"
#include "raster/backend.h"
#include "support/devices.h"
#include "support/metal.h"
#include "support/near.h"
#include "support/picture.h"
#include "support/raster.h"

#include "measure.h"
#include "shader_scene.h"

#ifdef TROCHOID_VULKAN
#include "raster/vulkan/context.h"

#include <glib/gstdio.h>
#include <sndfile.h>

// The layer starts this file afresh with each Vulkan instance.
static char *log_path;
static const char *device_id;

static char *validation_messages(void) {
    char *text = NULL;
    if (!g_file_get_contents(log_path, &text, NULL, NULL))
        fail_msg("the validation layer did not run; install vulkan-validationlayers");
    return text;
}

static void expect_no_message(void) {
    g_autofree char *messages = validation_messages();
    assert_string_equal(messages, "");
}

static int open_renderer(void **state) {
    trc_error error;
    *state = trc_renderer_open(device_id, &error);
    expect_no_message(); // from listing the devices
    if (!*state || !trc_renderer_use(*state, TRC_METHOD_RASTER, &error))
        fail_msg("%s", error.message);
    return 0;
}

static int close_renderer(void **state) {
    if (*state) {
        trc_renderer_close(*state);
        expect_no_message();
    }
    return 0;
}

static void validation_notices_a_wrong_call(void **state) {
    trc_renderer *renderer = g_steal_pointer(state);
    VulkanContext *context = raster_of(renderer)->context;
    VkFenceCreateInfo wrong = {.sType = VK_STRUCTURE_TYPE_SEMAPHORE_CREATE_INFO};
    VkFence fence = VK_NULL_HANDLE;
    context->vk.CreateFence(context->device, &wrong, NULL, &fence);
    context->vk.DestroyFence(context->device, fence, NULL);
    trc_renderer_close(renderer);
    g_autofree char *messages = validation_messages();
    assert_non_null(strstr(messages, "VUID-VkFenceCreateInfo-sType"));
}

static Shot raster_shot(int width, int height, const char *settings) {
    Shot shot = shot_new("ocean", width, height, 47);
    shot_set(&shot, "%s", settings);
    shot.frame.method = TRC_METHOD_RASTER;
    return shot;
}

static Agreement judge(const Shot *shot, trc_renderer *renderer, const uint8_t *expected) {
    g_autofree uint8_t *actual = shot_render(shot, renderer);
    Agreement agreement = pictures_compare(expected, actual, shot_pixels(shot));
    shot_report(shot, renderer, &agreement);
    return agreement;
}

static uint8_t *marched(const Shot *shot, trc_renderer *renderer, int samples) {
    Shot same = *shot;
    same.frame.method = TRC_METHOD_MARCH;
    same.frame.samples = samples;
    if (!trc_renderer_use(renderer, TRC_METHOD_MARCH, NULL))
        skip();
    return shot_render(&same, renderer);
}

// One glint of the portrait frame lies exactly on an edge, where a driver may choose either triangle.
enum { TIED_COLUMN = 136, TIED_ROW = 258 };

// By our own stages, or given a `shader`, by that stage of it.
static void expect_reference(trc_renderer *renderer, size_t index, const char *shader, int stage) {
    g_auto(Shot) shot = reference_shot(index);
    trc_error error;
    if (shader && !scene_use_stage(shot.scene, shader, stage, &error))
        fail_msg("%s", error.message);
    shot.frame.method = TRC_METHOD_RASTER;
    g_autofree uint8_t *expected = reference_grid_picture(index), *actual = shot_render(&shot, renderer);
    size_t tied = TIED_ROW * (size_t)shot.frame.width + TIED_COLUMN;
    Agreement agreement = {0};
    for (size_t pixel = 0; pixel < shot_pixels(&shot); pixel++)
        if (shot.frame.height < shot.frame.width || pixel != tied)
            agreement_add(&agreement, pixel, &expected[4 * pixel], &actual[4 * pixel]);
    shot_report(&shot, renderer, &agreement);
    assert_true(agreement_is_exact(&agreement, true));
}

static void draws_the_reference_frames(void **state) {
    for (size_t i = 0; i < REFERENCE_FRAMES; i++)
        expect_reference(*state, i, NULL, 0);
    assert_string_equal(trc_renderer_device(*state)->id, device_id);
}

static double flip_between(const Shot *shot, trc_renderer *renderer, const uint8_t *expected,
                           const uint8_t *actual) {
    trc_reference *reference =
        trc_reference_new(renderer, expected, shot->frame.width, shot->frame.height, NULL);
    trc_difference difference = {0};
    assert_true(reference && trc_reference_compare(reference, actual, &difference, NULL, NULL));
    trc_reference_free(reference);
    return difference.flip;
}

// Each doubling of the grid must lower FLIP; on a fine grid one flipped pixel would decide PSNR. Returns the
// finest grid's score.
static Agreement refine(trc_renderer *renderer, const char *settings, int first, int last) {
    g_auto(Shot) shot = raster_shot(480, 270, settings);
    g_autofree uint8_t *expected = marched(&shot, renderer, 1);
    Agreement finest = {0};
    double least = 1;
    for (int grid = first; grid <= last; grid *= 2) {
        shot_set(&shot, "grid=%d", grid);
        g_autofree uint8_t *actual = shot_render(&shot, renderer);
        double flip = flip_between(&shot, renderer, expected, actual);
        finest = pictures_compare(expected, actual, shot_pixels(&shot));
        print_message("FLIP %.5f, ", flip);
        shot_report(&shot, renderer, &finest);
        assert_true(flip < least);
        least = flip;
    }
    return finest;
}

// On a calmer sea, grids past 1536 are nearer to the true surface than `march` is.
static void the_sheet_converges_on_march(void **state) {
    Agreement finest = refine(*state, "height=2 choppy=1 wind=-0.6 foam=1", 48, 3072);
    assert_true(agreement_is_exact(&finest, false));
}

static void the_open_sea_converges_on_march(void **state) {
    Agreement finest = refine(*state, "extent=open camera.eye=3,4,1 camera.aim=-5,1,-9", 125, 1000);
    assert_true(agreement_psnr(&finest) > 40);
}

// Tables of 3 and of 132 waves: the first is read from constant memory, and the second does not fit there.
static void draws_more_than_eight_waves(void **state) {
    Agreement few = refine(*state, "waves=11", 192, 384), many = refine(*state, "waves=140", 192, 384);
    assert_true(agreement_psnr(&few) > 40 && agreement_psnr(&many) > 40);
}

static void draws_the_pond(void **state) {
    g_auto(Shot) shot = shot_new("pond", 160, 90, 47);
    shot_set(&shot, "grid=512");
    shot.frame.method = TRC_METHOD_RASTER;
    g_autofree uint8_t *expected = marched(&shot, *state, 1);
    Agreement agreement = judge(&shot, *state, expected);
    assert_true(agreement_psnr(&agreement) > 50);
}

// A patch of it, so that a grid which a CPU can draw is fine enough.
static void draws_the_spectral_sea(void **state) {
    g_auto(Shot) shot = shot_new("open-sea", 96, 96, 47);
    shot_set(&shot,
             "extent=basin basin=30,30 grid=500 spectrum.hs=5 foam=1 camera.eye=0,40,0 camera.aim=0,0,0 "
             "camera.zoom=3 sun.elevation=15");
    shot.frame.method = TRC_METHOD_RASTER;
    g_autofree uint8_t *expected = marched(&shot, *state, 1);
    Agreement agreement = judge(&shot, *state, expected);
    assert_true(agreement_psnr(&agreement) > 42);
}

static void the_coarsest_grids_draw_flat_water(void **state) {
    g_auto(Shot) shot = raster_shot(160, 90, "height=0 grid=64");
    g_autofree uint8_t *expected = shot_render(&shot, *state);
    const int grids[] = {1, 2, 7, 33, 101};
    for (size_t i = 0; i < G_N_ELEMENTS(grids); i++) {
        shot_set(&shot, "grid=%d", grids[i]);
        Agreement agreement = judge(&shot, *state, expected);
        assert_true(agreement_is_exact(&agreement, true));
    }
}

static void multisampling_nears_the_supersampled_frame(void **state) {
    g_auto(Shot) shot = raster_shot(160, 90, "grid=384");
    g_autofree uint8_t *expected = marched(&shot, *state, 64);
    Agreement single = judge(&shot, *state, expected);
    shot.frame.samples = 4; // every device has that count
    Agreement multiple = judge(&shot, *state, expected);
    assert_true(agreement_psnr(&multiple) > agreement_psnr(&single) + 3);
}

static void a_missing_sample_count_is_refused(void **state) {
    g_auto(Shot) shot = raster_shot(1, 1, "grid=4");
    const int counts[] = {3, 5, 128};
    for (size_t i = 0; i < G_N_ELEMENTS(counts); i++) {
        shot.frame.samples = counts[i];
        uint8_t pixel[4];
        trc_error error;
        assert_false(trc_render(*state, shot.scene, &shot.frame, pixel, &error));
        assert_int_equal(error.status, TRC_ERROR_INPUT);
        assert_true(g_pattern_match_simple("*one of 1,* 4,*", error.message));
    }
}

static void tiles_and_passes_leave_no_seam(void **state) {
    Raster *raster = raster_of(*state);
    const Raster usual = *raster;
    g_auto(Shot) shot = raster_shot(301, 203, "grid=96");
    for (shot.frame.samples = 1; shot.frame.samples <= 4; shot.frame.samples *= 4) {
        g_autofree uint8_t *whole = shot_render(&shot, *state);
        raster->pass_work = 1; // a patch a pass
        g_autofree uint8_t *in_passes = shot_render(&shot, *state);
        assert_memory_equal(whole, in_passes, 4 * shot_pixels(&shot));
        raster->limits.side = 128;
        Agreement agreement = judge(&shot, *state, whole);
        // Clipping splits the triangles at a tile's edge, which moves their centroids among several samples.
        assert_true(shot.frame.samples > 1 ? agreement_psnr_without_off(&agreement) > 55 &&
                                                 agreement_share_off(&agreement) < 0.002
                                           : agreement_is_exact(&agreement, false));
        *raster = usual;
    }
}

// With 0 units, the GPU has no compute runtime to measure it by.
static double pass_work_of_a_gpu(double units) {
    g_autoptr(trc_renderer) renderer = trc_renderer_open(device_id, NULL);
    Device *device = renderer->device;
    const Device usual = *device;
    device->info.is_gpu = true;
    device->units = units;
    device->backend = units > 0 ? usual.backend : NULL;
    assert_true(trc_renderer_use(renderer, TRC_METHOD_RASTER, NULL));
    *device = usual;
    return raster_of(renderer)->pass_work;
}

static void a_slow_gpu_gets_short_passes(void **state) {
    if (!((trc_renderer *)*state)->device->backend)
        skip();
    const double fast = pass_work_of_a_gpu(132), slow = pass_work_of_a_gpu(1.5);
    assert_true(pass_work_of_a_gpu(10) == fast);
    assert_true(slow < fast / 4);
    assert_near(pass_work_of_a_gpu(6) / slow, 4, 1e-9);
    assert_true(pass_work_of_a_gpu(0) <= fast / 4);
}

static void check_culling(trc_renderer *renderer, const Shot *shot) {
    raster_of(renderer)->culls = false;
    g_autofree uint8_t *all = shot_render(shot, renderer);
    raster_of(renderer)->culls = true;
    g_autofree uint8_t *culled = shot_render(shot, renderer);
    if (memcmp(all, culled, 4 * shot_pixels(shot)) != 0)
        fail_msg("culling changes %s", shot->words->str);
}

static void culling_changes_no_pixel(void **state) {
    g_autoptr(GRand) dice = g_rand_new_with_seed(1);
    for (int i = 0; i < 60; i++) {
        g_auto(Shot) shot = raster_shot(96, 64, i % 3 ? "extent=open" : "extent=sheet");
        int aim[3];
        for (size_t axis = 0; axis < 3; axis++)
            aim[axis] = g_rand_int_range(dice, axis == 1 ? -9 : -12, axis == 1 ? 4 : 12);
        shot_set(&shot, "height=2 choppy=1 camera.eye=0,%d,0 camera.aim=%d,%d,%d camera.zoom=%d grid=%d",
                 4 + i % 5 * 3, aim[0], aim[1], aim[2], 1 + i % 4 * 3, 5 + 3 * i);
        check_culling(*state, &shot);
    }
}

// A wider frame only adds columns at the sides.
static void the_widest_frame_holds_the_narrow_one(void **state) {
    enum { NARROW = 128, HEIGHT = 64 };
    g_auto(Shot) wide = raster_shot(TRC_MAX_SIDE, HEIGHT, "grid=96");
    g_auto(Shot) narrow = raster_shot(NARROW, HEIGHT, "grid=96");
    g_autofree uint8_t *all = shot_render(&wide, *state);
    uint8_t middle[HEIGHT][4 * NARROW];
    for (size_t row = 0; row < HEIGHT; row++)
        memcpy(middle[row], all + 4 * (row * TRC_MAX_SIDE + (TRC_MAX_SIDE - NARROW) / 2), sizeof middle[row]);
    Agreement agreement = judge(&narrow, *state, middle[0]);
    assert_true(agreement_is_exact(&agreement, false));
}

// Frames do not overlap, so their times cannot add up to more than the call took.
static void every_frame_in_flight_gets_its_own_time(void **state) {
    enum { FRAMES = 3 * SLOTS };
    g_auto(Shot) shot = raster_shot(320, 180, "grid=96 waves=12");
    g_autofree uint8_t *before = shot_render(&shot, *state);
    double times[FRAMES], seconds[FRAMES], total = 0;
    for (size_t i = 0; i < FRAMES; i++) {
        times[i] = (double)i;
        seconds[i] = 1e9;
    }
    g_autoptr(GTimer) wall = g_timer_new();
    assert_true(trc_measure_frames(*state, shot.scene, &shot.frame, times, FRAMES, seconds, NULL));
    for (size_t i = 0; i < FRAMES; i++) {
        assert_true(seconds[i] > 0);
        total += seconds[i];
    }
    print_message("%.3f ms by the device, in %.3f ms\n", 1e3 * total, 1e3 * g_timer_elapsed(wall, NULL));
    assert_true(total <= g_timer_elapsed(wall, NULL));
    g_autofree uint8_t *after = shot_render(&shot, *state);
    assert_memory_equal(before, after, 4 * shot_pixels(&shot));
}

static VkResult wrapping_ticks(VkDevice device G_GNUC_UNUSED, VkQueryPool pool G_GNUC_UNUSED,
                               uint32_t first G_GNUC_UNUSED, uint32_t count G_GNUC_UNUSED, size_t size,
                               void *ticks, VkDeviceSize stride G_GNUC_UNUSED,
                               VkQueryResultFlags flags G_GNUC_UNUSED) {
    memcpy(ticks, (uint64_t[]){((uint64_t)1 << 36) - 400, 600}, size);
    return VK_SUCCESS;
}

static void ticks_become_seconds_even_where_the_counter_wraps(void **state) {
    VulkanContext *context = raster_of(*state)->context;
    context->vk.GetQueryPoolResults = wrapping_ticks;
    context->adapter.timestamp_bits = 36;
    context->adapter.properties.limits.timestampPeriod = 40; // ns
    g_auto(Shot) shot = raster_shot(32, 18, "grid=8");
    double seconds = 0;
    assert_true(trc_measure_frames(*state, shot.scene, &shot.frame, &shot.frame.time, 1, &seconds, NULL));
    assert_near(seconds, 40e-6, 1e-12);
}

static bool last_pipeline_rounds(const trc_renderer *renderer) {
    const GArray *all = ((const VulkanContext *)raster_of(renderer)->context)->pipelines;
    return g_array_index(all, Pipelines, all->len - 1).variant.rounds_colour;
}

static void only_a_frame_that_is_read_rounds_its_colours(void **state) {
    g_auto(Shot) shot = raster_shot(32, 18, "grid=8");
    double seconds = 0;
    assert_true(trc_measure_frames(*state, shot.scene, &shot.frame, &shot.frame.time, 1, &seconds, NULL));
    assert_false(last_pipeline_rounds(*state));
    g_free(shot_render(&shot, *state));
    assert_true(last_pipeline_rounds(*state));
}

typedef struct Shares {
    double last, largest_step;
} Shares;

static void note_share(void *user, double share_done) {
    Shares *shares = user;
    assert_true(share_done > shares->last);
    *shares = (Shares){share_done, MAX(shares->largest_step, share_done - shares->last)};
}

static void a_heavy_frame_tells_its_progress(void **state) {
    Raster *raster = raster_of(*state);
    g_auto(Shot) shot = raster_shot(64, 36, "grid=1024 camera.eye=0,60,0 camera.aim=0,0,-9");
    g_autofree uint8_t *unwatched = shot_render(&shot, *state), *watched = g_malloc0_n(shot_pixels(&shot), 4);
    if (raster->info.is_gpu)
        raster->pass_work /= 128;
    Shares whole = {0}, tiled = {0};
    assert_true(trc_render_watched(*state, shot.scene, &shot.frame, watched, note_share, &whole, NULL));
    assert_true(whole.last == 1 && whole.largest_step < 0.5);
    assert_memory_equal(watched, unwatched, 4 * shot_pixels(&shot));
    raster->limits.side = 20;
    shot_set(&shot, "grid=8");
    assert_true(trc_render_watched(*state, shot.scene, &shot.frame, watched, note_share, &tiled, NULL));
    assert_true(tiled.last == 1 && tiled.largest_step == 1.0 / 8);
}

enum { FIRST_STAGE_FRAME = 6, EIGHT_WAVES_FRAME = 8, STAGES = 5 }; // among the reference frames

static void a_shader_draws_its_reference_frame_in_tiles(void **state) {
    raster_of(*state)->limits.side = 400;
    expect_reference(*state, EIGHT_WAVES_FRAME, TEST_SHADER, 0);
}

// The original Metal shader, with its five stages, is not ours to keep here.
static void the_original_shader_meets_its_references(void **state) {
    const char *path = g_getenv("TROCHOID_ORIGINAL_SHADER");
    if (!path)
        skip();
    for (size_t i = 0; i < REFERENCE_FRAMES; i++)
        expect_reference(*state, i, path, i < FIRST_STAGE_FRAME ? STAGES : (int)i - FIRST_STAGE_FRAME + 1);
    SF_INFO info = {0};
    SNDFILE *file = sf_open("tests/reference/ocean-0-4s.flac", SFM_READ, &info);
    g_autofree float *expected = g_new(float, 2 * (size_t)info.frames);
    assert_int_equal(sf_readf_float(file, expected, info.frames), 4 * TRC_SOUND_RATE);
    sf_close(file);
    g_autoptr(trc_scene) scene = trc_scene_open(path, NULL);
    scene_note_departure(scene, DEPARTS_IN_PICTURE); // so that the scene's surf cannot stand in
    const float *heard =
        trc_sound(*state, scene, &(trc_sound_block){0, (int)info.frames, TRC_SOUND_RATE}, NULL);
    assert_non_null(heard);
    double signal = 0, noise = 0;
    for (sf_count_t i = 0; i < 2 * info.frames; i++) {
        signal += pow(expected[i], 2);
        noise += pow(expected[i] - heard[i], 2);
    }
    print_message("Its sound: %.1f dB\n", 10 * log10(signal / noise));
    assert_true(10 * log10(signal / noise) >= 60);
}

static const char LOOPS[] =
    "// @param corners 0 0 1\n// @param pixels 0 0 1\n// @param samples 0 0 1\n"
    "struct Vertex { float4 position [[position]]; };\n"
    "Vertex corner(float2 g, constant Uniforms& u, constant Params& p) {\n"
    "    for (float x = p.corners; x > 0.5; x = 1.0 + fract(x + g.x)) g.y = sin(g.y);\n"
    "    return Vertex{float4(g, 0.5, 1.0)}; }\n"
    "float4 shade(Vertex v, constant Uniforms& u, constant Params& p) { return 1.0; }\n"
    "float4 background(float2 uv, constant Uniforms& u, constant Params& p) {\n"
    "    do { uv = cos(uv); continue; } while (p.pixels > 0.5);\n"
    "    return float4(uv, 0.0, 1.0); }\n"
    "float2 sound(float t, constant Params& p) {\n"
    "    while (p.samples > 0.5) t = cos(t);\n"
    "    return float2(t, -4.0 * t); }\n";

static void an_endless_loop_is_an_error_with_its_line(void **state) {
    static const char *const CASES[][2] = {
        {"corners", "loops.metal:6:"}, {"pixels", "loops.metal:10:"}, {"samples", "loops.metal:13:"}};
    enum { SAMPLES = USER_SOUND_SAMPLES + 100 };
    g_autofree char *path = g_strconcat(log_path, "-loops.metal", NULL);
    assert_true(g_file_set_contents(path, LOOPS, -1, NULL));
    g_autoptr(trc_scene) scene = trc_scene_open(path, NULL);
    g_remove(path);
    assert_true(trc_scene_set(scene, "grid", "16", NULL));
    const trc_frame frame = {64, 36, 0, TRC_METHOD_RASTER, 1};
    const trc_sound_block block = {0, SAMPLES, TRC_SOUND_RATE};
    g_autofree uint8_t *rgba = g_malloc_n((size_t)frame.width * (size_t)frame.height, 4);
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        trc_error error = {0};
        assert_true(trc_scene_set(scene, CASES[i][0], "1", NULL));
        assert_false(trc_render(*state, scene, &frame, rgba, &error) &&
                     trc_sound(*state, scene, &block, &error));
        if (error.status != TRC_ERROR_INPUT || !strstr(error.message, CASES[i][1]))
            fail_msg("%s", error.message);
        assert_true(trc_scene_set(scene, CASES[i][0], "0", NULL) &&
                    trc_render(*state, scene, &frame, rgba, NULL));
    }
    const float *heard = trc_sound(*state, scene, &block, NULL);
    assert_near(heard[2 * SAMPLES - 2], (SAMPLES - 1.0) / TRC_SOUND_RATE, 1e-7);
    assert_near(heard[2 * SAMPLES - 1], -1, 0);
}

static void a_gpu_s_guard_on_loops_works_on_any_device(void **state) {
    ((VulkanContext *)raster_of(*state)->context)->adapter.properties.deviceType =
        VK_PHYSICAL_DEVICE_TYPE_DISCRETE_GPU;
    an_endless_loop_is_an_error_with_its_line(state);
}

#define RASTER_TEST(test) cmocka_unit_test_setup_teardown(test, open_renderer, close_renderer)

static bool passes_on(const trc_device_info *device) {
    const struct CMUnitTest tests[] = {
        RASTER_TEST(validation_notices_a_wrong_call),
        RASTER_TEST(draws_the_reference_frames),
        RASTER_TEST(the_sheet_converges_on_march),
        RASTER_TEST(the_open_sea_converges_on_march),
        RASTER_TEST(draws_more_than_eight_waves),
        RASTER_TEST(draws_the_pond),
        RASTER_TEST(draws_the_spectral_sea),
        RASTER_TEST(the_coarsest_grids_draw_flat_water),
        RASTER_TEST(multisampling_nears_the_supersampled_frame),
        RASTER_TEST(a_missing_sample_count_is_refused),
        RASTER_TEST(tiles_and_passes_leave_no_seam),
        RASTER_TEST(a_slow_gpu_gets_short_passes),
        RASTER_TEST(culling_changes_no_pixel),
        RASTER_TEST(the_widest_frame_holds_the_narrow_one),
        RASTER_TEST(every_frame_in_flight_gets_its_own_time),
        RASTER_TEST(ticks_become_seconds_even_where_the_counter_wraps),
        RASTER_TEST(only_a_frame_that_is_read_rounds_its_colours),
        RASTER_TEST(a_heavy_frame_tells_its_progress),
        RASTER_TEST(a_shader_draws_its_reference_frame_in_tiles),
        RASTER_TEST(the_original_shader_meets_its_references),
        RASTER_TEST(an_endless_loop_is_an_error_with_its_line),
        RASTER_TEST(a_gpu_s_guard_on_loops_works_on_any_device),
    };
    print_message("On %s (%s)\n", device->id, device->name);
    device_id = device->id;
    return cmocka_run_group_tests_name(device->id, tests, NULL, NULL) == 0;
}

static void turn_on_validation(const char *settings_path) {
    g_autofree char *settings = g_strdup_printf(
        "khronos_validation.debug_action = VK_DBG_LAYER_ACTION_LOG_MSG\n"
        "khronos_validation.report_flags = error,warn,perf\n"
        "khronos_validation.enables = VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT\n"
        "khronos_validation.log_filename = %s\n",
        log_path);
    assert_true(g_file_set_contents(settings_path, settings, -1, NULL));
    g_setenv("VK_LAYER_SETTINGS_PATH", settings_path, true);
    g_setenv("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation", true);
}

int main(void) {
    g_autofree char *folder = g_dir_make_tmp("trochoid-raster-XXXXXX", NULL);
    g_autofree char *settings_path = g_build_filename(folder, "vk_layer_settings.txt", NULL);
    log_path = g_build_filename(folder, "messages", NULL);
    turn_on_validation(settings_path);
    trc_device_list *list = devices_of_kind(true);
    bool passed = list->count > 0;
    if (!passed)
        print_error("There is no rasterizer to test; `trochoid devices` says why.\n");
    for (size_t i = 0; i < list->count; i++)
        passed &= passes_on(&list->devices[i]);
    trc_devices_free(list);
    g_remove(log_path);
    g_remove(settings_path);
    g_rmdir(folder);
    g_free(log_path);
    return !passed;
}
#else
int main(void) {
    return EXIT_SKIPPED;
}
#endif
