// What the host and the FLIP kernels share. An image is judged in bands of whole rows.
#ifndef SHARED_FLIP_DATA_H
#define SHARED_FLIP_DATA_H

#include "util/vector.h"

#define FLIP_RADIUS 10 // pixels that the widest filter reaches, at 67 pixels a degree
#define FLIP_SPAN 128  // columns that a group filters across; bands are padded to a multiple of it
#define FLIP_RUN 8     // rows that a group filters down

// One side of each filter, from its centre outwards.
STRUCT(FlipFilters) {
    // The eye's blur of each opponent channel. Blue-yellow's is the sum of two Gaussians.
    float achromatic[FLIP_RADIUS + 1], red_green[FLIP_RADIUS + 1];
    float blue_wide[FLIP_RADIUS + 1], blue_narrow[FLIP_RADIUS + 1];
    // A Gaussian and its two derivatives, which find edges and points.
    float smooth[FLIP_RADIUS + 1], slope[FLIP_RADIUS + 1], bend[FLIP_RADIUS + 1];
};

STRUCT(FlipBand) {
    int width, rows;
    int above, below; // rows of the image beyond the band that come with its pixels, up to FLIP_RADIUS
    int is_reference; // then it is only remembered
    int off_levels;
};

// A pixel after each filter has run along its row.
STRUCT(FlipAcross) {
    float achromatic, red_green, blue_wide, blue_narrow, smooth, slope, bend;
};

// A pixel as the eye sees it.
STRUCT(FlipSeen) {
    V3 colour; // L*a*b*, with the Hunt effect
    float edge, point;
    U32 pixel;
};

// Over one group's pixels.
STRUCT(FlipSums) {
    float flip;
    U32 squares, off;
};

#endif
