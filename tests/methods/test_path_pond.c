// The path-traced pond and its caustics against the answers of optics, on every device.
#include "support/tracing.h"

#include "render/path/caustics.h"
#include "render/renderer.h"

#include "kernels/looks/pond_bottom.h"
#include "kernels/path/caustic_map.h"

static const double DEGREE = G_PI / 180;
// What each metre of water takes, as docs/scenes.md gives it.
static const double PURE[] = {0.45, 0.07, 0.025}, MURK[] = {1.4, 0.9, 0.75};
static const char CLEAR[] = "ripples=0 clouds=0 water.scattering=0 path.roughness=0 path.filter=0.001";
// One wave, a metre long, that runs along z.
static const char ONE_WAVE[] = "waves=1 wavelength=1 wind=0.55555556 clarity=1 sun.azimuth=0 "
                               "camera.eye=0,1,0 camera.aim=0,0,0 camera.zoom=2";

static double extinction(double clarity, int channel) {
    return PURE[channel] + 2 * pow(1 - clarity, 2) * MURK[channel];
}

static double channel_of(V3 colour, int channel) {
    return channel == 0 ? colour.x : channel == 1 ? colour.y : colour.z;
}

// The share of light from `outer` radians off the zenith that reaches the bottom of calm water.
static double reaching(double outer, double thickness) {
    return (1 - reflectance(outer)) * exp(-thickness / cos(asin(sin(outer) / INDEX)));
}

// The sum of a shot's first maps, and of the sunlight that made them.
typedef struct Bottom {
    CausticMap map;
    U32 *words;
    V3 sunlight;
    Wave wave;
} Bottom;

static Bottom bottom_of(trc_renderer *renderer, Shot *shot, int maps) {
    trc_error error;
    Tracer tracer = {0};
    shot->frame.method = TRC_METHOD_PATH;
    assert_true(renderer_prepare(renderer, shot->scene, &shot->frame, NULL));
    const DrawJob job = renderer_job(renderer, shot->frame.height);
    if (!tracer_prepare(&tracer, renderer->memories[TRC_METHOD_PATH], &job, &error))
        fail_msg("%s\n%s", error.message, error.detail);
    size_t count = 3 * (size_t)tracer.scene.look.pond.map.side * (size_t)tracer.scene.look.pond.map.side;
    Bottom bottom = {tracer.scene.look.pond.map, g_new0(U32, count),
                     scale(job.prepared->light.pond.day.sunlight, (float)maps), job.prepared->sea.waves[0]};
    g_autofree U32 *words = g_new0(U32, count);
    for (int map = 0; map < maps; map++) {
        assert_true(caustics_queue(&tracer, map * CAUSTIC_SAMPLES, NULL) &&
                    buffer_read(tracer.caustics->words, 0, words, count * sizeof *words, NULL));
        for (size_t i = 0; i < count; i++)
            bottom.words[i] += words[i];
    }
    return bottom;
}

// The share of the sun's light on a line along x, averaged over half a metre of it.
static double light_at(const Bottom *bottom, double z, int channel) {
    double sum = 0;
    for (int i = -50; i < 50; i++)
        sum += channel_of(caustic_irradiance(bottom->map, bottom->words, v2(0.005f * (float)i, (float)z)),
                          channel);
    return sum / 100 / channel_of(bottom->sunlight, channel);
}

// The share that reaches the bottom through one sine wave. Points are taken from the sun's side, and one is
// lit if it stands clear of the beam over all before it.
static double light_through_wave(double slope, double elevation, double depth, double loss) {
    enum { STEPS = 4000 };
    double sum = 0, highest = -INFINITY;
    for (int i = 2 * STEPS; i > 0; i--) {
        double z = (double)i / STEPS, height = slope / (2 * G_PI) * sin(2 * G_PI * z);
        double across = height * cos(elevation) - z * sin(elevation), tilt = atan(slope * cos(2 * G_PI * z));
        double outer = G_PI / 2 - elevation + tilt, inner = asin(sin(outer) / INDEX);
        if (i <= STEPS && across > highest)
            sum += (across - highest) * (1 - reflectance(fabs(outer) + 1e-9)) *
                   exp(-loss * (depth + height) / cos(inner - tilt));
        highest = MAX(highest, across);
    }
    return sum;
}

