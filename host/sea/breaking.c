#include "sea/breaking.h"

#include "scene/wave_recipe.h"

// Foam is laid down this often in a period of the wave that matters most.
static const double STEPS_A_PERIOD = 10;
// A crest goes from no foam to full foam over this many standard deviations of the waves' steepness.
static const double BREAKING_BAND = 0.9;

// A larger table is thinned to this, or the chosen waves would all be of one length and break in vast sheets.
enum { MOST_CANDIDATES = 256 };

// Nearly its slope: the waves that break are the steepest, and of equals the longest.
static float breaking_weight(Wave wave) {
    float k = length2(wave.k);
    return wave.amplitude * k / sqrtf(sqrtf(sqrtf(k)));
}

// Puts the weightiest waves in `chosen`, in order, with their weights for amplitudes and their frequencies
// for pinches.
static void choose_waves(const SeaState *state, Wave *chosen) {
    memset(chosen, 0, WHITECAP_WAVES * sizeof *chosen);
    for (int i = 0; i < state->count; i += MAX(state->count / MOST_CANDIDATES, 1)) {
        Wave wave = state->waves[i];
        wave.amplitude = breaking_weight(wave);
        wave.pinch = v2((float)state->faded[state->order[i]].frequency, 0.0f);
        int place = WHITECAP_WAVES;
        for (; place > 0 && chosen[place - 1].amplitude < wave.amplitude; place--)
            if (place < WHITECAP_WAVES)
                chosen[place] = chosen[place - 1];
        if (place < WHITECAP_WAVES)
            chosen[place] = wave;
    }
}

// In standard deviations. Steeper seas and larger ones break more often.
static double breaking_onset(const Settings *settings, const SeaState *state, float wavenumber) {
    // A much longer swell only lifts the waves that break.
    double variance = 0;
    for (const Wave *wave = state->waves; wave < state->waves + state->count; wave++)
        variance += length2(wave->k) > 0.5f * wavenumber ? 0.5 * wave->amplitude * wave->amplitude : 0;
    double vigour = sqrt(variance) * pow(wavenumber, 0.75);
    return 0.15 / vigour + 0.3 / settings->foam - 0.1;
}

// In rad/s of the sea's own time, which `speed` scales.
static double own_frequency(const Settings *settings, Wave wave) {
    return settings->speed > 0 ? wave.pinch.x / settings->speed
                               : frequency_of(length2(wave.k), settings->depth);
}

void whitecaps_update(SeaState *state, const Settings *settings, double time) {
    Wave *chosen = state->waves + SEA_WAVES + state->rows;
    state->rows += WHITECAP_WAVES;
    choose_waves(state, chosen);
    double variance = 0;
    for (int i = 0; i < WHITECAP_WAVES; i++)
        variance += 0.5 * chosen[i].amplitude * chosen[i].amplitude;
    state->constants.sum.whitecap_age = 0.0f;
    state->constants.sum.whitecap_onset = 1e9f;
    if (variance < 1e-12 || settings->foam == 0)
        return;
    state->constants.sum.whitecap_onset =
        (float)MIN(breaking_onset(settings, state, length2(chosen[0].k)) / BREAKING_BAND, 1e9);

    // A loop holds whole steps.
    double own_rate = STEPS_A_PERIOD * frequency_of(length2(chosen[0].k), settings->depth);
    double rate = looped(own_rate * settings->speed, settings->loop);
    double steps = (rate * time + own_rate * settings->time_offset) / (2 * G_PI);
    double step = 2 * G_PI / (rate > 0 ? rate / settings->speed : own_rate);
    state->constants.sum.whitecap_age = (float)(steps - floor(steps));
    for (int i = 0; i < WHITECAP_WAVES; i++) {
        chosen[i].amplitude /= (float)(BREAKING_BAND * sqrt(variance));
        chosen[i].pinch.x = (float)(own_frequency(settings, chosen[i]) * step);
    }
}
