// What a group keeps of its tile: the knots of COLUMNS columns on a stretch of the rows, and a map from the
// pixels of one band to the spans between them. On a CPU, lanes are the columns.
#ifndef SWEEP_STRETCH_H
#define SWEEP_STRETCH_H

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

ALIGNED_STRUCT(KnotFacings, 16) {
    float x[LANES], y[LANES], z[LANES], squeezes[LANES];
};

ALIGNED_STRUCT(KnotPlaces, 8) {
    float depths[LANES], lifts[LANES];
};

ALIGNED_STRUCT(KnotMarks, 8) {
    float heights[LANES]; // in pixels, from the band's first
    float margins[LANES];
};

ALIGNED_STRUCT(MapWords, 16) {
    U32 words[4];
};

STRUCT(Stretch) {
    KnotFacings facings[STRETCH_ROWS * ROW_STEP];
    KnotPlaces places[STRETCH_ROWS * ROW_STEP];
    KnotMarks marks[STRETCH_ROWS * ROW_STEP];
    U32 folds, padding[3];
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

// Water behind the eye hides nothing. Where its depth or its lift would say otherwise, it is put out of
// sight.
FN bool is_behind(Camera camera, Place place) {
    float ahead = place.depth * camera.up.y - place.lift * camera.forward.y;
    return ahead < 0.0f && (place.depth <= 0.0f || camera.forward.y >= 0.0f);
}

FN float height_of(Place place, float per_pitch, float middle) {
    return place.lift * per_pitch * fast_rcp(max_f(place.depth, 1e-12f)) + middle;
}

// Gives a run of columns their knots on one row.
FN void store_run(LOCAL Stretch *stretch, Camera camera, SweepTile tile, float pitch, int row, int first,
                  int run, RowCrossing crossing) {
    bool hidden = is_behind(camera, crossing.value.place);
    float per_pitch = hidden ? 0.0f : tile.per_pitch, middle = hidden ? UNSEEN : middle_height(tile);
    float first_offset = -0.5f * pitch * (float)(run - 1);
    NO_UNROLL for (int done = 0; done < run; done += LANES) {
        // On a GPU each row starts at another column, so that their stores fall in different banks.
        int within = LANES == 1 ? (done + row + row / 8) & (run - 1) : -first;
        int index = row * ROW_STEP + first + within;
        FOR_LANES (lane) {
            Knot knot = crossing_knot(crossing, first_offset + pitch * (float)(within + lane));
            if (LANES > 1 && (U32)(within + lane) >= (U32)run)
                continue;
            stretch->facings[index].x[lane] = knot.facing.normal.x;
            stretch->facings[index].y[lane] = knot.facing.normal.y;
            stretch->facings[index].z[lane] = knot.facing.normal.z;
            stretch->facings[index].squeezes[lane] = knot.facing.squeeze;
            stretch->places[index].depths[lane] = knot.place.depth;
            stretch->places[index].lifts[lane] = knot.place.lift;
            stretch->marks[index].heights[lane] = height_of(knot.place, per_pitch, middle);
            stretch->marks[index].margins[lane] = knot.place.margin;
        }
    }
}

#endif
