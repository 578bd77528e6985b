// Where the water leans as far as a column's plane, a row crosses that plane slowly, or more than once.
// Such a tile is left to the walk.
#ifndef SWEEP_FOLDS_H
#define SWEEP_FOLDS_H

#include "sweep/run.h"
#include "util/atomics.h"

// A fold matters only within this many screens' heights of the band, and metres of the water.
#define FOLD_HEIGHTS 0.1f
#define FOLD_MARGIN 1.0f
// Knots that swerve by this share of the rows' spacing have jumped from one crossing to another.
#define JUMP_SHARE 0.8f

FN bool may_show(SweepTile tile, float low, float high, float margin) {
    float slack = FOLD_HEIGHTS * tile.per_pitch;
    return (high > -slack) & (low < (float)tile.rows + slack) & (margin > -FOLD_MARGIN);
}

FN bool is_soft(SweepTile tile, Camera camera, float least_stiffness, RowCrossing crossing) {
    Place place = crossing.value.place;
    float height = height_of(place, tile.per_pitch, middle_height(tile));
    return crossing.stiffness < least_stiffness && !is_behind(camera, place) &&
           may_show(tile, height, height, place.margin);
}

// The stretch has `count` rows of knots, from row `first`. One column speaks for its run.
STAGE void note_folds(LOCAL Stretch *stretch, SweepTile tile, SweepPlan plan, int first, int count,
                      bool found_soft) {
    open_stage();
    int stride = LANES == 1 ? plan.run : 1, jumps = 0;
    NO_UNROLL for (int index = ROW_STEP + ITEM * stride; index < (count - 1) * ROW_STEP;
                   index += GROUP_SIZE * stride) {
        LOCAL const KnotPlaces *p = &stretch->places[index];
        LOCAL const KnotMarks *m = &stretch->marks[index];
        float most = JUMP_SHARE * row_spacing(plan.rows, row_distance(plan.rows, first + index / ROW_STEP));
        FOR_LANES (lane) {
            V2 swerve = v2(p[-ROW_STEP].depths[lane] + p[ROW_STEP].depths[lane] - 2.0f * p[0].depths[lane],
                           p[-ROW_STEP].lifts[lane] + p[ROW_STEP].lifts[lane] - 2.0f * p[0].lifts[lane]);
            float before = m[-ROW_STEP].heights[lane], here = m[0].heights[lane],
                  after = m[ROW_STEP].heights[lane];
            jumps |= (dot2(swerve, swerve) > most * most) & may_show(tile, min_f(min_f(before, after), here),
                                                                     max_f(max_f(before, after), here),
                                                                     m[0].margins[lane]);
        }
    }
    if (jumps || found_soft)
        shared_or(&stretch->folds, 1u);
}

#endif
