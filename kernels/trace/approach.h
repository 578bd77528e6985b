// A cheap start for a ray that is far above many waves. It strides over outlines of the sea, until it is as
// close as the waves that they leave out might reach.
#ifndef TRACE_APPROACH_H
#define TRACE_APPROACH_H

#include "trace/walk.h"

FN Walk halted_unless(bool goes_on, Walk walk) {
    walk.state = goes_on ? walk.state : WALK_MISSED;
    return walk;
}

// Moves each lane that is `high` as far as the outline allows.
FN void approach_outline(SeaOutline outline, const RayLanes *rays, WalkLanes *walks, const int *high) {
    WalkLanes going;
    SurfaceLanes surfaces;
    FOR_LANES (lane) {
        put_walk(&going, lane, halted_unless(high[lane], get_walk(walks, lane)));
        put_surface(&surfaces, lane, calm_surface());
    }
    for (int step = 0; step <= WALK_MAX_STEPS && sample_walks(outline.sea, &going, 0, 0, &surfaces); step++)
        FOR_LANES (lane) {
            Ray ray = get_ray(rays, lane);
            Walk walk = get_walk(walks, lane);
            Gap gap = gap_at(outline.sea, ray, walk.rest, get_surface(&surfaces, lane));
            gap.size -= outline.margin;
            bool goes = !walk_is_over(get_walk(&going, lane));
            if (goes && gap.size > 0.0f)
                put_walk(walks, lane, walk_over_gap(outline.sea, ray, walk, hurried(gap, walk.steps), false));
            put_walk(&going, lane,
                     halted_unless(goes && gap.size > 2.0f * outline.margin, get_walk(walks, lane)));
        }
}

// Advances the walks that have just started from the eye.
FN void approach_sea(Sea sea, const RayLanes *rays, WalkLanes *walks) {
    int high[LANES];
    FOR_LANES (lane)
        high[lane] = get_walk(walks, lane).steps == 0;
    NO_UNROLL for (int i = 0; i < SEA_OUTLINES; i++) {
        SeaOutline outline = sea_outline(sea, i);
        if (outline.margin > 0.0f)
            approach_outline(outline, rays, walks, high);
    }
}

#endif
