// Frequencies here are multiples of the peak's. docs/scenes.md gives the formulas.
#include "scene/waves.h"

#include "scene/wave_recipe.h"

#include <glib.h>
#include <math.h>
#include <stdint.h>

static const double TAU = 2 * G_PI, DEGREE = G_PI / 180, GOLDEN = 0.6180339887498949;
// The lowest frequency with energy to speak of, and the one from which the steps between waves grow.
static const double LOWEST = 0.68, KNEE = 1.2;
// A few waves stay near the peak, not to be spread so thinly that they make no groups.
static const double WIDEST_STEP = 0.2;
static const double SHORTEST_LENGTH = 0.05; // m
static const double PEAK_ENHANCEMENT = 3.3;
// g * fetch / wind^2, past which a sea grows no more.
static const double FULL_FETCH = 23100;
// Standard deviations of a swell's frequency and heading (rad), and the share of the waves that it takes.
static const double SWELL_BAND = 0.05, SWELL_FAN = 0.09;
enum { SWELL_SHARE = 16 };
// The most that water moves sideways for each metre that it rises, and the most root-mean-square pinch.
static const double MOST_SWAY = 1.6, MOST_PINCH = 0.2;

typedef enum Draw { DRAW_FREQUENCY, DRAW_HEADING, DRAW_PHASE } Draw;

static double random_share(const Settings *settings, int wave, Draw draw) {
    return hashed_share((uint64_t)settings->seed << 16 | (uint64_t)wave << 2 | draw);
}

// Given, or grown by JONSWAP's laws from the wind and its fetch.
static WaveSystem wind_sea(const Settings *settings) {
    WaveSystem sea = settings->wind_sea;
    double wind = settings->wind_speed;
    if (wind == 0)
        return sea;
    double fetch = settings->spectrum == SPECTRUM_PIERSON_MOSKOWITZ
                       ? FULL_FETCH
                       : MIN(EARTH_GRAVITY * settings->fetch / (wind * wind), FULL_FETCH);
    sea.hs = 0.0016 * sqrt(fetch) * wind * wind / EARTH_GRAVITY;
    sea.period = 0.2857 * cbrt(fetch) * wind / EARTH_GRAVITY;
    return sea;
}

// Energy for each unit of frequency in deep water, to no particular scale.
static double deep_density(const Settings *settings, double frequency) {
    double density = pow(frequency, -5) * exp(-1.25 * pow(frequency, -4));
    if (settings->spectrum == SPECTRUM_PIERSON_MOSKOWITZ)
        return density;
    double off_peak = (frequency - 1) / (frequency < 1 ? 0.07 : 0.09);
    return density * pow(PEAK_ENHANCEMENT, exp(-0.5 * off_peak * off_peak));
}

// Kitaigorodskii's share of that energy which shallow water leaves.
static double shallow_share(const Settings *settings, double wavenumber) {
    double kd = wavenumber * settings->depth;
    return settings->spectrum == SPECTRUM_TMA && kd < 20 ? pow(tanh(kd), 2) / (1 + 2 * kd / sinh(2 * kd)) : 1;
}

// The angle from the wind that has `share` of the energy to one side, by Donelan and Banner's sech^2 law.
static double spread_angle(double frequency, double share) {
    double narrowness = frequency < 0.95  ? 2.61 * pow(frequency, 1.3)
                        : frequency < 1.6 ? 2.28 * pow(frequency, -1.3)
                                          : pow(10, 0.8393 * pow(frequency, -1.134) - 0.4);
    return atanh((2 * share - 1) * tanh(narrowness * G_PI)) / narrowness;
}

// Waves are evenly spaced in place. Up to the knee that is frequency, so the peak's wave is the highest.
static double frequency_at(double place) {
    return place < KNEE ? place : KNEE * exp(place / KNEE - 1);
}

static double variance_of(const trc_wave *waves, int count) {
    double variance = 0;
    for (int i = 0; i < count; i++)
        variance += waves[i].amplitude * waves[i].amplitude / 2;
    return variance;
}

static void scale_to(trc_wave *waves, int count, double hs, double variance) {
    for (int i = 0; i < count; i++)
        waves[i].amplitude *= hs / (4 * sqrt(variance));
}

static trc_wave drawn_wave(const Settings *settings, int index, double frequency, double heading,
                           double energy) {
    return wave_of(settings, (WaveRecipe){.wavenumber = wavenumber_at(frequency, settings->depth),
                                          .heading = heading,
                                          .amplitude = sqrt(2 * energy),
                                          .frequency = frequency,
                                          .phase = TAU * random_share(settings, index, DRAW_PHASE)});
}