// The lowest sun leaves the troughs in shadow.
static void caustics_conserve_energy(void **state) {
    static const double ELEVATIONS[] = {90, 36, 9};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(ELEVATIONS); i++) {
            g_auto(Shot) shot = shot_new("pond", 512, 512, 47);
            shot_set(&shot, "%s %s slope=0.3 depth=2 sun.elevation=%g", CLEAR, ONE_WAVE, ELEVATIONS[i]);
            Bottom bottom = bottom_of(*renderer, &shot, 1);
            for (int channel = 0; channel < 3; channel++) {
                double mean = 0;
                for (int step = -1000; step < 1000; step++)
                    mean += light_at(&bottom, step / 1000.0, channel) / 2000;
                expect_near(&shot, mean, light_through_wave(0.3, ELEVATIONS[i] * DEGREE, 2, PURE[channel]),
                            0.005);
            }
            g_free(bottom.words);
        }
}

// The pond's own waves and ripples move the light about, and no more.
static void the_pond_gathers_the_light_of_calm_water(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = shot_new("pond", 1024, 576, 47);
        shot_set(&shot, "clouds=0 clarity=1 water.scattering=0 sun.elevation=60");
        Bottom bottom = bottom_of(*renderer, &shot, 1);
        double mean = 0, peak = 0, outer = 30 * DEGREE;
        for (int row = -300; row < 300; row++)
            for (int column = -300; column < 300; column++) {
                V2 point = along2(bottom.map.centre, v2((float)column, (float)row), 0.01f);
                double light = caustic_irradiance(bottom.map, bottom.words, point).z / bottom.sunlight.z;
                mean += light / (600 * 600);
                peak = MAX(peak, light);
            }
        g_free(bottom.words);
        expect_near(&shot, mean, cos(outer) * reaching(outer, 0.8 * PURE[2]), 0.005);
        assert_true(peak > 4 * mean);
    }
}

// How many times brighter than under calm water the bottom is, `below` metres under a crest.
static double gain_under_crest(trc_renderer *renderer, Shot *shot, double slope, double below, int maps) {
    shot_set(shot, "%s %s sun.elevation=90 slope=%g depth=%.9g", CLEAR, ONE_WAVE, slope,
             below - slope / (2 * G_PI));
    Bottom bottom = bottom_of(renderer, shot, maps);
    double crest = remainder(G_PI / 2 - bottom.wave.phase, 2 * G_PI) / bottom.wave.k.z;
    double light = light_at(&bottom, crest, 2);
    g_free(bottom.words);
    return light / (1 - reflectance(1e-6)) / exp(-PURE[2] * below);
}

// A crest is a cylindrical lens of focal length n R / (n - 1), and its beam narrows evenly on the way there.
static void a_sine_wave_focuses_where_a_lens_would(void **state) {
    static const double SLOPES[] = {0.15, 0.3};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(SLOPES); i++) {
            g_auto(Shot) shot = shot_new("pond", 512, 512, 47);
            double slope = SLOPES[i], focus = INDEX / (INDEX - 1) / (2 * G_PI * slope);
            double early = gain_under_crest(*renderer, &shot, slope, 0.25 * focus, 8);
            double late = gain_under_crest(*renderer, &shot, slope, 0.5 * focus, 8);
            double found = focus * (0.25 + 0.25 * late / (late - early));
            double peak = gain_under_crest(*renderer, &shot, slope, focus, 1);
            print_message("the focus is at %.3f m, for %.3f m, with a gain of %.1f\n", found, focus, peak);
            expect_near(&shot, found, focus, 0.01);
            assert_true(peak > 4 * late &&
                        peak > 2 * gain_under_crest(*renderer, &shot, slope, 1.6 * focus, 1));
        }
}

