// The open sea's waves, measured through trc_probe as a buoy or a survey would measure a real sea.
#include "support/picture.h"

#include "metal_table.h"
#include "sea/statistics.h"

static const double GRAVITY = 9.81;

static void expect_within(const char *what, double actual, double expected, double tolerance) {
    if (!(fabs(actual - expected) <= tolerance))
        fail_msg("%s is %.6f, not within %g of %.6f", what, actual, tolerance, expected);
}

static Shot sea_with(const char *settings) {
    Shot shot = shot_new("open-sea", 64, 36, 0);
    shot_set(&shot, "waves=256");
    shot_set(&shot, "%s", settings);
    return shot;
}

// Sums over a scene's table, by linear theory.
typedef struct Moments {
    double height, rise, slope; // variances of the height, its rate, and its slope
    double airy, sway;          // of the level speed: as Airy has it, and as the table does
    double heading, peak;       // degrees and s, with the highest waves counting most
} Moments;

static Moments moments_of(const trc_scene *scene) {
    size_t count = 0;
    const trc_wave *waves = trc_scene_waves(scene, &count);
    Moments sum = {0};
    double x = 0, z = 0, weights = 0;
    for (const trc_wave *wave = waves; wave < waves + count - 1; wave++) {
        const double variance = pow(wave->amplitude, 2) / 2, rise = variance * pow(wave->frequency, 2);
        sum.height += variance;
        sum.rise += rise;
        sum.slope += variance * pow(wave->wavenumber, 2);
        sum.airy += rise / pow(tanh(wave->wavenumber * trc_scene_number(scene, "depth")), 2);
        sum.sway += pow(wave->pinch * fmin(1, wave->amplitude / 1e-4) * wave->frequency, 2) / 2;
        x += variance * wave->heading_x;
        z += variance * wave->heading_z;
    }
    sum.heading = atan2(x, -z) * 180 / G_PI;
    // Young's peak: the mean frequency, weighted by a high power of a smoothed spectrum.
    for (double period = 0.3; period < 30; period *= 1.02) {
        double density = 0;
        for (const trc_wave *wave = waves; wave < waves + count - 1; wave++)
            density += pow(wave->amplitude, 2) * period *
                       fmax(0.05 - fabs(wave->frequency * period / (2 * G_PI) - 1), 0);
        sum.peak += pow(density, 12) / (period * period);
        weights += pow(density, 12) / period;
    }
    sum.peak = weights / sum.peak;
    return sum;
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
    FOR_RENDERERS (renderer, state)
        check_heights(*renderer);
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
    FOR_RENDERERS (renderer, state)
        check_periods(*renderer);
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
    FOR_RENDERERS (renderer, state)
        check_headings(*renderer);
}

// A rider who keeps pace with a wave stays at one height. Linear theory gives its speed over 3 m of water.
static void check_single_wave(trc_renderer *renderer) {
    enum { COUNT = 1000 };
    g_auto(Shot) shot = sea_with("waves=1 spectrum.heading=90 spectrum.period=6 depth=3 spectrum.hs=1.5");
    size_t count = 0;
    const double k = trc_scene_waves(shot.scene, &count)->wavenumber, speed = sqrt(GRAVITY * tanh(3 * k) / k);
    expect_within("the period", 2 * G_PI / (k * speed), 6, 0.03 * 6);
    const trc_wave wave = *trc_scene_waves(shot.scene, &count);
    const double level = trc_scene_waves(shot.scene, &count)[1].amplitude, stride = 2 * G_PI / k / COUNT;
    g_autofree trc_surface_point *ride =
        survey(renderer, &shot, TRC_PROBE_WORLD, ORIGIN,
               (trc_probe_point){0.1 * speed * wave.heading_x, 0.1 * speed * wave.heading_z, 0.1}, COUNT);
    g_autofree trc_surface_point *line =
        survey(renderer, &shot, TRC_PROBE_WORLD, ORIGIN,
               (trc_probe_point){stride * wave.heading_x, stride * wave.heading_z, 0}, COUNT);
    double crest_share = 0;
    for (size_t i = 0; i < COUNT; i++) {
        expect_within("the rider's height", ride[i].y, ride[0].y, 1e-4);
        crest_share += line[i].y > level ? 1.0 / COUNT : 0;
    }
    // A trochoid is above its rest level for 1/2 - pinch * k / pi of its length.
    expect_within("the crest's share", crest_share, 0.5 - 1.5 / sqrt(8) / tanh(3 * k) * k / G_PI, 0.003);
}

