// The baked sky: an image's sun, the weather, and that every method is lit by it.
#include "media/exr_file.h"
#include "render/prepared.h"
#include "support/near.h"
#include "support/scratch.h"
#include "support/tracing.h"

#include <sys/time.h>
#include <unistd.h>

enum { WIDTH = 256, HEIGHT = 128 };
// The corner that the sun's four texels share: 45 degrees up, toward +x.
enum { SUN_COLUMN = 3 * WIDTH / 4, SUN_ROW = HEIGHT / 4 };
static const double IRRADIANCE = 5;

static void *folder; // the state of a scratch folder

// The sky's radiance is `left` toward -x, and `right` toward +x. A lamp mirrors the sun's place.
static const char *write_lit_sky(const char *name, float left, float right, double sun, double lamp) {
    g_autofree float *grey = g_new(float, (size_t)WIDTH *HEIGHT);
    const double step = G_PI / HEIGHT, area = 2 * step * (cos(G_PI / 4 - step) - cos(G_PI / 4 + step));
    for (int i = 0; i < WIDTH * HEIGHT; i++) {
        bool is_left = i % WIDTH < WIDTH / 2;
        bool is_spot = fabs(i % WIDTH + 0.5 - (is_left ? WIDTH - SUN_COLUMN : SUN_COLUMN)) < 1 &&
                       abs(2 * (i / WIDTH - SUN_ROW) + 1) < 2;
        grey[i] = (is_left ? left : right) + (is_spot ? (float)((is_left ? lamp : sun) / area) : 0);
    }
    if (!check_exr_support(NULL))
        skip();
    const char *path = scratch_path(&folder, name);
    trc_output *output = trc_output_open(path, NULL);
    assert_true(write_exr(output, &(FloatImage){WIDTH, HEIGHT, (const char *[]){"Y"}, 1, .values = grey},
                          NULL, 0, NULL));
    assert_true(trc_output_commit(output, NULL));
    return path;
}

static const char *write_sky(const char *name, float left, float right, double irradiance) {
    return write_lit_sky(name, left, right, irradiance, 0);
}

static const SkyGrid *bake(PreparedFrame *prepared, const Shot *shot) {
    assert_true(frame_prepare(prepared, shot->scene, &shot->frame, NULL) &&
                frame_prepare_sky(prepared, NULL));
    return &prepared->sky.grid;
}

static void an_image_s_sun_is_taken_out_with_all_its_light(void **state G_GNUC_UNUSED) {
    g_auto(PreparedFrame) prepared = {0};
    g_auto(Shot) shot = shot_new("open-sea", 640, 360, 0);
    shot_set(&shot, "path.sky_file=%s path.sky_turn=90", write_sky("sunny.exr", 0.5f, 0.5f, IRRADIANCE));
    const SkyGrid *sky = bake(&prepared, &shot);
    assert_near(sky->day.sun.x, 0, 1e-3);
    assert_near(sky->day.sun.y, G_SQRT2 / 2, 1e-3);
    assert_near(sky->day.sun.z, -G_SQRT2 / 2, 1e-3);
    assert_near(sky->day.sunlight.y, IRRADIANCE, 0.002 * IRRADIANCE);
    assert_near(sky->day.skylight.y, 0.5, 0.002);
    shot_set(&shot, "path.sky_file=%s", write_sky("sunless.exr", 0.5f, 50, 0));
    assert_near(bake(&prepared, &shot)->day.sunlight.y, 0, 0);
}

static void an_image_that_is_rewritten_within_a_second_is_read_again(void **state G_GNUC_UNUSED) {
    g_auto(PreparedFrame) prepared = {0};
    g_auto(Shot) shot = shot_new("open-sea", 64, 36, 0);
    for (int i = 1; i <= 2; i++) {
        const char *path = write_sky("changing.exr", (float)i, (float)i, 0);
        assert_int_equal(truncate(path, 1 << 20), 0); // pads both to one size
        assert_int_equal(utimes(path, (struct timeval[]){{1000, 0}, {1000, 1000 * i}}), 0);
        shot_set(&shot, "path.sky_file=%s", path);
        assert_near(bake(&prepared, &shot)->day.skylight.y, i, 0.01);
    }
}

