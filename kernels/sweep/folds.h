// Where the water leans as far as a column's plane, a row crosses that plane slowly, or more than once.
// The slabs of the tile that lie near such a fold are left to the walk.
#ifndef SWEEP_FOLDS_H
#define SWEEP_FOLDS_H

#include "shared/walk_plan.h"
#include "sweep/run.h"
#include "util/atomics.h"

// A fold matters only within this many units of the screen from a slab, and metres from the water.
#define FOLD_REACH 0.2f
#define FOLD_MARGIN 1.0f
// Knots that swerve by this share of the rows' spacing have jumped from one crossing to another.
#define JUMP_SHARE 0.8f

#if MAP_ROWS > 32 * SLAB_ROWS || (COLUMNS < NARROWEST_TILE && GROUP_LANES > 1)
#error "the walk cannot find what such tiles leave"
#endif

FN U32 nearest_row(SweepTile tile, float height) {
    return (U32)min_f(max_f(height, 0.0f), (float)(tile.rows - 1));
}

// The slabs that a fold between these heights may spoil.
FN U32 slabs_near(SweepTile tile, float low, float high, float margin) {
    float slack = FOLD_REACH * tile.per_pitch;
    bool may_show = (high > -slack) & (low < (float)tile.rows + slack) & (margin > -FOLD_MARGIN);
    return may_show ? slabs_holding(nearest_row(tile, low - slack), nearest_row(tile, high + slack)) : 0u;
}

FN U32 soft_slabs(SweepTile tile, Camera camera, float least_stiffness, RowCrossing crossing) {
    Place place = crossing.value.place;
    if (crossing.stiffness >= least_stiffness || is_behind(camera, place))
        return 0u;
    float height = height_of(place, tile.per_pitch, middle_height(tile));
    return slabs_near(tile, height, height, place.margin);
}

// The stretch has `count` rows of knots, from row `first`. One column speaks for its run.
STAGE void note_folds(LOCAL Stretch *stretch, SweepTile tile, SweepPlan plan, int first, int count,
                      U32 spoiled) {
    open_stage();
    int stride = LANES == 1 ? plan.run : 1;
    NO_UNROLL for (int index = ROW_STEP + ITEM * stride; index < (count - 1) * ROW_STEP;
                   index += GROUP_SIZE * stride) {
        LOCAL const KnotPlaces *p = &stretch->places[index];
        LOCAL const KnotMarks *m = &stretch->marks[index];
        float most = JUMP_SHARE * row_spacing(plan.rows, row_distance(plan.rows, first + index / ROW_STEP));
        int jumps[LANES], any_jumps = 0;
        FOR_LANES (lane) {
            V2 swerve = v2(p[-ROW_STEP].depths[lane] + p[ROW_STEP].depths[lane] - 2.0f * p[0].depths[lane],
                           p[-ROW_STEP].lifts[lane] + p[ROW_STEP].lifts[lane] - 2.0f * p[0].lifts[lane]);
            jumps[lane] = dot2(swerve, swerve) > most * most;
            any_jumps |= jumps[lane];
        }
        for (int lane = 0; any_jumps && lane < LANES; lane++) {
            float before = m[-ROW_STEP].heights[lane], here = m[0].heights[lane],
                  after = m[ROW_STEP].heights[lane];
            if (jumps[lane])
                spoiled |= slabs_near(tile, min_f(min_f(before, after), here),
                                      max_f(max_f(before, after), here), m[0].margins[lane]);
        }
    }
    if (spoiled != 0u)
        shared_or(&stretch->left_slabs, spoiled);
}

#endif
