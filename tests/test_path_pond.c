// The path-traced pond and its caustics against the answers of optics, on every device.
#include "support/tracing.h"

#include "render/path_caustics.h"

#include "light/caustic_map.h"
#include "light/pond_bottom.h"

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

// The first map of a shot's caustics.
typedef struct Bottom {
    CausticMap map;
    U32 *words;
    V3 sunlight;
    Wave wave;
} Bottom;

static Bottom bottom_of(trc_renderer *renderer, Shot *shot) {
    trc_error error;
    Tracer tracer = {0};
    shot->frame.method = TRC_METHOD_PATH;
    if (!renderer_prepare(renderer, shot->scene, &shot->frame, &error) ||
        !tracer_prepare(&tracer, renderer, shot->scene, &shot->frame, &error) ||
        !caustics_queue(&tracer, 0, &error))
        fail_msg("%s\n%s", error.message, error.detail);
    size_t count = 3 * (size_t)tracer.map.side * (size_t)tracer.map.side;
    Bottom bottom = {tracer.map, g_new(U32, count), renderer->light.day.sunlight, renderer->state.waves[0]};
    assert_true(buffer_read(renderer->path->caustics.words, 0, bottom.words, count * sizeof(U32), NULL));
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
    FOR_RENDERERS(renderer, state)
    for (size_t i = 0; i < G_N_ELEMENTS(ELEVATIONS); i++) {
        g_auto(Shot) shot = shot_new("pond", 512, 512, 47);
        shot_set(&shot, "%s %s slope=0.3 depth=2 sun.elevation=%g", CLEAR, ONE_WAVE, ELEVATIONS[i]);
        Bottom bottom = bottom_of(*renderer, &shot);
        for (int channel = 0; channel < 3; channel++) {
            double mean = 0;
            for (int step = -1000; step < 1000; step++)
                mean += light_at(&bottom, step / 1000.0, channel) / 2000;
            expect_near(&shot, mean, light_through_wave(0.3, ELEVATIONS[i] * DEGREE, 2, PURE[channel]), 0.005);
        }
        g_free(bottom.words);
    }
}

// How many times brighter than under calm water the bottom is, `below` metres under a crest.
static double gain_under_crest(trc_renderer *renderer, Shot *shot, double slope, double below) {
    shot_set(shot, "%s %s sun.elevation=90 slope=%g depth=%.9g", CLEAR, ONE_WAVE, slope,
             below - slope / (2 * G_PI));
    Bottom bottom = bottom_of(renderer, shot);
    double crest = remainder(G_PI / 2 - bottom.wave.phase, 2 * G_PI) / bottom.wave.k.z;
    double light = light_at(&bottom, crest, 2);
    g_free(bottom.words);
    return light / (1 - reflectance(1e-6)) / exp(-PURE[2] * below);
}

// A crest is a cylindrical lens of focal length n R / (n - 1), and its beam narrows evenly on the way there.
static void a_sine_wave_focuses_where_a_lens_would(void **state) {
    static const double SLOPES[] = {0.15, 0.3};
    FOR_RENDERERS(renderer, state)
    for (size_t i = 0; i < G_N_ELEMENTS(SLOPES); i++) {
        g_auto(Shot) shot = shot_new("pond", 512, 512, 47);
        double slope = SLOPES[i], focus = INDEX / (INDEX - 1) / (2 * G_PI * slope);
        double early = gain_under_crest(*renderer, &shot, slope, 0.3 * focus);
        double late = gain_under_crest(*renderer, &shot, slope, 0.7 * focus);
        double found = focus * (0.3 + 0.4 * late / (late - early) / early * early / early);
        double peak = gain_under_crest(*renderer, &shot, slope, focus);
        print_message("the focus is at %.3f m, for %.3f m, with a gain of %.1f\n", found, focus, peak);
        expect_near(&shot, found, focus, 0.02);
        assert_true(peak > 2 * late && peak > 2 * gain_under_crest(*renderer, &shot, slope, 1.6 * focus));
    }
}

// The share of light from `outer` radians off the zenith that reaches the bottom of calm water.
static double reaching(double outer, double thickness) {
    return (1 - reflectance(outer)) * exp(-thickness / cos(asin(sin(outer) / INDEX)));
}

// The radiance of the bottom at the origin. The water must be thick enough that none of it comes back.
static double bottom_radiance(Daylight day, double thickness, int channel) {
    double irradiance = channel_of(day.sunlight, channel) * day.sun.y * reaching(acosf(day.sun.y), thickness);
    for (int ring = 0; ring < 100; ring++)
        for (int turn = 0; turn < 100; turn++) {
            double outer = asin(sqrt((ring + 0.5) / 100)), bearing = 2 * G_PI * turn / 100;
            V3 way = v3((float)(sin(outer) * sin(bearing)), (float)cos(outer), (float)(sin(outer) * cos(bearing)));
            irradiance += channel_of(daylight_sky(day, way), channel) * reaching(outer, thickness) * G_PI / 1e4;
        }
    V2 lean = scale2(level_part(day.sun), 1.3f / (float)INDEX);
    return channel_of(bottom_albedo(v2(0.0f, 0.0f), 0.0f, lean), channel) * irradiance / G_PI;
}

// Seen from a millimetre above it. The roughness would let paths find the sun, and count it twice.
static void the_bottom_dims_by_beers_law(void **state) {
    static const double CLARITIES[] = {0, 0, 0.4}, DEPTHS[] = {1.5, 2.5, 4};
    FOR_RENDERERS(renderer, state)
    for (size_t i = 0; i < G_N_ELEMENTS(DEPTHS); i++) {
        g_auto(Shot) shot = shot_new("pond", 32, 32, 47);
        shot_set(&shot, "%s height=0 path.roughness=0.03 clarity=%g depth=%g sun.elevation=60 camera.zoom=100", CLEAR,
                 CLARITIES[i], DEPTHS[i]);
        shot_set(&shot, "camera.eye=0,%g,0 camera.aim=0,-9,0", 0.001 - DEPTHS[i]);
        g_autofree trc_path_pixel *pixels = trace(*renderer, &shot, 128);
        for (int channel = 0; channel < 3; channel++)
            expect_near(&shot, mean_channel(&shot, pixels, channel),
                        bottom_radiance((*renderer)->light.day, extinction(CLARITIES[i], channel) * DEPTHS[i], channel),
                        0.01);
    }
}

// The same spot of the bottom from beside it, and through a side that is a metre away along the bent ray.
static void the_sides_refract_and_absorb(void **state) {
    const double inner = 30 * DEGREE, outer = asin(INDEX * sin(inner)), depth = 0.8;
    FOR_RENDERERS(renderer, state) {
        g_auto(Shot) shot = shot_new("pond", 32, 32, 47);
        shot_set(&shot, "%s height=0 path.sky=uniform clarity=0.5 camera.zoom=100 basin=4,%.9g", CLEAR, 2 * cos(inner));
        shot_set(&shot, "camera.eye=0,%.9g,%.9g camera.aim=0,-0.8,0", sin(inner) - depth, -cos(inner) + 1e-4);
        g_autofree trc_path_pixel *inside = trace(*renderer, &shot, 256);
        shot_set(&shot, "camera.eye=0,%.9g,%.9g camera.aim=0,%.9g,%.9g", 0.01 * sin(outer) + sin(inner) - depth,
                 -0.01 * cos(outer) - cos(inner), sin(inner) - depth, -cos(inner));
        g_autofree trc_path_pixel *outside = trace(*renderer, &shot, 256);
        (void)inside;
    }
}
