// How `grid` divides the mesh into patches and the frame into tiles, shared with the host.
#ifndef SHARED_GRID_PLAN_H
#define SHARED_GRID_PLAN_H

#include "shared/sky_plan.h"
#include "shared/view.h"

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
    float foam_amount;
};

STRUCT(Vertex) {
    ScreenPoint point;
    Finish finish;
};

// A mesh is drawn in batches of patches. Each tile has a bin: a word of these flags, and then one bit for
// each patch of the batch. Small patches skip the bins, and are drawn at once into 64-bit splats, one for
// each pixel.
enum { HAS_PATCHES = 1, HAS_SPLATS = 2 };

#define SKY_TILE_ROWS 4

// Water can pass inside a side of the view only if its rest point's product with `inward` is over `least`.
#define VIEW_SIDES 4
STRUCT(ViewSide) {
    V2 inward;
    float least;
};

STRUCT(GridPlan) {
    ViewSide sides[VIEW_SIDES];
    SkyPlan sky;
    int patches_across;
    int first_patch;
    int follows, precedes; // whether another batch comes before, and after
    int small_patch;       // the most pixels in the box around one
    int first_bin;         // words: the bins follow the splats in one buffer
    int bin_words;
    int width_shift, height_shift; // log2 of the sides of a tile
    int tiles_across;
    int sea_tile_rows; // how many start under the horizon
    int wet_tile_rows; // and how many may hold water. Later groups draw SKY_TILE_ROWS of sky each.
};

FN GLOBAL U32 *bin_of(GridPlan plan, GLOBAL U32 *bins, int tile_column, int tile_row) {
    int start = plan.first_bin + (tile_row * plan.tiles_across + tile_column) * plan.bin_words;
    return bins + start;
}

// Splats in a row of pixels.
FN int splat_stride(GridPlan plan) {
    return plan.tiles_across << plan.width_shift;
}

#endif
