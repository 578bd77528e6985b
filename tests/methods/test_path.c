// The path tracer against the answers of physics, on every device.
#include "support/tracing.h"

#include "common/kernel_types.h"
#include "device/backend.h"
#include "render/path/path.h"
#include "render/renderer.h"

static const char FLAT[] = "height=0 path.roughness=0 path.sky=uniform water.scattering=0 camera.zoom=100";
static const char STORM[] = "height=2 choppy=1 foam=1";

static double mean_light(trc_renderer *renderer, const Shot *shot, int samples, int channel) {
    g_autofree trc_path_pixel *pixels = trace(renderer, shot, samples);
    return mean_channel(shot, pixels, channel);
}

// One narrow pixel of flat water, `degrees` from the vertical, from `height`.
static Shot flat_shot(double height, double degrees) {
    Shot shot = shot_new("ocean", 1, 1, 0);
    shot_set(&shot, "%s camera.eye=0,%g,0 camera.aim=0,0,%.9g", FLAT, height,
             fabs(height) * tan(degrees * G_PI / 180));
    return shot;
}

static void white_furnace_returns_one(void **state) {
    static const char *const CASES[] = {"water.scattering=0", "water.scattering=0.3",
                                        "path.roughness=0 foam=0 water.scattering=0",
                                        "path.roughness=0.5 water.scattering=0",
                                        "path.filter=8 camera.zoom=8 camera.aim=0,1,20 water.scattering=0"};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
            g_auto(Shot) shot = shot_new("ocean", 48, 32, 12.5);
            shot_set(&shot,
                     "%s path.sky=uniform water.absorption=0,0,0 water.bed=1,1,1 depth=4 camera.aim=0,-2,4",
                     STORM);
            shot_set(&shot, "%s", CASES[i]);
            expect_near(&shot, mean_light(*renderer, &shot, 256, 1), 1, 0.005);
        }
}

// Its paths are scattered hundreds of times, and some of them tens of thousands.
static void deep_water_that_absorbs_nothing_loses_nothing(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = shot_new("ocean", 16, 16, 12.5);
        shot_set(&shot, "path.sky=uniform water.absorption=0,0,0 water.bed=1,1,1 camera.aim=0,-2,4");
        expect_near(&shot, mean_light(*renderer, &shot, 32, 1), 1, 0.02);
        shot_set(&shot, "water.scattering=1");
        trc_error error;
        assert_null(trc_path_new(*renderer, shot.scene, &shot.frame, &error));
        assert_non_null(strstr(error.message, "water.absorption"));
        shot_set(&shot, "water.absorption=2e-5,2e-5,2e-5");
        trc_path_free(start_path(*renderer, &shot));
    }
}

static void flat_water_reflects_by_fresnel(void **state) {
    static const double ANGLES[] = {1, 30, 53.1, 70, 85};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(ANGLES); i++) {
            g_auto(Shot) shot = flat_shot(2, ANGLES[i]);
            shot_set(&shot, "water.bed=0,0,0");
            expect_near(&shot, mean_light(*renderer, &shot, 8192, 0), reflectance(ANGLES[i] * G_PI / 180),
                        0.003);
        }
}

// The window's edge is at 48.6 degrees.
static void snells_window_fades_by_beers_law(void **state) {
    static const double ANGLES[] = {1, 25, 44, 49.4, 70}, ABSORPTION[] = {0.5, 0.1, 0};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(ANGLES); i++) {
            g_auto(Shot) shot = flat_shot(-3, ANGLES[i]);
            shot_set(&shot, "water.bed=0,0,0 water.absorption=0.5,0.1,0");
            double inner = ANGLES[i] * G_PI / 180, sine = INDEX * sin(inner);
            double window = sine < 1 ? INDEX * INDEX * (1 - reflectance(asin(sine))) : 0;
            for (int channel = 0; channel < 3; channel++)
                expect_near(&shot, mean_light(*renderer, &shot, 8192, channel),
                            window * exp(-ABSORPTION[channel] * 3 / cos(inner)), 0.003);
        }
}