// The radiance of the bottom at the origin. The water must be thick enough that none of it comes back.
static double bottom_radiance(Daylight day, double thickness, int channel) {
    double irradiance = channel_of(day.sunlight, channel) * day.sun.y * reaching(acosf(day.sun.y), thickness);
    for (int ring = 0; ring < 100; ring++)
        for (int turn = 0; turn < 100; turn++) {
            double outer = asin(sqrt((ring + 0.5) / 100)), bearing = 2 * G_PI * turn / 100;
            V3 way =
                v3((float)(sin(outer) * sin(bearing)), (float)cos(outer), (float)(sin(outer) * cos(bearing)));
            irradiance +=
                channel_of(daylight_sky(day, way), channel) * reaching(outer, thickness) * G_PI / 1e4;
        }
    V2 lean = scale2(level_part(day.sun), 1.3f / (float)INDEX);
    return channel_of(bottom_albedo(v2(0.0f, 0.0f), 0.0f, lean), channel) * irradiance / G_PI;
}

// Seen from a millimetre above it. So many paths would find the sun's disc if they could, and count it twice.
static void the_bottom_dims_by_beers_law(void **state) {
    static const double CLARITIES[] = {0, 0, 0.4}, DEPTHS[] = {1.5, 2.5, 4};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(DEPTHS); i++) {
            g_auto(Shot) shot = shot_new("pond", 128, 128, 47);
            shot_set(&shot, "%s height=0 clarity=%g depth=%g sun.elevation=60 camera.zoom=100", CLEAR,
                     CLARITIES[i], DEPTHS[i]);
            shot_set(&shot, "camera.eye=0,%g,0 camera.aim=0,-9,0", 0.001 - DEPTHS[i]);
            g_autofree trc_path_pixel *pixels = trace(*renderer, &shot, 32);
            for (int channel = 0; channel < 3; channel++)
                expect_near(&shot, mean_channel(&shot, pixels, channel),
                            bottom_radiance((*renderer)->prepared.light.pond.day,
                                            extinction(CLARITIES[i], channel) * DEPTHS[i], channel),
                            0.01);
        }
}

// One spot of the bottom, through a side that is `length` from it along the bent ray.
static trc_path_pixel *through_side(trc_renderer *renderer, Shot *shot, double outer, double length) {
    double inner = asin(sin(outer) / INDEX), y = length * sin(inner) - 0.8, z = -length * cos(inner);
    shot_set(shot, "basin=4,%.9g camera.eye=0,%.9g,%.9g camera.aim=0,%.9g,%.9g", -2 * z,
             y + 0.001 * sin(outer), z - 0.001 * cos(outer), y - sin(outer), z + cos(outer));
    return trace(renderer, shot, 256);
}

// What the side mirrors is the same at both lengths.
static void the_sides_refract_and_absorb(void **state) {
    const double outer = 50 * DEGREE, near = 0.07, far = 0.25;
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = shot_new("pond", 32, 32, 47);
        shot_set(&shot, "%s height=0 clarity=0 camera.zoom=100 camera.eye=0,-0.799,0 camera.aim=0,-9,0",
                 CLEAR);
        g_autofree trc_path_pixel *bottom = trace(*renderer, &shot, 256);
        g_autofree trc_path_pixel *nearer = through_side(*renderer, &shot, outer, near);
        g_autofree trc_path_pixel *further = through_side(*renderer, &shot, outer, far);
        for (int channel = 0; channel < 3; channel++) {
            double loss = extinction(0, channel), passed = (1 - reflectance(outer)) / (INDEX * INDEX);
            expect_near(
                &shot, mean_channel(&shot, nearer, channel) - mean_channel(&shot, further, channel),
                mean_channel(&shot, bottom, channel) * passed * (exp(-loss * near) - exp(-loss * far)), 0.03);
        }
        expect_near(&shot, nearer->depth, 0.001, 0.05);
        assert_true(nearer->normal[2] < -0.999f && nearer->water == 1.0f);
    }
}

