// The sea for compute kernels, which evaluate it for all their lanes at once.
#ifndef SEA_SEA_LANES_H
#define SEA_SEA_LANES_H

#include "sea/invert.h"
#include "sea/sea.h"

// Each defines SEA_ARGUMENTS, OPEN_SEA, sea_surfaces and sea_surfaces_at_detail.
#if TILED
#include "sea/tiles_lanes.h"
#else
#include "sea/shared_sum.h"
#include "sea/sum_lanes.h"
#endif

FN void sea_foam_amounts(Sea sea, const V2Lanes *rests, const SurfaceLanes *surfaces, float *amounts) {
#if TILED && WHITECAPS && LANES > 1
    whitecap_shares(sea, rests, amounts);
#else
    FOR_LANES (lane)
        amounts[lane] = sea_foam_amount(sea, get_v2(rests, lane), get_surface(surfaces, lane));
#endif
}

// Finds the water at each level point to within `tolerance` metres, starting from the rest points given.
FN void sea_invert(Sea sea, const V2Lanes *points, float tolerance, V2Lanes *rests, SurfaceLanes *surfaces) {
    int steps = 0;
    do
        sea_surfaces(sea, rests, surfaces);
    while (steps++ < INVERT_STEPS &&
           step_inversions(points, surfaces, sea.bounds.pinch_curvature.most, tolerance, rests));
}

#endif
