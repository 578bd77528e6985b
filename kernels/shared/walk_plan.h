// How walk.cl divides a frame, shared with the host.
#ifndef SHARED_WALK_PLAN_H
#define SHARED_WALK_PLAN_H

// A group draws this many columns, and as many runs of rows as its lanes allow: one band.
#define WALK_COLUMNS 16
// Tiles have at least this many columns, so the widest frame has at most this many tiles.
#define NARROWEST_TILE 4
#define MOST_TILES 8192

// How the sweep divided a canvas into tiles, if only what it left of them is to be walked.
STRUCT(LeftTiles) {
    int bands; // 0 to walk all
    int first_row, band_rows, column_shift;
};

// The sweep's bands and slabs have a multiple of this many rows, and so hold whole bands of the walk's.
#define LEFT_BAND_ROWS 16
// A tile's word has a bit for each slab of this many rows, from the lowest, which is set if the slab is left.
#define SLAB_ROWS (3 * LEFT_BAND_ROWS)
#define ALL_SLABS (~0u)

// Those that hold the rows from `lowest` to `highest` of a band.
FN U32 slabs_holding(U32 lowest, U32 highest) {
    return (2u << highest / SLAB_ROWS) - (1u << lowest / SLAB_ROWS);
}

STRUCT(WalkPlan) {
    LeftTiles left;
    int run;       // rows that a lane walks in turn
    int sea_bands; // how many bands start under the horizon
    int groups;    // of the launch, if they share out the left rays
};

#endif
