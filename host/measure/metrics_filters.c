// The constants are those of Andersson et al., "FLIP: A Difference Evaluator for Alternating Images", 2020.
#include "measure/metrics_filters.h"

#include <glib.h>
#include <math.h>

// A screen 0.7 m and 3840 pixels wide, seen from 0.7 m.
static const double PIXELS_PER_DEGREE = 3840 * G_PI / 180;
static const double FEATURE_WIDTH = 0.082; // degrees
// The spread, b in the paper, of the contrast sensitivity of two channels; in square degrees.
static const double ACHROMATIC_SPREAD = 0.0047, RED_GREEN_SPREAD = 0.0053;

// The right half of a filter, from its centre.
typedef struct Half {
    double weights[FLIP_RADIUS + 1];
} Half;

static double whole_sum(Half half) {
    double sum = half.weights[0];
    for (int i = 1; i <= FLIP_RADIUS; i++)
        sum += 2 * half.weights[i];
    return sum;
}

static void store(float *weights, Half half, double factor) {
    for (int i = 0; i <= FLIP_RADIUS; i++)
        weights[i] = (float)(half.weights[i] * factor);
}

static Half gaussian(double deviation, int radius) {
    Half half = {0};
    for (int i = 0; i <= radius; i++)
        half.weights[i] = exp(-i * i / (2 * deviation * deviation));
    return half;
}

// One term of a contrast sensitivity function, whose `spread` is the paper's b.
static Half sensitivity(double spread) {
    return gaussian(PIXELS_PER_DEGREE * sqrt(spread / 2) / G_PI, FLIP_RADIUS);
}

static void store_blur(float *weights, Half half) {
    store(weights, half, 1 / whole_sum(half));
}

// Each term runs along both axes, so each axis takes the root of the term's share.
static void store_blue_yellow(FlipFilters *filters) {
    const double wide_spread = 0.04, narrow_spread = 0.025;
    const double wide_peak = 34.1 * sqrt(G_PI / wide_spread), narrow_peak = 13.5 * sqrt(G_PI / narrow_spread);
    Half wide = sensitivity(wide_spread), narrow = sensitivity(narrow_spread);
    double total = wide_peak * pow(whole_sum(wide), 2) + narrow_peak * pow(whole_sum(narrow), 2);
    store(filters->blue_wide, wide, sqrt(wide_peak / total));
    store(filters->blue_narrow, narrow, sqrt(narrow_peak / total));
}

// In each derivative, the positive weights sum to 1 and the negative ones to -1.
static void store_features(FlipFilters *filters) {
    const double deviation = FEATURE_WIDTH * PIXELS_PER_DEGREE / 2;
    Half smooth = gaussian(deviation, (int)ceil(3 * deviation)), slope, rim, core;
    for (int i = 0; i <= FLIP_RADIUS; i++) {
        double bend = (pow(i / deviation, 2) - 1) * smooth.weights[i];
        slope.weights[i] = i * smooth.weights[i];
        rim.weights[i] = fmax(bend, 0);
        core.weights[i] = fmax(-bend, 0);
    }
    store_blur(filters->smooth, smooth);
    store(filters->slope, slope, 2 / whole_sum(slope));
    for (int i = 0; i <= FLIP_RADIUS; i++)
        filters->bend[i] = (float)(rim.weights[i] / whole_sum(rim) - core.weights[i] / whole_sum(core));
}

FlipFilters flip_filters(void) {
    FlipFilters filters;
    store_blur(filters.achromatic, sensitivity(ACHROMATIC_SPREAD));
    store_blur(filters.red_green, sensitivity(RED_GREEN_SPREAD));
    store_blue_yellow(&filters);
    store_features(&filters);
    return filters;
}
