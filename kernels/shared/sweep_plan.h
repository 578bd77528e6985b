// Where the sweep lays its rows, and how it divides a frame. docs/method.md describes both.
#ifndef SHARED_SWEEP_PLAN_H
#define SHARED_SWEEP_PLAN_H

#include "shared/sky_plan.h"
#include "shared/view.h"

// A launch covers a multiple of this many columns.
#define SKY_COLUMNS 32

// Rows that a span needs before its own start, and from there on.
#define ROWS_BEFORE 2
#define ROWS_ONWARD 4

// Points of a baked row that one crossing is interpolated from.
#define ROW_TAPS 6

// Rows cross the camera's heading in rest space: evenly spaced within `knee` metres of the eye, and then
// geometrically, as the waves fade.
STRUCT(Rows) {
    int count;
    float knee;
    float first, step; // of the hyperbolic sine's argument, over ln 2
    // Only where rows are baked:
    int points;       // along each
    float edge;       // the screen's half width
    float sway;       // m: how far sideways the waves may move a row's crossing of that edge
    float flattening; // m: arcs of about this radius and under are straightened
};

STRUCT(SweepPlan) {
    Rows rows;
    int nadir;             // the first row that is not behind the eye
    int run;               // columns that share one crossing of a row; a power of two
    float least_stiffness; // a tile with a softer crossing is left to the walk; 0 if none can be
    int left, right;       // tiles outside these columns are left to it untried
    int first_column;      // of this launch
    int bands, band_rows;  // rows of groups that draw water, and the pixels' rows in each
    float per_pitch;       // pixels in a unit of the screen
    SkyPlan sky;
};

// A point of the surface. Its place is along the camera's right, forward and up axes.
ALIGNED_STRUCT(Place, 16) {
    float side, depth, lift; // m
    float margin;            // as edge_margin gives it
};

ALIGNED_STRUCT(Facing, 16) {
    V3 normal;
    float squeeze;
};

STRUCT(Knot) {
    Place place;
    Facing facing;
};

// Metres ahead of the eye. It must be smooth, because the surface is interpolated by the rows' numbers.
FN float row_distance(Rows rows, int row) {
    float grown = fast_exp2(rows.first + rows.step * (float)row);
    return 0.5f * rows.knee * (grown - fast_rcp(grown));
}

// Metres from one row to the next, that far ahead.
FN float row_spacing(Rows rows, float ahead) {
    return LN_2 * rows.step * length2(v2(rows.knee, ahead));
}

// The bytes of a group's Stretch, for a map of that many rows of pixels.
#define STRETCH_BYTES(columns, rows, map_rows, lanes)                                                        \
    ((columns) * (32 * (rows) + 4 * (map_rows)) + 4 * (lanes) + 16)

#endif