static const char WHITE_BED[] = "height=0 water.scattering=0 water.absorption=0,0,0 water.bed=1,1,1 depth=2 "
                                "camera.eye=0,5,0 camera.aim=0,0,0.01 camera.zoom=20";

// All that enters clear water over a white bed leaves it again, spread evenly and then refracted.
static double sunlit_bed(void) {
    static const double DIFFUSE_REFLECTANCE = 0.0664; // of water, from the air
    double entering = IRRADIANCE * cos(G_PI / 4) * (1 - reflectance(G_PI / 4));
    return entering / G_PI * (1 - reflectance(1e-3)) / (1 - DIFFUSE_REFLECTANCE);
}

static void that_sun_lights_the_bed(void **state) {
    g_auto(Shot) shot = shot_new("ocean", 16, 16, 0);
    shot_set(&shot, "%s path.sky_file=%s", WHITE_BED, write_sky("night.exr", 0, 0, IRRADIANCE));
    FOR_RENDERERS (renderer, state) {
        g_autofree trc_path_pixel *pixels = trace(*renderer, &shot, 256);
        expect_near(&shot, mean_channel(&shot, pixels, 1), sunlit_bed(), 0.03);
    }
}

// Only the brighter of two spots becomes the sun.
static void a_lamp_lights_the_bed_without_specks(void **state) {
    enum { SIDE = 32 };
    g_auto(Shot) shot = shot_new("ocean", SIDE, SIDE, 0);
    shot_set(&shot, "%s path.sky_file=%s", WHITE_BED,
             write_lit_sky("lamp.exr", 0, 0, IRRADIANCE, IRRADIANCE / 2));
    FOR_RENDERERS (renderer, state) {
        g_autofree trc_path_pixel *pixels = trace(*renderer, &shot, 256);
        const double expected = 1.5 * sunlit_bed();
        expect_near(&shot, mean_channel(&shot, pixels, 1), expected, 0.03);
        for (size_t i = 0; i < shot_pixels(&shot); i++)
            assert_true(pixels[i].colour[1] < 1.5 * expected);
    }
}

// One renderer draws them all, so a sky that it kept too long would show.
static void an_image_lights_every_method(void **state) {
    static const trc_method METHODS[] = {TRC_METHOD_MARCH, TRC_METHOD_WALK, TRC_METHOD_GRID,
                                         TRC_METHOD_RASTER, TRC_METHOD_PATH};
    enum { SIDE = 32, LOW_ROW = 4 * SIDE * 15, LAST = 4 * (SIDE - 1) };
    const char *paths[] = {write_sky("left.exr", 2, 0.1f, 0), write_sky("right.exr", 0.2f, 4, 0)};
    g_auto(Shot) shot = shot_new("open-sea", SIDE, SIDE, 0);
    shot_set(&shot, "spectrum.hs=0.2 grid=64");
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < 2 * G_N_ELEMENTS(METHODS); i++) {
            shot.frame.method = METHODS[i / 2];
            shot.frame.samples = shot.frame.method == TRC_METHOD_PATH ? 256 : 1;
            if (!trc_renderer_use(*renderer, shot.frame.method, NULL))
                continue;
            shot_set(&shot, "path.sky_file=%s path.exposure=%d", paths[i % 2], -(int)(i % 2));
            g_autofree uint8_t *rgba = shot_render(&shot, *renderer);
            const uint8_t *bright = rgba + (i % 2 ? LAST : 0), *dark = rgba + (i % 2 ? 0 : LAST);
            assert_near(bright[0], 255 * tone_channel(2), 1);
            assert_near(dark[0], 255 * tone_channel(0.1f), 1);
            assert_true(bright[LOW_ROW] > dark[LOW_ROW] + 60);
        }
}

static size_t upper_texels(const SkyGrid *sky) {
    return (size_t)(sky_row(sky, 3 * sky->map.rows / 4) - sky->texels);
}

