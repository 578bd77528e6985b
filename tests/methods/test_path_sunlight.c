// The sunlight in the water, as the default estimator filters it, against the exact one.
#include "support/near.h"
#include "support/tracing.h"

// Ripples this rough let the exact estimator converge quickly.
static const char SUNNY[] = "path.sky=daylight path.roughness=0.15 foam=0";

typedef struct Pair {
    trc_path_pixel *filtered, *exact;
} Pair;

static void pair_clear(Pair *pair) {
    g_free(pair->filtered);
    g_free(pair->exact);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pair, pair_clear)

static Pair trace_both(trc_renderer *renderer, Shot *shot, int samples) {
    Pair pair = {trace(renderer, shot, samples / 4), NULL};
    shot_set(shot, "path.exact=on");
    pair.exact = trace(renderer, shot, samples);
    return pair;
}

// Of green, at 64 samples.
static double noise_of(trc_renderer *renderer, Shot *shot, const char *exact) {
    shot_set(shot, "path.exact=%s seed=1", exact);
    g_autofree trc_path_pixel *one = trace(renderer, shot, 64);
    shot_set(shot, "seed=2");
    g_autofree trc_path_pixel *other = trace(renderer, shot, 64);
    double sum = 0;
    for (size_t i = 0; i < shot_pixels(shot); i++)
        sum += pow(one[i].colour[1] - other[i].colour[1], 2);
    return sqrt(sum / (double)shot_pixels(shot));
}

// Looking steeply down and away from the sun, most of the light comes from inside the water.
static void the_water_is_as_bright_and_far_less_noisy(void **state) {
    static const int ELEVATIONS[] = {5, 25, 55};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(ELEVATIONS); i++) {
            g_auto(Shot) shot = shot_new("ocean", 32, 16, 47);
            shot_set(&shot,
                     "%s camera.eye=0,5,0 camera.aim=0,0,5 camera.zoom=3 sun.azimuth=180 sun.elevation=%d",
                     SUNNY, ELEVATIONS[i]);
            g_auto(Pair) pair = trace_both(*renderer, &shot, 1024);
            expect_near(&shot, mean_channel(&shot, pair.filtered, 1), mean_channel(&shot, pair.exact, 1),
                        0.03);
            shot_set(&shot, "path.roughness=0.04");
            double gain = noise_of(*renderer, &shot, "on") / noise_of(*renderer, &shot, "off");
            print_message("at %d degrees, the exact picture is %.1f times as noisy\n", ELEVATIONS[i], gain);
            assert_true(gain > 2);
        }
}

// How much of the exact picture's pattern, down its rows, the filtered one has: the slope of a regression.
static double pattern_kept(const Shot *shot, Pair pair) {
    double filtered_mean = mean_channel(shot, pair.filtered, 1),
           exact_mean = mean_channel(shot, pair.exact, 1);
    double shared = 0, whole = 0;
    for (size_t i = 0; i < shot_pixels(shot); i++) {
        double exact = pair.exact[i].colour[1] - exact_mean;
        shared += exact * (pair.filtered[i].colour[1] - filtered_mean);
        whole += exact * exact;
    }
    expect_near(shot, filtered_mean, exact_mean, 0.03);
    assert_true(sqrt(whole / (double)shot_pixels(shot)) > 0.15 * exact_mean);
    return shared / whole;
}

// One wave, whose crests run along x and focus the sun about 4 m down.
static void caustics_and_shafts_are_kept(void **state) {
    static const char *const CASES[] = {
        "depth=3 water.scattering=0 camera.eye=0,0.5,0 camera.aim=0,0,0.001 camera.zoom=2",
        "water.scattering=0.1 water.absorption=0.3,0.3,0.3 camera.eye=0,-3,0 camera.aim=5,-3,0 "
        "camera.roll=90 camera.zoom=4"};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
            g_auto(Shot) shot = shot_new("ocean", 1, 24, 0);
            shot_set(&shot,
                     "%s path.roughness=0.06 waves=1 wavelength=1.5 slope=0.2 choppy=0 sun.elevation=60",
                     SUNNY);
            shot_set(&shot, "path.filter=0.001 %s", CASES[i]);
            g_auto(Pair) pair = trace_both(*renderer, &shot, 1 << 16);
            double kept = pattern_kept(&shot, pair);
            print_message("%.3f of the pattern is kept\n", kept);
            assert_near(kept, 1, 0.15);
        }
}

// One wet path serves four samples, even where a pass ends among them.
static void passes_may_end_anywhere(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = shot_new("ocean", 37, 21, 47);
        shot_set(&shot, "%s sun.elevation=40 sun.azimuth=180", SUNNY);
        g_autofree trc_path_pixel *expected = trace(*renderer, &shot, 11);
        g_autoptr(trc_path) path = start_path(*renderer, &shot);
        refine_to(path, 1);
        refine_to(path, 6);
        g_autofree trc_path_pixel *actual = finish_path(path, &shot, 11);
        assert_true(rms_difference(actual, expected, shot_pixels(&shot)) < 1e-5);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_water_is_as_bright_and_far_less_noisy),
                                       cmocka_unit_test(caustics_and_shafts_are_kept),
                                       cmocka_unit_test(passes_may_end_anywhere)};
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
