// The open sea's waves, measured through trc_probe as a buoy or a survey would measure a real sea.
#include "support/picture.h"

static const double GRAVITY = 9.81;

static void expect_within(const char *what, double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%s is %.6f, not within %g of %.6f", what, actual, tolerance, expected);
}

static Shot sea_with(const char *settings) {
    Shot shot = shot_new("open-sea", 64, 36, 0);
    shot_set(&shot, "%s", settings);
    return shot;
}

// Calls `check` with every device's renderer.
static void on_each_device(void **state, void (*check)(trc_renderer *)) {
    const GPtrArray *renderers = *state;
    for (guint i = 0; i < renderers->len; i++)
        check(renderers->pdata[i]);
}

// Probes `count` points, from `first` on in even steps. The caller frees the results.
static trc_surface_point *survey(trc_renderer *renderer, const Shot *shot, trc_probe_space space,
                                 trc_probe_point first, trc_probe_point step, size_t count) {
    g_autofree trc_probe_point *points = g_new(trc_probe_point, count);
    for (size_t i = 0; i < count; i++)
        points[i] = (trc_probe_point){first.x + step.x * (double)i, first.z + step.z * (double)i,
                                      first.time + step.time * (double)i};
    trc_surface_point *results = g_new(trc_surface_point, count);
    trc_error error;
    if (!trc_probe(renderer, shot->scene, space, points, count, results, &error))
        fail_msg("%s", error.message);
    return results;
}

static const trc_probe_point ORIGIN = {0, 0, 0}, SCATTER = {3.7, -2.3, 1.1};

static void check_heights(trc_renderer *renderer) {
    enum { COUNT = 12000 };
    // The last two are the Shore Protection Manual's: 0.0016 (gF)^0.5 U / g, and at most 0.2433 U^2 / g.
    static const struct {
        const char *settings;
        double hs;
    } CASES[] = {{"seed=0", 2},
                 {"spectrum.kind=pierson-moskowitz spectrum.hs=6 spectrum.period=12 seed=7", 6},
                 {"spectrum.kind=tma depth=4 spectrum.hs=0.8 waves=32", 0.8},
                 {"spectrum.hs=3 swell.hs=4", 5},
                 {"spectrum.wind_speed=15 spectrum.fetch=50000", 1.713},
                 {"spectrum.wind_speed=10 spectrum.fetch=5000000", 2.48}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Shot) shot = sea_with(CASES[i].settings);
        g_autofree trc_surface_point *water =
            survey(renderer, &shot, TRC_PROBE_WORLD, ORIGIN, SCATTER, COUNT);
        double mean = 0, square = 0;
        for (size_t j = 0; j < COUNT; j++) {
            mean += water[j].y / COUNT;
            square += water[j].y * water[j].y / COUNT;
        }
        expect_within(CASES[i].settings, 4 * sqrt(square - mean * mean), CASES[i].hs, 0.03 * CASES[i].hs);
    }
}

static void four_deviations_are_the_significant_height(void **state) {
    on_each_device(state, check_heights);
}

// Welch's estimate: the power at `turns` a sample, summed over Hann windows of `window` samples.
static double power_at(const trc_surface_point *water, size_t count, size_t window, double turns) {
    double power = 0;
    for (size_t start = 0; start + window <= count; start += window / 2) {
        double real = 0, imaginary = 0;
        for (size_t i = 0; i < window; i++) {
            const double height = water[start + i].y * pow(sin(G_PI * (double)i / (double)window), 2);
            real += height * cos(2 * G_PI * turns * (double)i);
            imaginary += height * sin(2 * G_PI * turns * (double)i);
        }
        power += real * real + imaginary * imaginary;
    }
    return power;
}

static void check_periods(trc_renderer *renderer) {
    enum { COUNT = 8192, WINDOW = 96, SAMPLES_A_PERIOD = 8 };
    static const struct {
        const char *settings;
        double period;
    } CASES[] = {{"seed=0", 6.5},
                 {"spectrum.kind=pierson-moskowitz spectrum.period=11", 11},
                 {"spectrum.kind=tma depth=10 spectrum.period=8", 8},
                 {"spectrum.hs=0.3 swell.hs=2 swell.period=14", 14}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Shot) shot = sea_with(CASES[i].settings);
        const double step = CASES[i].period / SAMPLES_A_PERIOD;
        g_autofree trc_surface_point *water =
            survey(renderer, &shot, TRC_PROBE_WORLD, ORIGIN, (trc_probe_point){0, 0, step}, COUNT);
        double best = 0, best_period = 0;
        for (int percent = 50; percent <= 150; percent++) {
            const double period = CASES[i].period * percent / 100,
                         power = power_at(water, COUNT, WINDOW, step / period);
            best_period = power > best ? period : best_period;
            best = MAX(best, power);
        }
        expect_within(CASES[i].settings, best_period, CASES[i].period, 0.05 * CASES[i].period);
    }
}