// A grey bed under clear water: Saunderson's sum over the bounces between it and the surface.
static void bed_shows_through_clear_water(void **state) {
    double outer = 0;
    for (int i = 0; i < 1000; i++)
        outer += reflectance(asin(sqrt((i + 0.5) / 1000))) / 1000;
    double escapes = (1 - outer) / (INDEX * INDEX), mirrored = reflectance(20 * G_PI / 180);
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = flat_shot(2, 20);
        shot_set(&shot, "water.bed=0.5,0.5,0.5 water.absorption=0,0,0 depth=2");
        expect_near(&shot, mean_light(*renderer, &shot, 1 << 17, 0),
                    mirrored + (1 - mirrored) * 0.5 * escapes / (1 - 0.5 * (1 - escapes)), 0.005);
    }
}

// The light from within one steep wave, seen from over its trough, at `rise` times its amplitude.
static double glow_of(trc_renderer *renderer, double rise, bool lit_from_behind) {
    g_auto(Shot) shot = shot_new("ocean", 8, 8, 0);
    shot_set(&shot,
             "waves=1 slope=0.5 choppy=1 foam=0 path.sky=daylight path.roughness=0.2 sun.elevation=12 "
             "camera.zoom=100 water.absorption=0.3,0.3,0.3 water.scattering=0.3 water.anisotropy=0.85");
    trc_wave wave = trc_scene_waves(shot.scene, &(size_t){0})[0];
    double x = wave.heading_x, z = wave.heading_z;
    double crest = (G_PI / 2 - wave.phase) / wave.wavenumber, trough = crest - G_PI / wave.wavenumber;
    shot_set(&shot, "camera.eye=%g,0,%g camera.aim=%g,%g,%g sun.azimuth=%g", trough * x, trough * z,
             crest * x, rise * wave.amplitude, crest * z,
             (lit_from_behind ? atan2(x, z) : atan2(-x, -z)) * 180 / G_PI);
    double all = mean_light(renderer, &shot, 1024, 1);
    shot_set(&shot, "water.absorption=50,50,50");
    return all - mean_light(renderer, &shot, 1024, 1); // the same samples, so reflections cancel
}

static void a_crest_glows_when_lit_from_behind(void **state) {
    FOR_RENDERERS (renderer, state) {
        double crest = glow_of(*renderer, 0.8, true), foot = glow_of(*renderer, -0.6, true);
        double from_the_front = glow_of(*renderer, 0.8, false);
        print_message("crest %.4f, foot %.4f, crest lit from the front %.4f\n", crest, foot, from_the_front);
        assert_true(foot > 0 && crest > 2 * foot);
        assert_true(from_the_front > 0 && crest > 3 * from_the_front);
    }
}

// Cox and Munk's glitter at its brightest, where the facets are level, over the sky that they also reflect.
static void the_sun_glitters_by_the_slopes_density(void **state) {
    double outer = G_PI / 6, slope = 0.05;
    Daylight day = daylight_of(v3(0.0f, (float)cos(outer), (float)sin(outer)));
    double glitter = day.sunlight.y / (4 * cos(outer) * G_PI * slope * slope);
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = flat_shot(2, 30);
        shot_set(&shot, "path.sky=daylight sun.elevation=60 path.roughness=%g water.bed=0,0,0", slope);
        expect_near(&shot, mean_light(*renderer, &shot, 1 << 14, 1),
                    reflectance(outer) * (glitter + daylight_sky(day, day.sun).y), 0.02);
    }
}

static double error_between_seeds(trc_renderer *renderer, Shot *shot, int samples) {
    shot_set(shot, "seed=1");
    g_autofree trc_path_pixel *one = trace(renderer, shot, samples);
    shot_set(shot, "seed=2");
    g_autofree trc_path_pixel *other = trace(renderer, shot, samples);
    return rms_difference(one, other, shot_pixels(shot));
}

static void error_falls_at_least_as_the_square_root(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = shot_new("ocean", 64, 36, 47);
        double few = error_between_seeds(*renderer, &shot, 4),
               many = error_between_seeds(*renderer, &shot, 1024);
        print_message("the error is %.5f at 4 samples, and %.5f at 1024\n", few, many);
        assert_true(many > 0 && many <= few / sqrt(1024.0 / 4));
    }
}

static void every_value_is_finite(void **state) {
    static const char *const CASES[] = {
        "camera.eye=0,0.9,0 camera.aim=0,0.9,9 camera.zoom=20",
        "waves=1 path.roughness=0 path.sky=daylight",
        "camera.eye=0,0.2,0 camera.aperture=2 camera.focus=0.01 camera.shutter=60 path.sky=daylight",
        "camera.eye=0,-0.5,0 path.sky=daylight water.scattering=2",
        "camera.eye=0,5,0 camera.aim=0,0,0 path.sky=daylight sun.elevation=90",
        "camera.eye=0,-3,0 camera.aim=0,0,0 depth=0.01",
        "camera.eye=9000000,100000,0 path.sky=daylight sun.elevation=-90"};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
            g_auto(Shot) shot = shot_new("ocean", 33, 19, 12.5);
            shot_set(&shot, "%s %s", STORM, CASES[i]);
            expect_finite(*renderer, &shot, 64);
        }
}

