// What a group keeps of its tile: the knots of COLUMNS columns on a stretch of the rows, and a map from the
// pixels of one band to the spans between them. On a CPU, lanes are the columns.
#ifndef SWEEP_STRETCH_H
#define SWEEP_STRETCH_H

#include "shared/shades.h"
#include "sweep/knot.h"

#ifndef COLUMNS
#define COLUMNS (GROUP_LANES < 8 ? GROUP_LANES : 8)
#define STRETCH_ROWS 128
#define MAP_ROWS 256
#endif
// Whether the rows are known to fit one stretch, with a lane for each crossing. Without those loops, a GPU's
// compiler keeps all that it needs in registers.
#ifndef ONE_PASS
#define ONE_PASS 0
#endif
#define STRETCH_SPANS (STRETCH_ROWS - ROWS_BEFORE - ROWS_ONWARD + 1)
// Steps from one row to the next, among knots whose lanes lie side by side.
#define ROW_STEP (COLUMNS / LANES)
#define UNSEEN (-1e30f) // the height of water that cannot show

// Where halves are fast, they let one load bring all that a pixel needs of a knot.
#ifdef HAS_FAST_HALVES
ALIGNED_STRUCT(KnotPlaces, 16) {
    float depths[1], lifts[1];
    U32 level_normal, upright_and_slack;
};
#else
ALIGNED_STRUCT(KnotFacings, 16) {
    float x[LANES], y[LANES], z[LANES], slacks[LANES];
};

ALIGNED_STRUCT(KnotPlaces, 8) {
    float depths[LANES], lifts[LANES];
};
#endif

ALIGNED_STRUCT(KnotMarks, 8) {
    float heights[LANES]; // in pixels, from the band's first
    float margins[LANES];
};

ALIGNED_STRUCT(MapWords, 16) {
    U32 words[4];
};

STRUCT(Stretch) {
#ifndef HAS_FAST_HALVES
    KnotFacings facings[STRETCH_ROWS * ROW_STEP];
#endif
    KnotPlaces places[STRETCH_ROWS * ROW_STEP];
    KnotMarks marks[STRETCH_ROWS * ROW_STEP];
#if PALETTE_TABLE == TABLE_IS_COPIED
    Shade shades[MIRRORED_STEPS + 1];
#endif
    U32 left_slabs, padding[3];
    // It is last, so that a launch need not have the rows that it does not draw. Each lane has a word past
    // its end.
    U32 map[MAP_ROWS * COLUMNS + GROUP_LANES];
};

// The pixels that a group draws.
STRUCT(SweepTile) {
    int column, low_row, rows;
    float per_pitch, y_first; // as in the plan and the canvas
};

// In pixels from the tile's lowest: the height of the screen's middle.
FN float middle_height(SweepTile tile) {
    return -tile.y_first * tile.per_pitch - (float)tile.low_row;
}

// Chores fall to the last lanes, which have no knots to find.
#define CHORE_ITEMS (GROUP_SIZE > STRETCH_ROWS ? GROUP_SIZE - STRETCH_ROWS : GROUP_SIZE)
#define FOR_CHORES(i, count)                                                                                 \
    if (GROUP_SIZE - 1 - ITEM < CHORE_ITEMS)                                                                 \
    NO_UNROLL for (int i = GROUP_SIZE - 1 - ITEM; i < (count); i += CHORE_ITEMS)

#endif
