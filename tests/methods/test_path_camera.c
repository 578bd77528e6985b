// The path tracer's lens and shutter.
#include "support/near.h"
#include "support/tracing.h"

enum { ROWS = 40 };
static const double ZOOM = 50;

// The share of a disc that lies over `radii` from its middle.
static double cap_share(double radii) {
    double x = CLAMP(radii, -1, 1);
    return (acos(x) - x * sqrt(1 - x * x)) / G_PI;
}

// A thin lens spreads a point at infinity over a disc, whose angle is the aperture over the distance in
// focus.
static void the_horizon_blurs_by_the_circle_of_confusion(void **state) {
    static const struct {
        const char *words;
        double focus;
    } CASES[] = {{"camera.focus=8", 8}, {"camera.focus=0", 20}};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
            g_auto(Shot) shot = shot_new("ocean", 1, ROWS, 0);
            shot_set(&shot,
                     "height=0 camera.eye=0,3,0 camera.aim=0,3,20 camera.zoom=%g camera.aperture=0.24 %s",
                     ZOOM, CASES[i].words);
            g_autofree trc_path_pixel *pixels = trace(*renderer, &shot, 1024);
            for (int row = 0; row < ROWS; row++) {
                double rise = (ROWS - 1 - 2 * row) / (ROWS * ZOOM);
                assert_near(pixels[row].water, cap_share(rise / (0.12 / CASES[i].focus)), 0.02);
            }
        }
}

static double normal_change(trc_renderer *renderer, Shot *shot, const char *words) {
    g_autofree trc_path_pixel *before = trace(renderer, shot, 64);
    shot_set(shot, "%s", words);
    g_autofree trc_path_pixel *after = trace(renderer, shot, 64);
    double most = 0;
    for (size_t i = 0; i < shot_pixels(shot); i++)
        most = MAX(most, fabsf(after[i].normal[2] - before[i].normal[2]));
    return most;
}

// Seen from above, and in the pond through its basin.
static void water_in_focus_stays_sharp(void **state) {
    static const char *const SCENES[] = {"ocean", "pond"};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(SCENES); i++) {
            g_auto(Shot) shot = shot_new(SCENES[i], 1, ROWS, 0);
            shot_set(&shot, "waves=1 wavelength=0.5 slope=0.1 ripples=0 camera.eye=0,4,0 camera.aim=0,0,0.01 "
                            "camera.zoom=8");
            assert_true(normal_change(*renderer, &shot, "camera.aperture=0.6") < 0.005);
            assert_true(normal_change(*renderer, &shot, "camera.focus=2") > 0.05);
        }
}

// A sine's mean over half of its period, centred on a time, is 2 / pi of its value then.
static void a_moving_wave_blurs_over_the_shutter(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = shot_new("ocean", 1, ROWS, 47);
        shot_set(&shot, "waves=1 slope=0.05 choppy=0 camera.eye=0,400,0 camera.aim=0,0,0.01 camera.zoom=50");
        g_autofree trc_path_pixel *still = trace(*renderer, &shot, 64);
        shot_set(&shot, "camera.shutter=%.9g",
                 G_PI / fabs(trc_scene_waves(shot.scene, &(size_t){0})[0].frequency));
        g_autofree trc_path_pixel *blurred = trace(*renderer, &shot, 512);
        assert_true(fabsf(still[0].normal[2]) + fabsf(still[ROWS / 4].normal[2]) > 0.04f);
        for (int row = 0; row < ROWS; row++)
            assert_near(blurred[row].normal[2], still[row].normal[2] * 2 / G_PI, 0.001);
    }
}

// The blurred picture is the mean of still ones along the way.
static void a_moving_camera_blurs_over_the_shutter(void **state) {
    enum { STILLS = 8 };
    static const double SHUTTER = 0.5;
    static const struct {
        const char *key;
        size_t count;
        double middle[3], rate[3];
    } CASES[] = {{"camera.eye", 3, {0, 4, 0}, {0, 3, -4}},
                 {"camera.aim", 3, {0, 0, 6}, {0, 0, 5}},
                 {"camera.zoom", 1, {3}, {4}},
                 {"camera.roll", 1, {350}, {160}}};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
            g_auto(Shot) shot = shot_new("ocean", 1, ROWS, 0);
            shot_set(
                &shot,
                "waves=1 wavelength=4 slope=0.1 speed=0 camera.eye=0,4,0 camera.aim=0,0,6 camera.zoom=3");
            double mean[ROWS] = {0};
            for (int still = 0; still < STILLS; still++) {
                double seconds = SHUTTER * ((still + 0.5) / STILLS - 0.5), now[3];
                for (int part = 0; part < 3; part++)
                    now[part] = remainder(CASES[i].middle[part] + CASES[i].rate[part] * seconds, 360);
                assert_true(trc_scene_set_numbers(shot.scene, CASES[i].key, now, CASES[i].count, NULL));
                g_autofree trc_path_pixel *pixels = trace(*renderer, &shot, 16);
                for (int row = 0; row < ROWS; row++)
                    mean[row] += pixels[row].normal[2] / STILLS;
            }
            g_autofree char *rate = g_strconcat(CASES[i].key, "_rate", NULL);
            shot_set(&shot, "camera.shutter=%g", SHUTTER);
            assert_true(
                trc_scene_set_numbers(shot.scene, CASES[i].key, CASES[i].middle, CASES[i].count, NULL));
            assert_true(trc_scene_set_numbers(shot.scene, rate, CASES[i].rate, CASES[i].count, NULL));
            g_autofree trc_path_pixel *blurred = trace(*renderer, &shot, 220);
            for (int row = 0; row < ROWS; row++)
                assert_near(blurred[row].normal[2], mean[row], 0.015); // a sharp picture is 0.08 or more away
        }
}

// A distant eye that keeps its aim sees nearly the same picture as it slides.
static void caustics_stay_on_the_bed_as_the_eye_moves(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = shot_new("pond", 1, ROWS, 0);
        shot_set(&shot, "extent=open speed=0 clarity=1 depth=1 camera.eye=0,100,-9 camera.aim=0,-0.75,0 "
                        "camera.zoom=100 camera.shutter=1");
        g_autofree trc_path_pixel *still = trace(*renderer, &shot, 128);
        shot_set(&shot, "camera.eye_rate=1,0,1");
        g_autofree trc_path_pixel *slid = trace(*renderer, &shot, 128);
        assert_true(rms_difference(still, slid, ROWS) < 0.15 * mean_channel(&shot, still, 0));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_horizon_blurs_by_the_circle_of_confusion),
                                       cmocka_unit_test(water_in_focus_stays_sharp),
                                       cmocka_unit_test(a_moving_wave_blurs_over_the_shutter),
                                       cmocka_unit_test(a_moving_camera_blurs_over_the_shutter),
                                       cmocka_unit_test(caustics_stay_on_the_bed_as_the_eye_moves)};
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