// Where a wind sea's waves lie in its spectrum.
typedef struct Band {
    double peak; // rad/s
    double step; // from one wave's place to the next
    int peak_index;
} Band;

// One wave's share of the spectrum: its frequency, its energy in deep water, and its angle from the wind.
typedef struct Part {
    double frequency, energy, angle;
} Part;

static Band band_of(const Settings *settings, double period, int count) {
    double peak = TAU / period, highest = MAX(frequency_of(TAU / SHORTEST_LENGTH, settings->depth) / peak, 3);
    double step = MIN((KNEE * (1 + log(highest / KNEE)) - LOWEST) / count, WIDEST_STEP);
    return (Band){peak, step, MIN((int)((1 - LOWEST) / step), count / 4)};
}

// One wave lies exactly at the peak. Neighbours in frequency head far apart.
static Part part_of(const Settings *settings, Band band, int index) {
    int from_peak = index - band.peak_index;
    double stray = from_peak == 0 ? 0 : random_share(settings, index, DRAW_FREQUENCY) - 0.5;
    double frequency = frequency_at(1 + band.step * (from_peak + 0.8 * stray));
    double side = 0.4 + GOLDEN * from_peak + 0.2 * random_share(settings, index, DRAW_HEADING);
    return (Part){frequency, deep_density(settings, frequency) * MAX(frequency, KNEE),
                  settings->spread * spread_angle(frequency, side - floor(side))};
}

static void fill_wind_sea(const Settings *settings, trc_wave *waves, int count) {
    WaveSystem sea = wind_sea(settings);
    Band band = band_of(settings, sea.period, count);
    // A few waves hold most of the energy, so their mean heading needs putting right.
    double deep_variance = 0, bias = 0;
    for (int i = 0; i < count; i++) {
        Part part = part_of(settings, band, i);
        deep_variance += part.energy;
        bias += part.energy * part.angle;
    }
    for (int i = 0; i < count; i++) {
        Part part = part_of(settings, band, i);
        waves[i] = drawn_wave(settings, i, part.frequency * band.peak,
                              sea.heading * DEGREE + part.angle - bias / deep_variance, part.energy);
        waves[i].amplitude *= sqrt(shallow_share(settings, waves[i].wavenumber));
    }
    // The growth laws are those of deep water; a height that is given holds at any depth.
    scale_to(waves, count, sea.hs, settings->wind_speed > 0 ? deep_variance : variance_of(waves, count));
}

static void fill_swell(const Settings *settings, trc_wave *waves, int first, int count) {
    WaveSystem swell = settings->swell;
    for (int i = 0; i < count; i++) {
        int from_middle = i - count / 2;
        double deviations = 4.0 * from_middle / count;
        double side = remainder(GOLDEN * from_middle, 1) * sqrt(12);
        waves[first + i] =
            drawn_wave(settings, first + i, (1 + SWELL_BAND * deviations) * TAU / swell.period,
                       swell.heading * DEGREE + SWELL_FAN * side, exp(-deviations * deviations / 2));
    }
    scale_to(waves + first, count, swell.hs, variance_of(waves + first, count));
}

// Every wave moves water sideways by one multiple of its amplitude, as large as leaves the sea unfolded.
static void pinch_waves(const Settings *settings, trc_wave *waves, int count) {
    double squared_slope = 0;
    for (int i = 0; i < count; i++)
        squared_slope += pow(waves[i].amplitude * waves[i].wavenumber, 2) / 2;
    double sway = squared_slope > 0 ? settings->choppy * MIN(MOST_SWAY, MOST_PINCH / sqrt(squared_slope)) : 0;
    for (int i = 0; i < count; i++)
        waves[i].pinch = sway * waves[i].amplitude;
}

int spectrum_count(const Settings *settings) {
    return MAX(settings->waves, (wind_sea(settings).hs > 0) + (settings->swell.hs > 0));
}

void spectrum_fill(const Settings *settings, trc_wave *waves) {
    int count = spectrum_count(settings), swell = 0;
    if (settings->swell.hs > 0)
        swell = wind_sea(settings).hs > 0 ? MAX(count / SWELL_SHARE, 1) : count;
    if (swell < count)
        fill_wind_sea(settings, waves, count - swell);
    fill_swell(settings, waves, count - swell, swell);
    for (int i = 0; i < count; i++)
        waves[i].amplitude *= settings->height;
    pinch_waves(settings, waves, count);
}
