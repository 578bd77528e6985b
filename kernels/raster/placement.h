// Where the user's own shader is drawn: its grid, and the tile of the frame. Shared with the host.
#ifndef RASTER_PLACEMENT_H
#define RASTER_PLACEMENT_H

// It shares a text with the user's names, hence the prefix.
struct trc_placement {
    int squares, patch_side, patches_across, row_shift; // as in raster/tile.h
    float scale_x, scale_y, shift_x, shift_y;           // from the frame's -1..1 to the tile's
    float left, top;                                    // the tile's first pixel
};

#endif
