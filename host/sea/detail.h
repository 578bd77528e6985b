// How fine the sea is at each range, and how nearly it folds: what a method needs to space its samples.
#pragma once

#include "common/kernel_types.h"
#include "trochoid/scene.h"

#include "kernels/shared/sea_data.h"

enum { DETAIL_RANGES = 24 };

// A sum over the waves of a weight times the square of their heading's part along some direction.
typedef struct Spread {
    float xx, xz, zz;
} Spread;

// What is left of the waves at some range.
typedef struct RangeDetail {
    float range; // m from the eye
    // Third derivatives, as the root of the sum of the waves' squares:
    float slope;      // 1/m^3
    float height;     // 1/m^2
    float wavenumber; // rad/m: of the waves that make most of the first
    // Of a wave's pinch P and slope A, both times k, with S = hypot(P, A): S, P^2 / S, P^2 and A^2.
    Spread steepness, pinch_share, pinch_squares, slope_squares;
    float slope_share; // the sum of A^2 / S
} RangeDetail;

typedef struct SeaDetail {
    RangeDetail ranges[DETAIL_RANGES]; // from 0 outward; the last holds for all that lie beyond
} SeaDetail;

// Waves come longest first. Those that fade do so between the two ranges.
SeaDetail sea_detail_of(const Wave *waves, int count, double first_fade, double last_fade);

// The last of its ranges that is not beyond this one, and so has no less detail.
const RangeDetail *sea_detail_within(const SeaDetail *detail, float range);

// By what share the waves can slow a rest point that crosses a plane. The plane's normal is `across`, a unit
// vector, plus `tilt` upward. At 1 the plane would touch the surface. `deviations` is as for sine_sum_bound.
float sea_softness(const RangeDetail *detail, V2 across, float tilt, float deviations);