static void one_wave_has_sharp_crests_and_the_speed_of_its_depth(void **state) {
    FOR_RENDERERS (renderer, state)
        check_single_wave(*renderer);
}

static void check_folds(trc_renderer *renderer) {
    enum { COUNT = 500000 };
    static const char *const CASES[] = {"spectrum.hs=6 spectrum.spread=0",
                                        "spectrum.hs=8 spectrum.period=8 height=2"};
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
    FOR_RENDERERS (renderer, state)
        check_folds(*renderer);
}

static Vector place_of(const trc_surface_point *water) {
    return (Vector){water->x, water->y, water->z};
}

static void check_normals(trc_renderer *renderer) {
    enum { COUNT = 300 };
    static const double STEP = 0.002; // m
    static const char *const SCENES[] = {"open-sea", "pond"};
    for (size_t i = 0; i < G_N_ELEMENTS(SCENES); i++) {
        // The full sea's heights have too much rounding to difference; test_hits puts its normals to the
        // oracle.
        g_auto(Shot) shot = i == 0 ? sea_with("seed=0") : shot_new(SCENES[i], 64, 36, 0);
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
    FOR_RENDERERS (renderer, state)
        check_normals(*renderer);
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
    FOR_RENDERERS (renderer, state)
        check_camera_and_seed(*renderer);
}

static void the_full_sea_has_the_height_periods_and_heading_asked_for(void **state G_GNUC_UNUSED) {
    // Tp / Tz is 1.286 at gamma 3.3, 1.408 at 1, and 1.207 at 7, by integrating JONSWAP's formula.
    static const struct {
        const char *settings;
        double hs, period, ratio, heading;
    } CASES[] = {{"seed=0", 2, 6.5, 1.286, -25},
                 {"spectrum.hs=4 spectrum.period=9 spectrum.spread=0 spectrum.heading=170", 4, 9, 1.286, 170},
                 {"spectrum.hs=0.3 spectrum.period=14 wind=1", 0.3, 14, 1.286, -25 + 0.9 * 180 / G_PI},
                 {"spectrum.wind_speed=15 spectrum.fetch=50000", 1.713, 5.664, 1.286, -25},
                 {"spectrum.hs=0 swell.hs=2 swell.period=25 height=0.5", 1, 25, 1, 35},
                 {"spectrum.gamma=7 spectrum.hs=3.5", 3.5, 6.5, 1.207, -25},
                 {"spectrum.kind=pierson-moskowitz spectrum.hs=8 spectrum.period=10", 8, 10, 1.408, -25}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Shot) shot = sea_with(CASES[i].settings);
        shot_set(&shot, "waves=0");
        const Moments found = moments_of(shot.scene);
        const double crossing = CASES[i].period / CASES[i].ratio;
        expect_within(CASES[i].settings, 4 * sqrt(found.height), CASES[i].hs, 0.005 * CASES[i].hs);
        expect_within(CASES[i].settings, found.peak, CASES[i].period, 0.04 * CASES[i].period);
        expect_within(CASES[i].settings, 2 * G_PI * sqrt(found.height / found.rise), crossing,
                      0.02 * crossing);
        expect_within(CASES[i].settings, found.heading, CASES[i].heading, 0.5);
    }
}

// m^2 in the waves whose frequencies lie between two multiples of the peak's.
static double variance_between(const char *settings, double low, double high) {
    g_auto(Shot) shot = sea_with(settings);
    shot_set(&shot, "waves=0 depth=1");
    size_t count = 0;
    double variance = 0;
    for (const trc_wave *wave = trc_scene_waves(shot.scene, &count); count--; wave++) {
        const double ratio = wave->frequency * 6.5 / (2 * G_PI);
        variance += ratio > low && ratio < high ? pow(wave->amplitude, 2) / 2 : 0;
    }
    return variance;
}

static double peak_over_tail(const char *settings) {
    return variance_between(settings, 0.97, 1.03) / variance_between(settings, 5, 7);
}