static void clouds_close_to_an_overcast(void **state G_GNUC_UNUSED) {
    g_auto(PreparedFrame) clear = {0};
    g_auto(PreparedFrame) cloudy = {0};
    g_auto(Shot) shot = shot_new("open-sea", 64, 36, 0);
    shot_set(&shot, "clouds=0");
    const V3 *blue = bake(&clear, &shot)->texels;
    double last_cover = 0;
    for (int step = 1; step <= 4; step++) {
        shot_set(&shot, "clouds=%g", step / 4.0);
        const SkyGrid *sky = bake(&cloudy, &shot);
        double cover = 0, bluest = 0;
        for (size_t i = 0; i < upper_texels(sky); i++) {
            cover += (fabsf(sky->texels[i].x / blue[i].x - 1) > 0.2f) / (double)upper_texels(sky);
            bluest = fmax(bluest, sky->texels[i].z / sky->texels[i].x);
        }
        assert_true(step < 4 ? cover > last_cover + 0.1 && sky->day.sunlight.y > 0
                             : bluest < 1.5 && sky->day.sunlight.y == 0);
        last_cover = cover;
    }
}

// Clouds scatter forward, so flat ones would be brighter with the sun behind them.
static void clouds_shade_themselves(void **state G_GNUC_UNUSED) {
    g_auto(PreparedFrame) one = {0};
    g_auto(PreparedFrame) other = {0};
    g_auto(Shot) shot = shot_new("open-sea", 64, 36, 0);
    shot_set(&shot, "clouds=0.45 sun.elevation=15 sun.azimuth=180");
    const SkyGrid *front = bake(&one, &shot);
    shot_set(&shot, "sun.azimuth=50");
    const SkyGrid *back = bake(&other, &shot);
    int white = 0, shaded = 0;
    for (size_t i = 0; i < upper_texels(front); i++)
        if (fabs((double)(i % (size_t)front->map.columns) / front->map.columns - 0.5) < 0.08 &&
            front->texels[i].x > 0.7f) {
            white++;
            shaded += back->texels[i].x < 0.5f * front->texels[i].x;
        }
    assert_true(white > 30 && shaded > white / 5);
}

static void a_picture_does_not_depend_on_those_before_it(void **state) {
    g_auto(Shot) shot = shot_new("open-sea", 320, 180, 0);
    shot_set(&shot, "camera.roll=20 camera.zoom=12"); // which takes a large map
    FOR_RENDERERS (renderer, state) {
        shot_set(&shot, "clouds=0.51 camera.aim=0,12,30");
        g_autofree uint8_t *first = shot_render(&shot, *renderer);
        shot_set(&shot, "camera.aim=30,15,-30");
        g_autofree uint8_t *turned = shot_render(&shot, *renderer);
        shot_set(&shot, "camera.aim=0,12,30");
        g_autofree uint8_t *back = shot_render(&shot, *renderer);
        assert_memory_equal(first, back, 4 * shot_pixels(&shot));
        shot_set(&shot, "clouds=0");
        g_free(shot_render(&shot, *renderer));
        shot_set(&shot, "clouds=0.51 camera.aim=30,15,-30");
        g_autofree uint8_t *afresh = shot_render(&shot, *renderer);
        assert_memory_equal(turned, afresh, 4 * shot_pixels(&shot));
    }
}

// From the third on, most rays are not marched. Each sun parts other clouds.
static void clouds_lit_again_are_as_if_baked_afresh(void **state G_GNUC_UNUSED) {
    static const char *const STEPS[] = {
        "clouds=0.5",     "sun.azimuth=-20", "sun.azimuth=5 sun.elevation=10", "visibility=9000", "seed=1",
        "sun.azimuth=40", "clouds=0.4"};
    g_auto(PreparedFrame) kept = {0};
    g_auto(Shot) shot = shot_new("open-sea", 64, 36, 0);
    for (size_t i = 0; i < G_N_ELEMENTS(STEPS); i++) {
        g_auto(PreparedFrame) fresh = {0};
        shot_set(&shot, "%s", STEPS[i]);
        const SkyGrid *expected = bake(&fresh, &shot);
        assert_true(memcmp((const void *)bake(&kept, &shot)->texels, (const void *)expected->texels,
                           sky_grid_bytes(expected)) == 0);
        assert_true(i != 3 || kept.sky.weather.crossings);
    }
}

