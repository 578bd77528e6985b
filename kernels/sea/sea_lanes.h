// The sea for compute kernels, which evaluate it for all their lanes at once.
#ifndef SEA_SEA_LANES_H
#define SEA_SEA_LANES_H

#include "sea/invert.h"
#include "sea/sea.h"

// A kernel's first arguments, and the line that makes a Sea of them.
#define SEA_ARGUMENTS SeaConstants sea_constants, WaveTable sea_rows
#if SHARED_ROWS > 0
#define OPEN_SEA(sea)                                                                                        \
    SHARED Wave shared_rows[SHARED_ROWS];                                                                    \
    for (int i = ITEM; i < sea_constants.sum.blocks * WAVE_BLOCK + WHITECAPS * WHITECAP_WAVES;               \
         i += GROUP_SIZE)                                                                                    \
        shared_rows[i] = sea_rows[i];                                                                        \
    GROUP_BARRIER();                                                                                         \
    Sea sea = sea_of(sea_constants, shared_rows)
#else
#define OPEN_SEA(sea) Sea sea = sea_of(sea_constants, sea_rows)
#endif

// The loop over the wave table lies outside the loop over lanes.
FN void sea_surfaces_at_detail(Sea sea, const V2Lanes *rests, const float *ranges, SurfaceLanes *surfaces) {
    FOR_LANES (lane)
        put_surface(surfaces, lane, sum_longest(sea, get_v2(rests, lane), ranges[lane]));
    float nearest = ranges[0], furthest = ranges[0];
    for (int lane = 1; MORE_WAVES && lane < LANES; lane++) {
        nearest = min_f(nearest, ranges[lane]);
        furthest = max_f(furthest, ranges[lane]);
    }
    int block = 0;
    for (; blocks_are_whole(sea, block, furthest); block += WHOLE_BLOCKS)
        FOR_LANES (lane)
            put_surface(surfaces, lane,
                        add_whole_blocks(get_surface(surfaces, lane), sea, block, get_v2(rests, lane)));
    for (; block_is_present(sea, block, nearest); block++)
        FOR_LANES (lane)
            put_surface(
                surfaces, lane,
                add_fading_block(get_surface(surfaces, lane), sea, block, get_v2(rests, lane), ranges[lane]));
}

// As the eye sees them.
FN void sea_surfaces(Sea sea, const V2Lanes *rests, SurfaceLanes *surfaces) {
    float ranges[LANES];
    FOR_LANES (lane)
        ranges[lane] = length2(get_v2(rests, lane));
    sea_surfaces_at_detail(sea, rests, ranges, surfaces);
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