// Above the peak all three spectra fall as frequency^-5. At it JONSWAP is gamma times Pierson-Moskowitz, a
// little less across a band, and for long waves TMA is JONSWAP times frequency^2 * depth / 2g.
static void the_spectra_differ_as_published(void **state G_GNUC_UNUSED) {
    const double plain = peak_over_tail("spectrum.kind=pierson-moskowitz"), peaked = peak_over_tail("seed=0");
    expect_within("the enhancement", peaked / plain, 3.3 * 0.97, 0.1);
    expect_within("that at gamma 1", peak_over_tail("spectrum.gamma=1") / plain, 1, 1e-6);
    expect_within("the shallow share", peak_over_tail("spectrum.kind=tma") / peaked,
                  pow(2 * G_PI / 6.5, 2) / (2 * GRAVITY), 0.003);
    expect_within("the fall", log2(variance_between("seed=0", 4, 6) / variance_between("seed=0", 2, 3)), -4,
                  0.15);
}

static void check_mean_level(trc_renderer *renderer) {
    static const struct {
        const char *settings;
        size_t count;
    } CASES[] = {{"waves=256", 40000}, {"waves=32 depth=15", 40000}, {"waves=0", 3000}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Shot) shot = sea_with("spectrum.hs=8 spectrum.period=10");
        shot_set(&shot, "%s", CASES[i].settings);
        g_autofree trc_surface_point *water =
            survey(renderer, &shot, TRC_PROBE_WORLD, ORIGIN, (trc_probe_point){0, 0, 1.7}, CASES[i].count);
        double mean = 0;
        for (size_t j = 0; j < CASES[i].count; j++)
            mean += water[j].y / (double)CASES[i].count;
        expect_within(CASES[i].settings, mean, 0, 0.025);
    }
}

static void the_mean_level_at_a_fixed_point_is_0(void **state) {
    FOR_RENDERERS (renderer, state)
        check_mean_level(*renderer);
}

static void check_speeds(trc_renderer *renderer) {
    enum { COUNT = 6000 };
    // In all of them Hs is at most Tp^2 / 12.
    static const char *const CASES[] = {"seed=0",
                                        "spectrum.hs=0.05 spectrum.period=10",
                                        "spectrum.hs=0.02 spectrum.period=0.5",
                                        "spectrum.hs=12 spectrum.period=12 spectrum.kind=pierson-moskowitz",
                                        "spectrum.hs=0.3 swell.hs=3 swell.period=6",
                                        "spectrum.hs=1 spectrum.period=8 depth=2"};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Shot) shot = sea_with(CASES[i]);
        g_autofree trc_surface_point *water =
            survey(renderer, &shot, TRC_PROBE_WORLD, ORIGIN, SCATTER, COUNT);
        double square = 0;
        for (size_t j = 0; j < COUNT; j++)
            square += (pow(water[j].velocity[0], 2) + pow(water[j].velocity[2], 2)) / COUNT;
        expect_within(CASES[i], sqrt(square / moments_of(shot.scene).airy), 1, 0.1);
        shot_set(&shot, "waves=0");
        const Moments full = moments_of(shot.scene);
        expect_within(CASES[i], sqrt(full.sway / full.airy), 1, 0.06);
    }
}

static void the_water_moves_at_airy_s_speed(void **state) {
    FOR_RENDERERS (renderer, state)
        check_speeds(*renderer);
}

// Airy's speed is amplitude * frequency * coth(kd), and a given pinch takes the place of that last factor.
static void check_listed_orbits(trc_renderer *renderer) {
    enum { COUNT = 200 };
    static const char *const CASES[] = {"", ", pinch: 1"};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_autofree char *yaml = g_strdup_printf(
            "{base: open-sea, depth: 2, wave_list: [{length: 60, amplitude: 0.1%s}]}", CASES[i]);
        g_auto(Shot) shot = {trc_scene_from_yaml("shallow", yaml, NULL), .words = g_string_new(NULL)};
        g_autofree trc_surface_point *water =
            survey(renderer, &shot, TRC_PROBE_WORLD, ORIGIN, (trc_probe_point){0, 0, 0.07}, COUNT);
        double fastest = 0;
        for (size_t j = 0; j < COUNT; j++)
            fastest = fmax(fastest, fabs(water[j].velocity[2]));
        expect_within(yaml, fastest, i == 0 ? 0.223 : 0.046, 0.001);
    }
}

