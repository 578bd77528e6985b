#include "sea/statistics.h"

#include "sea/sine_sum.h"

// The slope variance, along one axis, of ripples too short for any table.
static const float CALM_VARIANCE = 0.0005f;
// The presence at which a wave has lost half of its slopes' variance.
static const float HALF_GONE = 0.65f;

float sea_height_variance(const SeaState *state) {
    float variance = 0.0f;
    for (const Wave *wave = state->waves; wave < state->waves + state->count; wave++)
        variance += 0.5f * wave->amplitude * wave->amplitude;
    return variance;
}

float sea_slope_bound(const SeaState *state) {
    SineSum slope = {0};
    for (const Wave *wave = state->waves; wave < state->waves + state->count; wave++)
        sine_sum_add(&slope, wave->amplitude * length2(wave->k));
    return sine_sum_bound(slope, CURVATURE_DEVIATIONS);
}

double sea_lost_slope_variance(const SeaState *state, float range) {
    double variance = 0;
    for (const Wave *wave = state->waves; wave < state->waves + state->count; wave++) {
        float fade = wave_fade(*wave, range);
        variance += 0.5 * (1 - fade * fade) * wave->amplitude * wave->amplitude * dot2(wave->k, wave->k);
    }
    return variance;
}

float wave_slope_variance(Wave wave) {
    return 0.25f * dot2(wave.k, wave.k) * wave.amplitude * wave.amplitude;
}

// A sea has about as much slope in each octave, so what has faded grows evenly with the range's logarithm.
// The ramp has the mean and the spread of the waves' own places on that axis.
Roughness sea_roughness(const SeaState *state) {
    Roughness roughness = {.least = CALM_VARIANCE};
    double mean = 0, square = 0;
    for (const Wave *wave = state->waves; wave < state->waves + state->count; wave++) {
        float half_gone =
            wave->fade_slope < 0.0f ? (HALF_GONE - wave->fade_bias) / wave->fade_slope : INFINITY;
        if (half_gone <= 0.0f) {
            roughness.least += wave_slope_variance(*wave);
        } else if (isfinite(half_gone)) {
            double place = log2f(half_gone);
            roughness.added += wave_slope_variance(*wave);
            mean += wave_slope_variance(*wave) * place;
            square += wave_slope_variance(*wave) * place * place;
        }
    }
    if (roughness.added > 0.0f) {
        mean /= roughness.added;
        double width = sqrt(12 * MAX(square / roughness.added - mean * mean, 0) + 1);
        roughness.slope = (float)(1 / width);
        roughness.bias = (float)(0.5 - mean / width);
    }
    return roughness;
}
