// How walk.cl divides a frame, shared with the host.
#ifndef SHARED_WALK_PLAN_H
#define SHARED_WALK_PLAN_H

// A group draws this many columns, and as many runs of rows as its lanes allow: one band.
#define WALK_COLUMNS 16
// Blocks of WALK_COLUMNS in the widest frame.
#define MOST_WALK_BLOCKS 2048

// How the sweep divided a canvas into tiles, if only those that it left are to be walked.
STRUCT(LeftTiles) {
    int bands; // 0 to walk all
    int first_row, band_rows, column_shift;
};

// A band of the sweep's has a multiple of this many rows, and so holds whole bands of the walk's.
#define LEFT_BAND_ROWS 16

STRUCT(WalkPlan) {
    LeftTiles left;
    int run;           // rows that a lane walks in turn
    int sea_bands;     // how many bands start under the horizon
    int bands, groups; // of the launch
};

#endif
