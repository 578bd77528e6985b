#include "scene/waves.h"

#include "scene/wave_recipe.h"

#include <glib.h>
#include <math.h>

static const double TAU = 2 * G_PI;
static const double GRAVITY = 9.8;    // m/s^2, as the Metal shader has it
static const double PACE = 0.8;       // the Metal shader's waves run this much slower than real ones
static const double PHASE_STEP = 1.7; // rad from one wave to the next
// How widely further waves vary the pond's own: as a share of the length, and in rad.
static const double POND_LENGTHS = 0.5, POND_HEADINGS = 1.5;

// The steps of the R2 sequence, whose points cover a square evenly however many are taken.
static const double R2_LENGTH = 0.7548776662, R2_HEADING = 0.5698402910;

static double r2(double step, int index) {
    double position = 0.5 + step * index;
    return position - floor(position);
}

// Waves past the fan's own fill the band of lengths that the fan spans.
static double wave_length(const Settings *settings, int index) {
    double steps = index < FAN_HEADINGS ? index : (FAN_HEADINGS - 1) * r2(R2_LENGTH, index);
    return settings->wavelength * pow(settings->falloff, steps);
}

// In radians from -z toward +x, before the wind turns it.
static double wave_heading(const Settings *settings, int index) {
    if (index < FAN_HEADINGS)
        return settings->fan[index];
    double least = settings->fan[0];
    double most = least;
    for (int i = 1; i < FAN_HEADINGS; i++) {
        least = MIN(least, settings->fan[i]);
        most = MAX(most, settings->fan[i]);
    }
    return least + (most - least) * r2(R2_HEADING, index);
}

// An even step would cancel against the even steps of R2, and flatten the sea round the origin.
static double wave_phase(int index) {
    return index < FAN_HEADINGS ? PHASE_STEP * index : TAU * hashed_share((uint64_t)index);
}

static WaveRecipe shader_wave(const Settings *settings, int index) {
    // Past the fan, waves shrink so that the sea's roughness and foam stay as they are.
    double fanned = MIN(settings->waves, FAN_HEADINGS);
    double share = sqrt(fanned / settings->waves);
    double wavenumber = TAU / wave_length(settings, index);
    return (WaveRecipe){.wavenumber = wavenumber,
                        .heading = wave_heading(settings, index),
                        .amplitude = settings->height * settings->slope * share / wavenumber,
                        .pinch = settings->choppy * share / (wavenumber * fanned),
                        .frequency = sqrt(GRAVITY * wavenumber) * PACE,
                        .phase = wave_phase(index)};
}

// Waves past the pond's own four vary those, and all shrink so that its roughness stays as it is.
static WaveRecipe pond_wave(const Settings *settings, int index) {
    static const struct {
        double amplitude, length, heading, pace;
    } OWN[] = {{1, 1, -0.5, 0.5}, {0.45, 0.57, 0.75, 0.46}, {0.22, 0.33, -1.7, 0.42}, {0.1, 0.19, 2.4, 0.38}};
    int own = MIN(settings->waves, (int)G_N_ELEMENTS(OWN)), row = index % own, round = index / own;
    double share = sqrt((double)own / settings->waves);
    double wavenumber = TAU / (settings->wavelength * OWN[row].length *
                               (1 - POND_LENGTHS / 2 + POND_LENGTHS * r2(R2_LENGTH, round)));
    double main_amplitude = settings->height * settings->slope * settings->wavelength / TAU;
    return (WaveRecipe){.wavenumber = wavenumber,
                        .heading = OWN[row].heading + POND_HEADINGS * (r2(R2_HEADING, round) - 0.5),
                        .amplitude = main_amplitude * OWN[row].amplitude * share,
                        .pinch = settings->choppy * share / (wavenumber * FAN_HEADINGS),
                        .frequency = sqrt(GRAVITY * wavenumber) * OWN[row].pace,
                        .phase = wave_phase(index)};
}

static WaveRecipe listed_wave(const Settings *settings, int index) {
    ListedWave wave = settings->list[index];
    double wavenumber = TAU / wave.length, amplitude = settings->height * wave.amplitude;
    return (WaveRecipe){.wavenumber = wavenumber,
                        .heading = wave.heading * TAU / 360,
                        .amplitude = amplitude,
                        .pinch = settings->choppy * wave.pinch * amplitude,
                        .frequency =
                            wave.period > 0 ? TAU / wave.period : frequency_of(wavenumber, settings->depth),
                        .phase = wave.phase * TAU / 360};
}

int waves_count(const Settings *settings) {
    return settings->model == MODEL_SPECTRUM ? spectrum_count(settings) : settings->waves;
}

void waves_fill(const Settings *settings, trc_wave *waves) {
    static WaveRecipe (*const RECIPES[])(const Settings *, int) = {
        [MODEL_SHADER] = shader_wave, [MODEL_POND] = pond_wave, [MODEL_LIST] = listed_wave};
    if (settings->model == MODEL_SPECTRUM)
        spectrum_fill(settings, waves);
    else
        for (int i = 0; i < settings->waves; i++)
            waves[i] = wave_of(settings, RECIPES[settings->model](settings, i));
}