static void a_buoy_s_spectrum_peaks_at_the_period(void **state) {
    on_each_device(state, check_periods);
}

// Under a crest the water moves the way that the wave does.
static void check_headings(trc_renderer *renderer) {
    enum { COUNT = 8000 };
    static const char *const CASES[] = {"spectrum.heading=90", "spectrum.hs=0 swell.hs=1 swell.heading=0"};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Shot) shot = sea_with(CASES[i]);
        g_autofree trc_surface_point *water = survey(renderer, &shot, TRC_PROBE_REST, ORIGIN, SCATTER, COUNT);
        double x = 0, z = 0;
        for (size_t j = 0; j < COUNT; j++) {
            x += water[j].y * water[j].velocity[0];
            z += water[j].y * water[j].velocity[2];
        }
        expect_within(CASES[i], atan2(x, -z) * 180 / G_PI, i == 0 ? 90 : 0, 4);
    }
}

static void waves_travel_along_their_heading(void **state) {
    on_each_device(state, check_headings);
}

// A rider who keeps pace with a wave stays at one height. Linear theory gives its speed over 3 m of water.
static void check_single_wave(trc_renderer *renderer) {
    enum { COUNT = 1000 };
    g_auto(Shot) shot = sea_with("waves=1 spectrum.heading=90 spectrum.period=6 depth=3 spectrum.hs=1.5");
    size_t count = 0;
    const double k = trc_scene_waves(shot.scene, &count)->wavenumber, speed = sqrt(GRAVITY * tanh(3 * k) / k);
    expect_within("the period", 2 * G_PI / (k * speed), 6, 1e-9);
    g_autofree trc_surface_point *ride =
        survey(renderer, &shot, TRC_PROBE_WORLD, ORIGIN, (trc_probe_point){0.1 * speed, 0, 0.1}, COUNT);
    g_autofree trc_surface_point *line = survey(renderer, &shot, TRC_PROBE_WORLD, ORIGIN,
                                                (trc_probe_point){2 * G_PI / k / COUNT, 0, 0}, COUNT);
    double crest_share = 0;
    for (size_t i = 0; i < COUNT; i++) {
        expect_within("the rider's height", ride[i].y, ride[0].y, 1e-4);
        crest_share += line[i].y > 0 ? 1.0 / COUNT : 0;
    }
    // A trochoid is above its rest level for 1/2 - pinch * k / pi of its length.
    expect_within("the crest's share", crest_share, 0.5 - 1.6 * (1.5 / sqrt(8)) * k / G_PI, 0.003);
}

static void one_wave_has_sharp_crests_and_the_speed_of_its_depth(void **state) {
    on_each_device(state, check_single_wave);
}

static void check_folds(trc_renderer *renderer) {
    enum { COUNT = 500000 };
    static const char *const CASES[] = {"seed=0", "spectrum.hs=8 spectrum.period=8 height=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Shot) shot = sea_with(CASES[i]);
        g_autofree trc_surface_point *water = survey(renderer, &shot, TRC_PROBE_REST, ORIGIN, SCATTER, COUNT);
        size_t folded = 0, pinched = 0;
        for (size_t j = 0; j < COUNT; j++) {
            folded += water[j].squeeze <= 0;
            pinched += water[j].squeeze < 0.6f;
        }
        assert_in_range(folded, 0, COUNT / 100000 - 1);
        assert_in_range(pinched, COUNT / 200, COUNT / 10);
    }
}

static void under_one_point_in_100000_folds(void **state) {
    on_each_device(state, check_folds);
}

static Vector place_of(const trc_surface_point *water) {
    return (Vector){water->x, water->y, water->z};
}