static void a_listed_wave_s_orbit_flattens_in_shallow_water(void **state) {
    FOR_RENDERERS (renderer, state)
        check_listed_orbits(*renderer);
}

static void check_slopes(trc_renderer *renderer) {
    enum { COUNT = 1500 };
    // The last is a sea given by its height, which 12.4 m/s raises over the default fetch.
    static const struct {
        const char *settings;
        double wind;
    } CASES[] = {{"waves=0 spectrum.wind_speed=3", 3},
                 {"waves=0 spectrum.wind_speed=7 spectrum.kind=pierson-moskowitz", 7},
                 {"spectrum.wind_speed=10", 10},
                 {"spectrum.wind_speed=10 spectrum.fetch=3000", 10},
                 {"waves=0 spectrum.wind_speed=14", 14},
                 {"spectrum.hs=2", 12.4}};
    for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
        g_auto(Shot) shot = sea_with(CASES[i].settings);
        g_autofree trc_surface_point *water =
            survey(renderer, &shot, TRC_PROBE_WORLD, ORIGIN, SCATTER, COUNT);
        double waves = 0, cox_munk = 0.003 + 0.00512 * CASES[i].wind;
        for (size_t j = 0; j < COUNT; j++)
            waves += (pow(water[j].normal[1], -2) - 1) / COUNT;
        SeaState sea = {0};
        sea_state_update(&sea, shot.scene, 0, &(SeaView){.tiled = true});
        expect_within(CASES[i].settings, (waves + 2 * sea_roughness(&sea).least) / cox_munk, 1, 0.12);
        expect_within(CASES[i].settings, waves / cox_munk, 0.8, 0.2);
        sea_state_clear(&sea);
    }
}

static void slopes_are_cox_and_munk_s(void **state) {
    FOR_RENDERERS (renderer, state)
        check_slopes(*renderer);
}

// The figures are from 0.1's `waves` and `probe`. Its waves have moved a little, so the water is nearly the
// same only near the origin and time 0.
static void a_sea_that_0_1_saved_keeps_its_weather(void **state) {
    static const char *const PATHS[] = {"tests/saved/0.1-open-sea.yaml", "tests/saved/0.1-open-sea.png"};
    static const double HEIGHTS[] = {0.459,  0.027,  -0.355, -0.504, 0.002,  -0.018,
                                     -0.473, -0.753, -0.649, -0.439, -0.257, -0.118};
    for (size_t i = 0; i < G_N_ELEMENTS(PATHS); i++) {
        g_auto(Shot) shot = shot_new(PATHS[i], 8, 8, 0);
        const Moments found = moments_of(shot.scene);
        expect_within("the count", trc_scene_number(shot.scene, "waves"), 256, 0);
        expect_within("Hs", 4 * sqrt(found.height), 2.181, 0.005);
        expect_within("Tz", 2 * G_PI * sqrt(found.height / found.rise), 5.661, 0.1);
        for (size_t row = 0; row < 3; row++) {
            g_autofree trc_surface_point *water =
                survey(g_ptr_array_index((GPtrArray *)*state, 0), &shot, TRC_PROBE_REST,
                       (trc_probe_point){-18, 12.0 * (double)row - 12, 0}, (trc_probe_point){12, 0, 0}, 4);
            for (size_t j = 0; j < 4; j++)
                expect_within("the height", water[j].y, HEIGHTS[4 * row + j], 0.1);
        }
    }
}

// A tiled sea finds the water under the eye by a sum of its own.
static void an_eye_is_refused_only_under_the_water(void **state) {
    for (int i = 0; i < 4; i++) {
        g_auto(Shot) shot = sea_with("waves=0 spectrum.hs=6 spectrum.period=9 filter=off");
        const trc_probe_point place = {-70000.0 * i, 300.0 * i, shot.frame.time = 3600.0 * i};
        g_autofree trc_surface_point *water =
            survey(g_ptr_array_index((GPtrArray *)*state, 0), &shot, TRC_PROBE_WORLD, place, ORIGIN, 1);
        static const double GAPS[] = {-1, -0.002, 0.002, 1};
        for (size_t j = 0; j < G_N_ELEMENTS(GAPS); j++) {
            assert_true(trc_scene_set_numbers(shot.scene, "camera.eye",
                                              (double[]){place.x, water->y + GAPS[j], place.z}, 3, NULL));
            assert_true(trc_frame_check(shot.scene, &shot.frame, NULL) == (GAPS[j] > 0));
        }
    }
}