// The mean reflectance of the facets in view, on a surface whose slopes are Gaussian.
static double rough_reflectance(double slope, double outer) {
    double seen = 0, reflected = 0;
    for (int i = -80; i <= 80; i++)
        for (int j = -80; j <= 80; j++) {
            double x = i / 20.0, z = j / 20.0, facing = MAX(cos(outer) + slope * x * sin(outer), 0);
            double weight = facing * exp(-x * x - z * z);
            seen += weight;
            reflected += weight * reflectance(acos(facing / hypot(1, slope * hypot(x, z))));
        }
    return reflected / seen;
}

// Eight waves of slope 0.12, all too small to see. A mirror would reflect 86 %.
static void distant_waves_become_roughness(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = flat_shot(10, 88.5);
        shot_set(&shot, "height=1 path.filter=16 water.bed=0,0,0");
        expect_near(&shot, mean_light(*renderer, &shot, 1 << 16, 1),
                    rough_reflectance(0.12 * sqrt(8.0 / 2), 88.5 * G_PI / 180), 0.02);
    }
}

static void layers_describe_the_first_hit(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = flat_shot(2, 60);
        g_autofree trc_path_pixel *flat = trace(*renderer, &shot, 300);
        expect_near(&shot, flat->depth, 4, 0.001);
        expect_near(&shot, flat->normal[1], 1, 1e-5);
        expect_near(&shot, flat->albedo[0], reflectance(G_PI / 3), 0.01);
        assert_true(flat->foam == 0.0f && flat->water == 1.0f);
        g_auto(Shot) storm = shot_new("ocean", 1, 1, 12.5);
        shot_set(&storm, "%s path.filter=0.001", STORM);
        g_autofree trc_path_pixel *rough = trace(*renderer, &storm, 1024);
        assert_true(rough->foam > 0.001f && rough->foam < 0.5f && rough->water > 0.5f && rough->water < 1.0f);
    }
}

// The same hardware as one slow compute unit with 64 MiB, so that small frames take several launches.
static trc_renderer *open_small(const trc_renderer *like) {
    trc_renderer *renderer = trc_renderer_open(trc_renderer_device(like)->id, NULL);
    assert_non_null(renderer);
    renderer->device->info.compute_units = 1;
    renderer->device->units = 0.5; // which a GPU would measure
    renderer->device->info.memory = 64 << 20;
    return renderer;
}

// Short of memory, a frame over 2^21 pixels is drawn in bands; past the largest buffer, it is refined in
// strips. Its sky is the same as that of a frame one pixel wide.
static void a_large_frame_has_no_seams(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = shot_new("ocean", 2049, 1030, 47);
        shot_set(&shot, "camera.aim=0,9,4 camera.zoom=3");
        shot.frame.method = TRC_METHOD_PATH;
        g_autoptr(trc_renderer) small = open_small(*renderer);
        g_autofree uint8_t *whole = shot_render(&shot, *renderer), *banded = shot_render(&shot, small),
                           *stepped = g_malloc(4 * shot_pixels(&shot));
        assert_true(memcmp(whole, banded, 4 * shot_pixels(&shot)) == 0);
        assert_true(buffer_asked(((PathMemory *)small->memories[TRC_METHOD_PATH])->film) <
                    shot_pixels(&shot) * sizeof(trc_path_pixel));
        small->device->limits.buffer_size = 48 << 20;
        g_autoptr(trc_path) path = start_path(small, &shot);
        refine_to(path, 1);
        assert_true(trc_path_picture(path, stepped, NULL));
        assert_true(memcmp(whole, stepped, 4 * shot_pixels(&shot)) == 0);
        shot.frame.width = 1;
        g_autofree uint8_t *column = shot_render(&shot, *renderer);
        for (int row = 0; row < shot.frame.height; row++)
            assert_true(abs(whole[4 * (row * 2049 + 1024)] - column[4 * row]) <= 2);
    }
}