static void check_normals(trc_renderer *renderer) {
    enum { COUNT = 300 };
    static const double STEP = 0.002; // m
    static const char *const SCENES[] = {"open-sea", "pond"};
    for (size_t i = 0; i < G_N_ELEMENTS(SCENES); i++) {
        g_auto(Shot) shot = shot_new(SCENES[i], 64, 36, 0);
        const trc_probe_point starts[] = {ORIGIN, {-STEP, 0, 0}, {STEP, 0, 0}, {0, -STEP, 0}, {0, STEP, 0}};
        trc_surface_point *water[G_N_ELEMENTS(starts)];
        for (size_t j = 0; j < G_N_ELEMENTS(starts); j++)
            water[j] = survey(renderer, &shot, TRC_PROBE_REST, starts[j], SCATTER, COUNT);
        for (size_t j = 0; j < COUNT; j++) {
            const Vector normal = vector_unit(
                vector_cross(vector_add_scaled(place_of(&water[4][j]), place_of(&water[3][j]), -1),
                             vector_add_scaled(place_of(&water[2][j]), place_of(&water[1][j]), -1)));
            expect_within("nx", water[0][j].normal[0], normal.x, 0.003);
            expect_within("nz", water[0][j].normal[2], normal.z, 0.003);
        }
        for (size_t j = 0; j < G_N_ELEMENTS(starts); j++)
            g_free(water[j]);
    }
}

static void normals_agree_with_finite_differences(void **state) {
    on_each_device(state, check_normals);
}

static void check_camera_and_seed(trc_renderer *renderer) {
    enum { COUNT = 100 };
    g_auto(Shot) near = sea_with("seed=0");
    g_auto(Shot) far = sea_with("camera.eye=50000,900,-20000");
    g_auto(Shot) other = sea_with("seed=1");
    g_autofree trc_surface_point *water = survey(renderer, &near, TRC_PROBE_REST, ORIGIN, SCATTER, COUNT);
    g_autofree trc_surface_point *same = survey(renderer, &far, TRC_PROBE_REST, ORIGIN, SCATTER, COUNT);
    g_autofree trc_surface_point *different =
        survey(renderer, &other, TRC_PROBE_REST, ORIGIN, SCATTER, COUNT);
    double difference = 0;
    for (size_t i = 0; i < COUNT; i++) {
        expect_within("y", same[i].y, water[i].y, 1e-4);
        expect_within("nx", same[i].normal[0], water[i].normal[0], 1e-4);
        difference += fabs(different[i].y - water[i].y) / COUNT;
    }
    assert_true(difference > 0.3);
}

static void the_seed_changes_the_sea_and_the_camera_does_not(void **state) {
    on_each_device(state, check_camera_and_seed);
}

// Far above the peak all three spectra fall as frequency^-5. Near it JONSWAP is 3.3 times Pierson-Moskowitz,
// and for long waves TMA is JONSWAP times frequency^2 * depth / 2g.
static void the_spectra_differ_as_published(void **state G_GNUC_UNUSED) {
    g_auto(Shot) plain = sea_with("spectrum.kind=pierson-moskowitz depth=1");
    g_auto(Shot) peaked = sea_with("spectrum.kind=jonswap depth=1");
    g_auto(Shot) shallow = sea_with("spectrum.kind=tma depth=1");
    size_t count = 0, peak = 0;
    const trc_wave *pm = trc_scene_waves(plain.scene, &count),
                   *jonswap = trc_scene_waves(peaked.scene, &count);
    const trc_wave *tma = trc_scene_waves(shallow.scene, &count);
    for (size_t i = 0; i < count; i++)
        peak = pm[i].amplitude > pm[peak].amplitude ? i : peak;
    const size_t last = count - 1, short_one = count - 40;
    const double at_peak =
        pow(pm[last].amplitude / pm[peak].amplitude * jonswap[peak].amplitude / jonswap[last].amplitude, 2);
    const double left =
        pow(jonswap[last].amplitude / jonswap[peak].amplitude * tma[peak].amplitude / tma[last].amplitude, 2);
    expect_within("the peak's period", 2 * G_PI / pm[peak].frequency, 6.5, 1e-9);
    expect_within("the enhancement", at_peak, 3.3, 1e-6);
    expect_within("the shallow share", left, pow(pm[peak].frequency, 2) / (2 * GRAVITY), 1e-3);
    // Steps there grow with the frequency, so a wave's energy falls as the fourth power.
    expect_within("the tail",
                  2 * log(pm[last].amplitude / pm[short_one].amplitude) /
                      log(pm[last].frequency / pm[short_one].frequency),
                  -4, 0.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(four_deviations_are_the_significant_height),
                                       cmocka_unit_test(a_buoy_s_spectrum_peaks_at_the_period),
                                       cmocka_unit_test(waves_travel_along_their_heading),
                                       cmocka_unit_test(one_wave_has_sharp_crests_and_the_speed_of_its_depth),
                                       cmocka_unit_test(under_one_point_in_100000_folds),
                                       cmocka_unit_test(normals_agree_with_finite_differences),
                                       cmocka_unit_test(the_seed_changes_the_sea_and_the_camera_does_not),
                                       cmocka_unit_test(the_spectra_differ_as_published)};
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
