// Where the sweep lays its rows, and how it divides a frame. docs/method.md describes both.
#ifndef SHARED_SWEEP_PLAN_H
#define SHARED_SWEEP_PLAN_H

#include "shared/sky_plan.h"
#include "shared/view.h"

// A group of sky draws this many columns, so that a view of little else still fills a GPU. A CPU's threads
// take groups by count, so its groups of sky must not be many and light. A launch covers a multiple of the
// most.
#define MOST_SKY_COLUMNS 64
#define SKY_COLUMNS(tile_columns, lanes) ((lanes) > 1 ? MOST_SKY_COLUMNS : (tile_columns) > 8 ? 32 : 16)

// The most samples that one launch draws from the same crossings; and the shortest run whose knots can stand
// for its crossing.
#define SAMPLE_BATCH 4
#define SHIFTED_RUN 4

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
    float edge;       // the half width of the upright screen
    float sway;       // m: how far sideways the waves may move a row's crossing of that edge
    float flattening; // m: arcs of about this radius and under are straightened
};

STRUCT(SweepPlan) {
    Rows rows;
    int nadir;               // the first row that is not behind the eye
    int run;                 // columns that share one crossing of a row; a power of two
    float least_stiffness;   // slabs near a softer crossing are left to the walk; 0 if none can be
    int left, right;         // tiles outside these columns are left to it untried
    int first_column, tiles; // of this launch
    int samples;
    U32 x_offsets, y_offsets; // of the later samples from the first, as sample_offset reads them
    int bands, band_rows;     // rows of groups that draw water, and the pixels' rows in each
    float per_pitch;          // pixels in a unit of the screen
    SkyPlan sky;
};

// Offsets of under a pixel either way take this many bits each, in two's complement.
#define OFFSET_BITS 10
#define OFFSETS_A_PIXEL (1 << (OFFSET_BITS - 1))

// In pixels, for a sample of the batch. The last one's bits are the lowest.
FN float sample_offset(U32 offsets, int sample) {
    int highest = (int)(sample == 0 ? 0u : offsets << (32 - OFFSET_BITS * (SAMPLE_BATCH - sample)));
    return (float)(highest >> (32 - OFFSET_BITS)) * (1.0f / OFFSETS_A_PIXEL);
}

// A point of the surface. Its place is along the camera's right, forward and up axes.
ALIGNED_STRUCT(Place, 16) {
    float side, depth, lift; // m
    float margin;            // as edge_margin gives it
};

ALIGNED_STRUCT(Facing, 16) {
    V3 normal;
    float slack; // as foam_slack gives it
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

// The most bytes in a group's Stretch, for a map of that many rows of pixels, without a copy of the shades.
#define STRETCH_BYTES(columns, rows, map_rows, lanes)                                                        \
    ((columns) * (32 * (rows) + 4 * (map_rows)) + 4 * (lanes) + 16)

#endif
