// The colour spaces and error terms of FLIP: Andersson et al., "FLIP: A Difference Evaluator for Alternating
// Images", 2020. XYZ is relative to the D65 white throughout.
#ifndef METRICS_PERCEPTION_H
#define METRICS_PERCEPTION_H

#include "shared/flip_data.h"

#define HALF_ROOT_2 0.70710678f
#define COLOUR_EXPONENT 0.7f
// Colour distances up to this share of the largest take up the first KNEE_ERROR of the error's range.
#define KNEE_DISTANCE 0.4f
#define KNEE_ERROR 0.95f

FN float raised(float base, float exponent) {
    float power = fast_exp2(exponent * fast_log2(max_f(base, 1e-20f)));
    return base > 0.0f ? power : 0.0f;
}

FN V3 xyz_of_rgb(V3 rgb) {
    return v3(dot3(rgb, v3(0.43389539f, 0.37624237f, 0.18986224f)),
              dot3(rgb, v3(0.21263682f, 0.71518298f, 0.07218020f)),
              dot3(rgb, v3(0.01775242f, 0.10946563f, 0.87278195f)));
}

// Clamped to the gamut, which blurring can leave.
FN V3 rgb_of_xyz(V3 xyz) {
    return v3(clamp01(dot3(xyz, v3(3.08034199f, -1.53739897f, -0.54294302f))),
              clamp01(dot3(xyz, v3(-0.92117840f, 1.87592998f, 0.04524841f))),
              clamp01(dot3(xyz, v3(0.05288129f, -0.20401121f, 1.15112991f))));
}

// YyCxCz without its scales and offset, which pass through a blur unchanged.
FN V3 opponent_of_xyz(V3 xyz) {
    return v3(xyz.y, xyz.x - xyz.y, xyz.y - xyz.z);
}

FN V3 xyz_of_opponent(V3 opponent) {
    return v3(opponent.x + opponent.y, opponent.x, opponent.x - opponent.z);
}

FN float lab_curve(float value) {
    float knee = 6.0f / 29.0f, root = raised(value, 1.0f / 3.0f);
    return value > knee * knee * knee ? root : value * (1.0f / (3.0f * knee * knee)) + 4.0f / 29.0f;
}

// Chroma is scaled by lightness. Its products are rounded so that equal colours are exactly 0 apart.
FN V3 hunt_lab_of_rgb(V3 rgb) {
    V3 xyz = xyz_of_rgb(rgb);
    float x = lab_curve(xyz.x), y = lab_curve(xyz.y), z = lab_curve(xyz.z);
    float lightness = 116.0f * y - 16.0f;
    return v3(lightness, rounded_product(5.0f * lightness, x - y), rounded_product(2.0f * lightness, y - z));
}

// The HyAB distance, compressed.
FN float colour_distance(V3 a, V3 b) {
    V3 gap = subtract(a, b);
    return raised(abs_f(gap.x) + length2(v2(gap.y, gap.z)), COLOUR_EXPONENT);
}

FN float largest_colour_distance(void) {
    return colour_distance(hunt_lab_of_rgb(v3(0.0f, 1.0f, 0.0f)), hunt_lab_of_rgb(v3(0.0f, 0.0f, 1.0f)));
}

// `largest` is largest_colour_distance().
FN float flip_error(FlipSeen a, FlipSeen b, float largest) {
    float share = colour_distance(a.colour, b.colour) * fast_rcp(largest);
    float colour = share < KNEE_DISTANCE
                       ? share * (KNEE_ERROR / KNEE_DISTANCE)
                       : lerp(KNEE_ERROR, 1.0f, (share - KNEE_DISTANCE) * (1.0f / (1.0f - KNEE_DISTANCE)));
    float feature = fast_sqrt(HALF_ROOT_2 * max_f(abs_f(a.edge - b.edge), abs_f(a.point - b.point)));
    return clamp01(raised(colour, 1.0f - feature));
}

#endif
