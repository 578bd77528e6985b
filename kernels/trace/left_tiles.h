// Finding the pixels that the sweep has left to the walk, from its word for each tile of each band.
#ifndef TRACE_LEFT_TILES_H
#define TRACE_LEFT_TILES_H

#include "shared/view.h"
#include "shared/walk_plan.h"
#include "util/atomics.h"
#include "util/bits.h"

FN bool is_left(LeftTiles left, GLOBAL const U32 *words, int column, int row) {
    int band = left.bands > 1 ? (row - left.first_row) / left.band_rows : 0;
    U32 slab = (U32)(row - left.first_row - band * left.band_rows) / SLAB_ROWS;
    return (words[(column >> left.column_shift) * left.bands + band] >> slab & 1u) != 0u;
}

// Whether any of WALK_COLUMNS pixels of a row is left.
FN bool is_any_left(LeftTiles left, GLOBAL const U32 *words, Canvas canvas, int first_column, int row) {
    bool any = false;
    NO_UNROLL for (int within = 0; within < WALK_COLUMNS; within += 1 << left.column_shift) any |=
        is_left(left, words, min_i(first_column + within, canvas.width - 1), row);
    return any;
}

// The group waits for the sweep, and sets a bit in `marks` for each column of tiles that has a left slab.
FN void mark_left_tiles(LeftTiles left, GLOBAL const U32 *words, int tiles, LOCAL U32 *marks) {
    NO_UNROLL for (int i = ITEM; 32 * i < tiles; i += GROUP_SIZE) marks[i] = 0u;
    GROUP_BARRIER();
    AWAIT_EARLIER_KERNELS();
    LET_NEXT_KERNEL_START();
    NO_UNROLL for (int tile = ITEM; tile < tiles; tile += GROUP_SIZE)
        NO_UNROLL for (int band = 0; band < left.bands; band++) if (words[tile * left.bands + band])
            shared_or(&marks[tile / 32], 1u << tile % 32);
    GROUP_BARRIER();
}

// The first from `tile` on, or else `tiles` or more.
FN int next_marked(LOCAL const U32 *marks, int tiles, int tile) {
    for (; tile < tiles; tile += 32 - tile % 32) {
        U32 later = marks[tile / 32] >> tile % 32;
        if (later != 0u)
            return tile + lowest_bit(later);
    }
    return tile;
}

// The row of a tile that is the nth of those in its left slabs, or else one past any band.
FN int nth_left_row(U32 slabs, int n) {
    NO_UNROLL for (; n >= SLAB_ROWS; n -= SLAB_ROWS) slabs &= slabs - 1u;
    return lowest_bit(slabs) * SLAB_ROWS + n;
}

#endif
