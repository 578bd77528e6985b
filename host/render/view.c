#include "render/view.h"

#include "kernels/looks/sky.h"
#include "kernels/sea/foam.h"

static const double DEGREE = G_PI / 180;
// The Metal shader's glow is slightly short of a unit vector, which its 500th power shows.
static const double GLOW_RISE = 0.07, GLOW_AHEAD = 0.9975;
static const double LAMP_RISE = 0.35;
static const double FOAM_DRIFT = 0.6; // coarse cells a second, along z
enum { ORDERED_SAMPLES = 4096 };

static V3 narrow(double x, double y, double z) {
    return v3((float)x, (float)y, (float)z);
}

static V3 colour_of(const double rgb[3]) {
    return narrow(rgb[0], rgb[1], rgb[2]);
}

Camera view_camera(const Settings *settings) {
    double x = settings->aim[0] - settings->eye[0], y = settings->aim[1] - settings->eye[1];
    double z = settings->aim[2] - settings->eye[2];
    double level = hypot(x, z), length = hypot(level, y);
    // Looking straight up or down, right is +x.
    double heading_x = level > 0 ? x / level : 0, heading_z = level > 0 ? z / level : 1;
    return (Camera){.right = narrow(heading_z, 0, -heading_x),
                    .up = narrow(-heading_x * y / length, level / length, -heading_z * y / length),
                    .forward = narrow(x / length, y / length, z / length),
                    .height = (float)settings->eye[1]};
}

static V3 direction_of(double azimuth, double elevation, double length) {
    double level = length * cos(elevation);
    return narrow(level * sin(azimuth), length * sin(elevation), level * cos(azimuth));
}

// `x` and `z` are in cells.
static Lattice lattice_at(double x, double z) {
    // What value_noise expects: half a period, and a sum that keeps integers in a float's low bits.
    double bias = LATTICE_PERIOD / 2.0 + 12582912.0;
    return (Lattice){.cell = v2((float)(fmod(floor(x), LATTICE_PERIOD) + bias),
                                (float)(fmod(floor(z), LATTICE_PERIOD) + bias)),
                     .within = v2((float)(x - floor(x)), (float)(z - floor(z)))};
}

// How far the foam has drifted, in coarse cells. In a loop it keeps its pace, but goes once round a circle.
static void foam_drift(double loop, double time, double *x, double *z) {
    double turn = loop > 0 ? 2 * G_PI * remainder(time / loop, 1) : 0;
    double radius = FOAM_DRIFT * loop / (2 * G_PI);
    *x = radius * (1 - cos(turn));
    *z = loop > 0 ? radius * sin(turn) : time * FOAM_DRIFT;
}

Light view_light(const Settings *settings, double time) {
    Light light = {.deep = colour_of(settings->deep)};
    for (int i = 0; i + 1 < PALETTE_COLOURS; i++) {
        light.palette.colours[i] = colour_of(settings->palette[i]);
        light.palette.changes[i] = subtract(colour_of(settings->palette[i + 1]), light.palette.colours[i]);
    }
    double azimuth = settings->sun_azimuth * DEGREE, elevation = settings->sun_elevation * DEGREE;
    light.sun = direction_of(azimuth, elevation, hypot(GLOW_RISE, GLOW_AHEAD));
    light.lamp = direction_of(azimuth, atan(LAMP_RISE) + elevation - atan2(GLOW_RISE, GLOW_AHEAD), 1);

    float heat = (float)settings->heat;
    light.sky_heat = 0.6f + (heat - 0.5f) * 0.4f;
    light.lit_heat = (heat - 0.5f) * 0.3f;
    light.glint = scale(kiln(light.palette, 0.92f), 1.2f);
    light.through = scale(kiln(light.palette, 0.5f + heat * 0.15f), 0.35f);
    light.froth = kiln(light.palette, 0.84f + heat * 0.06f);
    light.haze = kiln(light.palette, 0.45f + light.lit_heat);
    light.crest_scale = (float)(1 / MAX(settings->height, 0.05));
    light.foam = (float)(settings->foam * 0.75);

    static const double fineness[] = {1, 2.3, 5.1};
    double x = 0, z = 0;
    foam_drift(settings->loop, time, &x, &z);
    x += settings->eye[0] * LACE_COARSE;
    z += settings->eye[2] * LACE_COARSE;
    for (size_t i = 0; i < G_N_ELEMENTS(fineness); i++)
        light.lace[i] = lattice_at(x * fineness[i], z * fineness[i]);
    return light;
}

static int64_t common_divisor(int64_t a, int64_t b) {
    return b == 0 ? a : common_divisor(b, a % b);
}

// Taken in order, samples cross the pixel from left to right. A float's mean stops moving after some hundred
// thousand, so where there are many, they come in an order whose every start covers the pixel.
static int shuffled_sample(int sample, int samples) {
    if (samples <= ORDERED_SAMPLES)
        return sample;
    int64_t stride = (int64_t)(samples * 0.7548776662);
    while (common_divisor(samples, stride) != 1)
        stride++;
    return (int)(sample * stride % samples);
}

Canvas view_canvas(const Settings *settings, const trc_frame *frame, int sample) {
    // A golden-ratio lattice, symmetric about the pixel's centre, so that more samples never shift the
    // picture.
    double from_middle = shuffled_sample(sample, frame->samples) - (frame->samples - 1) / 2.0;
    double x = from_middle / frame->samples, y = remainder(from_middle * 0.6180339887498949, 1);
    double pitch = 2 / (frame->height * settings->zoom);
    return (Canvas){.width = frame->width,
                    .high_row = frame->height,
                    .first_line_row = frame->height - 1,
                    .x_first = (float)((x - (frame->width - 1) / 2.0) * pitch),
                    .y_first = (float)((y - (frame->height - 1) / 2.0) * pitch),
                    .pitch = (float)pitch,
                    .taken = sample,
                    .samples = frame->samples};
}
