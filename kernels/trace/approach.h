// A cheap start for a ray that is far above hundreds of waves. It strides over outlines of the sea, which
// leave out the short waves and so bend far less, until it is as close as those waves might reach.
#ifndef TRACE_APPROACH_H
#define TRACE_APPROACH_H

#include "trace/walk.h"

FN Sea outline_of(Sea sea, Outline outline) {
    sea.blocks = outline.blocks;
    sea.sturdy_blocks = min_i(sea.sturdy_blocks, outline.blocks);
    sea.height_bend.most = outline.height_bend;
    sea.pinch_bend.most = outline.pinch_bend;
    return sea;
}

// Moves each lane that is `high` as far as the outline allows.
FN void approach_outline(Sea sea, Outline outline, WaveTable table, const RayLanes *rays, WalkLanes *walks,
                         const int *high) {
    Sea coarse = outline_of(sea, outline);
    int going[LANES];
    FOR_LANES (lane)
        going[lane] = high[lane];
    for (;;) {
        V2Lanes rests;
        SurfaceLanes surfaces;
        int any = 0;
        FOR_LANES (lane) {
            put_v2(&rests, lane, get_walk(walks, lane).rest);
            going[lane] &= !walk_is_over(get_walk(walks, lane));
            any |= going[lane];
        }
        if (!any)
            return;
        surfaces_at(coarse, table, &rests, &surfaces);
        FOR_LANES (lane) {
            Ray ray = get_ray(rays, lane);
            Walk walk = get_walk(walks, lane);
            Gap gap = gap_at(coarse, ray, walk.rest, get_surface(&surfaces, lane));
            gap.size -= outline.margin;
            if (going[lane] && gap.size > 0.0f)
                put_walk(walks, lane, walk_over_gap(coarse, ray, walk, hurried(gap, walk.steps), false));
            going[lane] &= gap.size > 2.0f * outline.margin;
        }
    }
}

// Advances the walks that have just started from the eye.
FN void approach_sea(Sea sea, WaveTable table, const RayLanes *rays, WalkLanes *walks) {
    int high[LANES];
    FOR_LANES (lane)
        high[lane] = get_walk(walks, lane).steps == 0;
    NO_UNROLL for (int i = 0; i < SEA_OUTLINES; i++) {
        Outline outline = i == 0 ? sea.outlines[0] : sea.outlines[1];
        if (outline.margin > 0.0f)
            approach_outline(sea, outline, table, rays, walks, high);
    }
}

#endif
