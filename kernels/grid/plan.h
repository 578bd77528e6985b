// How `grid` divides the mesh into patches and the frame into tiles, shared with the host.
#ifndef GRID_PLAN_H
#define GRID_PLAN_H

#include "shared_words.h"
#include "vector.h"

// A patch is 7 by 7 squares, and keeps its own copy of their 8 by 8 corners.
#define PATCH_SQUARES 7
#define PATCH_SIDE 8
#define PATCH_CORNERS 64

// A corner on the screen, in pixels from the centre of the one in column 0 and row 0.
ALIGNED_STRUCT(ScreenPoint, 16) {
    float x, y;
    float nearness, depth; // 1/m and m; negative behind the eye
};

ALIGNED_STRUCT(Finish, 16) {
    V3 normal;
    float froth;
};

STRUCT(Vertex) {
    ScreenPoint point;
    Finish finish;
};

// The nearest water at a pixel. Its depth is 0 where there is none.
STRUCT(Fragment) {
    V3 normal;
    float froth, depth;
};

// A mesh is drawn in batches of patches. Each tile has a bin: a word that says whether it holds any, and then
// one bit for each patch of the batch.
STRUCT(GridPlan) {
    int patches_across;
    int first_patch;
    int follows, precedes; // whether another batch comes before, and after
    int bin_words;
    int width_shift, height_shift; // log2 of the sides of a tile
    int tiles_across;
    int sea_tile_rows; // how many start under the horizon
};

FN GLOBAL U32 *bin_of(GridPlan plan, GLOBAL U32 *bins, int tile_column, int tile_row) {
    int start = (tile_row * plan.tiles_across + tile_column) * plan.bin_words;
    return bins + start;
}

// The first pixel whose centre is at or past `place`, from 0 to `count`. Every range of pixels runs from one
// such up to, and without, another: that is the fill rule.
FN int pixel_from(float place, int count) {
    return ceil_to_int(min_f(max_f(place, 0.0f), (float)count));
}

#endif
