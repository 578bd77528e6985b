// How sweep.cl divides a frame and spaces its knots, shared with the host.
#ifndef SHARED_SWEEP_PLAN_H
#define SHARED_SWEEP_PLAN_H

// A launch covers a multiple of this many columns.
#define SKY_COLUMNS 32

STRUCT(SweepPlan) {
    float spacing; // m between knots under the eye
    float growth;  // the spacing far away, as a share of the distance
    int first_knot, end_knot;
    int first_column; // of this launch
    int sky_row;      // no water shows from this row up
    int sky_rows;     // rows of sky that one group draws
};

// Metres ahead of the eye, in rest space. This is sinh to three terms: even at first, then geometric, as
// the waves fade. It must be smooth, because the surface is interpolated by the knots' numbers.
FN float knot_distance(SweepPlan plan, float knot) {
    float grown = knot * plan.growth, squared = grown * grown;
    return knot * plan.spacing * (1.0f + squared * (1.0f / 6.0f + squared * (1.0f / 120.0f)));
}

#endif