static void only_a_spectrum_has_a_full_sea(void **state G_GNUC_UNUSED) {
    g_auto(Shot) shot = sea_with("waves=0");
    trc_error error;
    assert_null(metal_table_source(shot.scene, &error));
    assert_non_null(strstr(error.message, "waves=256"));
    shot_set(&shot, "model=pond");
    expect_within("the count", trc_scene_number(shot.scene, "waves"), 256, 0);
    assert_false(trc_scene_set(shot.scene, "waves", "0", NULL));
}

// Each parameter is at one end of its range, or where it was.
static void any_weather_gives_finite_waves(void **state G_GNUC_UNUSED) {
    static const char *const ENDS[][3] = {{"spectrum.hs", "1e-160", "20"},
                                          {"spectrum.period", "0.5", "25"},
                                          {"spectrum.wind_speed", "0.5", "30"},
                                          {"spectrum.fetch", "10", "1e7"},
                                          {"spectrum.spread", "0", "2"},
                                          {"spectrum.gamma", "1", "10"},
                                          {"swell.hs", "1e-20", "20"},
                                          {"swell.period", "0.5", "25"},
                                          {"spectrum.kind", "tma", "pierson-moskowitz"},
                                          {"depth", "0.01", "11000"},
                                          {"height", "0", "2"},
                                          {"waves", "1", "4096"},
                                          {"speed", "0", "2.5"},
                                          {"loop", "0.001", "1e7"},
                                          {"time_offset", "-1e8", "1e8"}};
    g_autoptr(GRand) random = g_rand_new_with_seed(1);
    for (int i = 0; i < 200; i++) {
        g_auto(Shot) shot = sea_with("waves=0");
        for (size_t j = 0; j < G_N_ELEMENTS(ENDS); j++)
            if (g_rand_boolean(random))
                shot_set(&shot, "%s=%s", ENDS[j][0], ENDS[j][g_rand_int_range(random, 1, 3)]);
        SeaState sea = {0};
        sea_state_for_picture(&sea, shot.scene, 47, &(SeaView){{0, 7, 0}, .tiled = true});
        const Whitecaps caps = sea.constants.whitecaps;
        double sum =
            sea.clearance + sea_roughness(&sea).least + caps.onset + caps.unseen + caps.weights[1] + caps.age;
        size_t count = 0;
        for (const trc_wave *wave = trc_scene_waves(shot.scene, &count); count--; wave++)
            sum += wave->heading_x + wave->amplitude + wave->pinch + wave->frequency + wave->phase;
        if (!isfinite(sum) || caps.unseen < 0)
            fail_msg("%s", shot.words->str);
        sea_state_clear(&sea);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(four_deviations_are_the_significant_height),
        cmocka_unit_test(a_buoy_s_spectrum_peaks_at_the_period),
        cmocka_unit_test(waves_travel_along_their_heading),
        cmocka_unit_test(one_wave_has_sharp_crests_and_the_speed_of_its_depth),
        cmocka_unit_test(under_one_point_in_100000_folds),
        cmocka_unit_test(normals_agree_with_finite_differences),
        cmocka_unit_test(the_seed_changes_the_sea_and_the_camera_does_not),
        cmocka_unit_test(the_full_sea_has_the_height_periods_and_heading_asked_for),
        cmocka_unit_test(the_spectra_differ_as_published),
        cmocka_unit_test(the_mean_level_at_a_fixed_point_is_0),
        cmocka_unit_test(the_water_moves_at_airy_s_speed),
        cmocka_unit_test(a_listed_wave_s_orbit_flattens_in_shallow_water),
        cmocka_unit_test(slopes_are_cox_and_munk_s),
        cmocka_unit_test(an_eye_is_refused_only_under_the_water),
        cmocka_unit_test(only_a_spectrum_has_a_full_sea),
        cmocka_unit_test(any_weather_gives_finite_waves),
        cmocka_unit_test(a_sea_that_0_1_saved_keeps_its_weather)};
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
