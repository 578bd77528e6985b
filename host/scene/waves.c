#include "scene/waves.h"

#include <glib.h>
#include <math.h>

static const double TAU = 2 * G_PI;
static const double GRAVITY = 9.8;    // m/s^2
static const double PACE = 0.8;       // the Metal shader's waves run this much slower than real ones
static const double WIND_TURN = 0.9;  // rad, at wind 1
static const double PHASE_STEP = 1.7; // rad from one wave to the next
static const double FADE_START = 6, FADE_END = 14; // wavelengths from the eye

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

// The nearest frequency that makes whole turns in a loop. A moving wave keeps moving.
static double looped(double frequency, double loop) {
    if (loop == 0 || frequency == 0)
        return frequency;
    return fmax(1, round(frequency * loop / TAU)) * TAU / loop;
}

void waves_fill(const Settings *settings, trc_wave *waves) {
    // Past the fan, waves shrink so that the sea's roughness and foam stay as they are.
    double fanned = MIN(settings->waves, FAN_HEADINGS);
    double share = sqrt(fanned / settings->waves);
    for (int i = 0; i < settings->waves; i++) {
        double length = wave_length(settings, i);
        double heading = wave_heading(settings, i) + settings->wind * WIND_TURN;
        double wavenumber = TAU / length;
        double own_frequency = sqrt(GRAVITY * wavenumber) * PACE;
        waves[i] = (trc_wave){
            .heading_x = sin(heading),
            .heading_z = -cos(heading),
            .wavenumber = wavenumber,
            .amplitude = settings->height * settings->slope * share / wavenumber,
            .pinch = settings->choppy * share / (wavenumber * fanned),
            .frequency = looped(own_frequency * settings->speed, settings->loop),
            .phase = PHASE_STEP * i - fmod(own_frequency * settings->time_offset, TAU),
            .fade_start = settings->fade ? length * FADE_START : (double)INFINITY,
            .fade_end = settings->fade ? length * FADE_END : (double)INFINITY,
        };
    }
}