static void steps_add_up_to_the_whole_frame(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = shot_new("ocean", 37, 21, 47);
        g_autofree trc_path_pixel *early = trace(*renderer, &shot, 5);
        g_autoptr(trc_path) whole = start_path(*renderer, &shot), resumed = start_path(*renderer, &shot);
        g_autofree trc_path_pixel *expected = finish_path(whole, &shot, 24);
        shot.frame.method = TRC_METHOD_PATH;
        shot.frame.samples = 24;
        g_autofree uint8_t *at_once = shot_render(&shot, *renderer), *rgba = g_malloc(4 * shot_pixels(&shot));
        assert_true(trc_path_picture(whole, rgba, NULL));
        assert_memory_equal(rgba, at_once, 4 * shot_pixels(&shot));

        assert_false(trc_path_picture(resumed, rgba, NULL));
        assert_true(trc_path_restore(resumed, early, 5, NULL));
        g_autofree trc_path_pixel *actual = finish_path(resumed, &shot, 24);
        assert_true(rms_difference(actual, expected, shot_pixels(&shot)) < 1e-5);
        expect_near(&shot, trc_path_noise(&shot.frame, actual), trc_path_noise(&shot.frame, expected), 1e-3);
    }
}

static void note_share(void *shares, double share_done) {
    g_array_append_val(shares, share_done);
}

// One sample is a single pass. Most of the pond's work is its photons.
static void progress_is_told_inside_a_pass(void **state) {
    static const char *const CASES[][2] = {{"open-sea", "clouds=0 camera.aim=0,12,9"}, {"pond", "clouds=0"}};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
            g_autoptr(trc_renderer) small = open_small(*renderer);
            g_auto(Shot) shot = shot_new(CASES[i][0], i == 0 ? 640 : 256, i == 0 ? 480 : 128, 47);
            shot_set(&shot, "%s", CASES[i][1]);
            shot.frame.method = TRC_METHOD_PATH;
            g_autofree uint8_t *expected = shot_render(&shot, *renderer),
                               *actual = g_malloc(4 * shot_pixels(&shot));
            g_autoptr(GArray) shares = g_array_new(FALSE, FALSE, sizeof(double));
            assert_true(trc_render_watched(small, shot.scene, &shot.frame, actual, note_share, shares, NULL));
            assert_true(memcmp(expected, actual, 4 * shot_pixels(&shot)) == 0);
            double last = 0;
            for (guint k = 0; k < shares->len; k++) {
                double share = g_array_index(shares, double, k);
                assert_true(share > last && share < last + 0.3);
                last = share;
            }
            expect_near(&shot, last, 1, 1e-9);
        }
}

static bool stop_at_once(void *heard, double samples) {
    *(double *)heard = samples;
    return false;
}

static void a_pass_is_cancelled_part_of_the_way(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_autoptr(trc_renderer) small = open_small(*renderer);
        g_auto(Shot) shot = shot_new("open-sea", 640, 480, 47);
        shot_set(&shot, "clouds=0 camera.aim=0,12,9");
        g_autoptr(trc_path) path = start_path(small, &shot);
        refine_to(path, 1);
        double heard = 0;
        trc_error error;
        assert_false(trc_path_refine_watched(path, 1, stop_at_once, &heard, &error));
        assert_int_equal(error.status, TRC_ERROR_CANCELLED);
        assert_true(heard > 1 && heard < 1.3);
        assert_int_equal(trc_path_frame(path).samples, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(white_furnace_returns_one),
        cmocka_unit_test(deep_water_that_absorbs_nothing_loses_nothing),
        cmocka_unit_test(flat_water_reflects_by_fresnel),
        cmocka_unit_test(snells_window_fades_by_beers_law),
        cmocka_unit_test(bed_shows_through_clear_water),
        cmocka_unit_test(a_crest_glows_when_lit_from_behind),
        cmocka_unit_test(the_sun_glitters_by_the_slopes_density),
        cmocka_unit_test(error_falls_at_least_as_the_square_root),
        cmocka_unit_test(every_value_is_finite),
        cmocka_unit_test(distant_waves_become_roughness),
        cmocka_unit_test(layers_describe_the_first_hit),
        cmocka_unit_test(a_large_frame_has_no_seams),
        cmocka_unit_test(steps_add_up_to_the_whole_frame),
        cmocka_unit_test(progress_is_told_inside_a_pass),
        cmocka_unit_test(a_pass_is_cancelled_part_of_the_way),
    };
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
