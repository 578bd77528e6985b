// surface_at for every lane, with the loop over the wave table outside the loop over lanes.
#ifndef SEA_SURFACE_LANES_H
#define SEA_SURFACE_LANES_H

#include "sea/spectral.h"
#include "util/lanes.h"

DECLARE_LANES(Surface, surface)

// Each lane's waves are faded as at its range.
FN void surfaces_within(Sea sea, WaveTable table, const V2Lanes *rests, const float *ranges,
                        SurfaceLanes *surfaces) {
    FOR_LANES (lane)
        put_surface(surfaces, lane, long_waves(sea, get_v2(rests, lane), ranges[lane]));
#if MORE_WAVES
    float nearest = ranges[0], furthest = ranges[0];
    for (int lane = 1; lane < LANES; lane++) {
        nearest = min_f(nearest, ranges[lane]);
        furthest = max_f(furthest, ranges[lane]);
    }
    int block = 0;
    for (; LOOK == LOOK_IS_DAYLIGHT && blocks_whole(sea, table, block, furthest); block += WHOLE_BLOCKS)
        FOR_LANES (lane)
            put_surface(surfaces, lane,
                        add_whole_blocks(get_surface(surfaces, lane), table, block, get_v2(rests, lane)));
    for (; block < sea.blocks && block_present(table, block, nearest); block++)
        FOR_LANES (lane) {
            Surface sum = get_surface(surfaces, lane);
            V2 rest = get_v2(rests, lane);
            put_surface(surfaces, lane,
                        LOOK == LOOK_IS_DAYLIGHT ? add_fading_block(sum, table, block, rest, ranges[lane])
                                                 : add_block(sum, table, block, rest, ranges[lane]));
        }
#else
    (void)table;
#endif
}

FN void surfaces_at(Sea sea, WaveTable table, const V2Lanes *rests, SurfaceLanes *surfaces) {
    float ranges[LANES];
    FOR_LANES (lane)
        ranges[lane] = length2(get_v2(rests, lane));
    surfaces_within(sea, table, rests, ranges, surfaces);
}

#endif