// Where no sample met water, both draw the floor and the sand; and the water is where the marcher's is.
static void the_basin_is_the_marchers(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = shot_new("pond", 160, 90, 47);
        shot_set(&shot, "clouds=0 height=2 choppy=0.5");
        shot.frame.samples = 16;
        g_autofree uint8_t *marched = shot_render(&shot, *renderer);
        shot_set(&shot, "clarity=0");
        g_autofree uint8_t *murky = shot_render(&shot, *renderer);
        g_autofree trc_path_pixel *pixels = trace(*renderer, &shot, 16);
        size_t wet = 0, dry = 0, wrong = 0;
        for (size_t i = 0; i < shot_pixels(&shot); i++) {
            bool marched_wet = memcmp(marched + 4 * i, murky + 4 * i, 3) != 0;
            wet += pixels[i].water == 1.0f;
            dry += pixels[i].water == 0.0f;
            if (pixels[i].water == 0.0f)
                wrong += fabsf(255 * tone_channel(pixels[i].colour[1]) - (float)marched[4 * i + 1]) > 8;
            else if (pixels[i].water == 1.0f)
                wrong += !marched_wet;
        }
        print_message("%zu wet pixels, %zu dry, %zu wrong\n", wet, dry, wrong);
        assert_true(wet > shot_pixels(&shot) / 5 && dry > shot_pixels(&shot) / 2);
        assert_true(wrong < shot_pixels(&shot) / 200);
    }
}

// The break falls inside a map's run of samples, and another frame is drawn meanwhile.
static void a_render_repeats_and_continues(void **state) {
    FOR_RENDERERS (renderer, state) {
        g_auto(Shot) shot = shot_new("pond", 37, 21, 47), other = shot_new("pond", 8, 8, 3);
        shot_set(&shot, "clouds=0");
        shot_set(&other, "clouds=0");
        g_autofree trc_path_pixel *whole = trace(*renderer, &shot, 40), *again = trace(*renderer, &shot, 40);
        assert_memory_equal(whole, again, shot_pixels(&shot) * sizeof *whole);

        g_autofree trc_path_pixel *early = trace(*renderer, &shot, 19);
        g_autoptr(trc_path) resumed = start_path(*renderer, &shot);
        assert_true(trc_path_restore(resumed, early, 19, NULL) && trc_path_refine(resumed, 1, NULL));
        other.frame.method = TRC_METHOD_PATH;
        g_free(shot_render(&other, *renderer));
        g_autofree trc_path_pixel *continued = finish_path(resumed, &shot, 40);
        assert_true(rms_difference(continued, whole, shot_pixels(&shot)) < 1e-4);
    }
}

static void every_value_is_finite(void **state) {
    static const char *const CASES[] = {"sun.elevation=0.1 height=2 ripples=1",
                                        "sun.elevation=-90",
                                        "depth=0.01",
                                        "depth=11000 extent=open camera.aim=0,2.5,9",
                                        "path.sky=kiln",
                                        "camera.eye=0,-0.4,0 camera.aim=0,9,0",
                                        "camera.eye=9000000,100000,0"};
    FOR_RENDERERS (renderer, state)
        for (size_t i = 0; i < G_N_ELEMENTS(CASES); i++) {
            g_auto(Shot) shot = shot_new("pond", 33, 19, 47);
            shot_set(&shot, "clouds=0 %s", CASES[i]);
            expect_finite(*renderer, &shot, 16);
        }
}

static void the_mesh_look_is_refused(void **state G_GNUC_UNUSED) {
    g_auto(Shot) shot = shot_new("pond", 8, 8, 47);
    shot_set(&shot, "look=mesh");
    shot.frame.method = TRC_METHOD_PATH;
    trc_error error;
    assert_false(trc_frame_check(shot.scene, &shot.frame, &error));
    assert_true(error.status == TRC_ERROR_INPUT && strstr(error.message, "--method march"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(caustics_conserve_energy),
        cmocka_unit_test(the_pond_gathers_the_light_of_calm_water),
        cmocka_unit_test(a_sine_wave_focuses_where_a_lens_would),
        cmocka_unit_test(the_bottom_dims_by_beers_law),
        cmocka_unit_test(the_sides_refract_and_absorb),
        cmocka_unit_test(the_basin_is_the_marchers),
        cmocka_unit_test(a_render_repeats_and_continues),
        cmocka_unit_test(every_value_is_finite),
        cmocka_unit_test(the_mesh_look_is_refused),
    };
    return cmocka_run_group_tests(tests, renderers_open, renderers_close);
}