static void a_seed_gives_a_spectrum_other_clouds(void **state G_GNUC_UNUSED) {
    g_auto(PreparedFrame) prepared = {0};
    for (int is_spectrum = 0; is_spectrum < 2; is_spectrum++) {
        g_auto(Shot) shot = shot_new(is_spectrum ? "open-sea" : "ocean", 64, 36, 0);
        shot_set(&shot, "look=daylight");
        float first = bake(&prepared, &shot)->day.skylight.x;
        shot_set(&shot, "seed=1");
        assert_int_equal(bake(&prepared, &shot)->day.skylight.x != first, is_spectrum);
    }
}

static void an_overcast_sea_is_as_bright_and_less_noisy_than_the_exact_one(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = shot_new("open-sea", 24, 12, 0);
        shot_set(&shot, "clouds=1 camera.aim=0,0,6");
        g_autofree trc_path_pixel *usual = trace(*renderer, &shot, 64);
        shot_set(&shot, "path.exact=on");
        g_autofree trc_path_pixel *exact = trace(*renderer, &shot, 64),
                                  *truth = trace(*renderer, &shot, 1024);
        expect_near(&shot, mean_channel(&shot, usual, 1), mean_channel(&shot, truth, 1), 0.03);
        assert_true(rms_difference(usual, truth, shot_pixels(&shot)) <
                    0.75 * rms_difference(exact, truth, shot_pixels(&shot)));
    }
}

// Calm water straight below is nearly black, so its light is the fog's: 95 % at the visibility.
static void fog_leaves_a_twentieth_at_the_visibility(void **state) {
    g_auto(PreparedFrame) prepared = {0};
    g_auto(Shot) shot = shot_new("open-sea", 4, 4, 0);
    shot_set(&shot, "height=0 foam=0 visibility=100 camera.aim=0,0,0.01 camera.zoom=50");
    FOR_RENDERERS (renderer, state)
        for (int i = 0; i < 4; i++) {
            const int height = i % 2 ? 100 : 25;
            shot.frame.method = i < 2 ? TRC_METHOD_MARCH : TRC_METHOD_PATH;
            shot.frame.samples = i < 2 ? 1 : 256;
            shot_set(&shot, "camera.eye=0,%d,0", height);
            g_autofree uint8_t *rgba = shot_render(&shot, *renderer);
            double passed = pow(0.05, height / 100.0), fog = bake(&prepared, &shot)->map.airlight.x;
            assert_near(rgba[0], 255 * tone_channel((float)(fog * (1 - passed + 0.02 * passed))), 1);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_image_s_sun_is_taken_out_with_all_its_light),
        cmocka_unit_test(an_image_that_is_rewritten_within_a_second_is_read_again),
        cmocka_unit_test(that_sun_lights_the_bed),
        cmocka_unit_test(a_lamp_lights_the_bed_without_specks),
        cmocka_unit_test(an_image_lights_every_method),
        cmocka_unit_test(clouds_close_to_an_overcast),
        cmocka_unit_test(clouds_shade_themselves),
        cmocka_unit_test(a_picture_does_not_depend_on_those_before_it),
        cmocka_unit_test(clouds_lit_again_are_as_if_baked_afresh),
        cmocka_unit_test(a_seed_gives_a_spectrum_other_clouds),
        cmocka_unit_test(an_overcast_sea_is_as_bright_and_less_noisy_than_the_exact_one),
        cmocka_unit_test(fog_leaves_a_twentieth_at_the_visibility)};
    scratch_setup(&folder);
    int failures = cmocka_run_group_tests(tests, renderers_open, renderers_close);
    scratch_teardown(&folder);
    return failures;
}
