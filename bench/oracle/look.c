#include "bench/oracle/look.h"

static const Vector GLOW = {0, 0.07, 0.9975}; // the Metal shader's sun, a little short of unit length
static const double NOISE_PERIOD = 8192;      // cells after which the foam's noise repeats

static Vector toward(double azimuth, double elevation) {
    return (Vector){sin(azimuth) * cos(elevation), sin(elevation), cos(azimuth) * cos(elevation)};
}

static double sunward(const OracleLook *look, Vector direction) {
    const double cosine = vector_dot(direction, toward(look->sun_azimuth, look->sun_elevation));
    return fmax(cosine, 0) * sqrt(vector_dot(GLOW, GLOW));
}

static Vector palette(const OracleLook *look, double warmth) {
    static const double STOPS[ORACLE_PALETTE_COLOURS] = {0, 0.22, 0.5, 0.76, 1};
    Vector colour = look->palette[0];
    for (int i = 1; i < ORACLE_PALETTE_COLOURS; i++)
        colour = vector_mix(colour, look->palette[i], smooth_step(STOPS[i - 1], STOPS[i], warmth));
    return colour;
}

static Vector sky(const OracleLook *look, Vector direction) {
    const double sun = sunward(look, direction);
    const double glow = 0.5 * pow(sun, 500) + 0.2 * pow(sun, 30) + 0.07 * pow(sun, 3);
    const double warmth = 0.6 - 0.75 * pow(fmax(direction.y, 0), 0.6) + glow + (look->heat - 0.5) * 0.4;
    return palette(look, fmin(warmth, 0.92));
}

static Vector bounce(Vector direction, Vector normal) {
    Vector out = vector_add_scaled(direction, normal, -2 * vector_dot(direction, normal));
    out.y = fabs(out.y);
    return out;
}

static Vector mirrored_sky(const OracleLook *look, Vector bounced, double facing) {
    const double fresnel = 0.02 + 0.98 * pow(1 - fmin(fmax(facing, 0), 1), 5);
    return vector_mix(look->deep, sky(look, bounced), fresnel);
}

static Vector far_sea(const OracleLook *look, Vector direction) {
    return mirrored_sky(look, bounce(direction, (Vector){0, 1, 0}), fabs(direction.y));
}

// The store keeps the compiler from fusing the product into a later sum, which would change the hash.
static float rounded_product(float a, float b) {
    const volatile float product = a * b;
    return product;
}

static float fraction(float value) {
    return value - floorf(value);
}

static float wrapped(double cell) {
    return (float)(cell - NOISE_PERIOD * floor(cell / NOISE_PERIOD + 0.5));
}

static double lattice_value(double cell_x, double cell_z) {
    const float x = fraction(rounded_product(wrapped(cell_x), 123.34f));
    const float z = fraction(rounded_product(wrapped(cell_z), 456.21f));
    const float stir = rounded_product(x, x + 45.32f) + rounded_product(z, z + 45.32f);
    return (double)fraction(rounded_product(x + stir, z + stir));
}

static double noise(double x, double z) {
    const double left = floor(x);
    const double near = floor(z);
    const double across = smooth_step(0, 1, x - left);
    const double along = smooth_step(0, 1, z - near);
    return (lattice_value(left, near) * (1 - across) + lattice_value(left + 1, near) * across) * (1 - along) +
           (lattice_value(left, near + 1) * (1 - across) + lattice_value(left + 1, near + 1) * across) *
               along;
}

static double foam_cover(const OracleLook *look, const OracleHit *hit) {
    const double x = (look->eye.x + hit->point.x) * 6;
    const double z = (look->eye.z + hit->point.z) * 6 + look->time * 0.6;
    const double foam_noise =
        0.5 * noise(x, z) + 0.3 * noise(x * 2.3, z * 2.3) + 0.2 * noise(x * 5.1, z * 5.1);
    const double thickness = smooth_step(0.86, 0.58, hit->squeeze) * look->foam * 0.75;
    return smooth_step(0.92 - thickness, 1.08 - thickness, foam_noise) * fmin(thickness * 5, 1);
}

static Vector with_crest_and_foam(const OracleLook *look, Vector direction, const OracleHit *hit,
                                  Vector water) {
    const double crest = (look->eye.y + hit->point.y) / fmax(look->height, 0.05);
    const double through = pow(sunward(look, direction), 3) * smooth_step(0, 1, crest);
    const Vector glowing = vector_add_scaled(water, palette(look, 0.5 + look->heat * 0.15), through * 0.35);
    const Vector foam_colour = vector_add_scaled(
        vector_scale(glowing, 0.4), palette(look, 0.84 + look->heat * 0.06), 0.35 + 0.3 * hit->normal.y);
    return vector_mix(glowing, foam_colour, foam_cover(look, hit) * 0.85);
}

static Vector mirroring_water(const OracleLook *look, Vector direction, const OracleHit *hit) {
    const Vector bounced = bounce(direction, hit->normal);
    Vector colour = mirrored_sky(look, bounced, -vector_dot(direction, hit->normal));
    colour = vector_add_scaled(colour, palette(look, 0.92), pow(sunward(look, bounced), 600) * 1.2);
    if (look->style == ORACLE_OCEAN)
        colour = with_crest_and_foam(look, direction, hit, colour);
    return vector_mix(colour, far_sea(look, direction), smooth_step(30, 64, hit->distance));
}

// A miss is infinitely far, where the light no longer counts.
static Vector lit_water(const OracleLook *look, const OracleHit *hit) {
    const Vector light = toward(look->sun_azimuth, atan(0.35) + look->sun_elevation - atan2(GLOW.y, GLOW.z));
    const double lit = 0.06 + 0.9 * pow(fmax(vector_dot(hit->normal, light), 0), 1.5);
    const double far = smooth_step(20, 60, hit->distance);
    return palette(look, lit * (1 - far) + 0.45 * far + (look->heat - 0.5) * 0.3);
}

Vector oracle_look_colour(const OracleLook *look, Vector direction, const OracleHit *hit) {
    if (!hit->found && direction.y > 0)
        return sky(look, direction);
    if (look->style == ORACLE_LIT)
        return lit_water(look, hit);
    return hit->found ? mirroring_water(look, direction, hit) : far_sea(look, direction);
}
