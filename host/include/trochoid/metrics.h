// How far one image is from another, worked out on a renderer's device. Images are as trc_render fills
// them: 8-bit sRGB red, green, blue and a fourth byte that is ignored, top row first.
#ifndef TROCHOID_METRICS_H
#define TROCHOID_METRICS_H

#include "render.h"

enum { TRC_OFF_LEVELS = 8 }; // a pixel is "off" when a channel differs by more than this, of 255

typedef struct trc_difference {
    double flip; // the mean of FLIP (Andersson et al. 2020) at 67.02 pixels a degree: 0 to 1
    double psnr; // dB, over red, green and blue; INFINITY for equal images
    double off;  // the share of pixels that are off: 0 to 1
} trc_difference;

// The image that others are judged against, ready for any number of comparisons.
typedef struct trc_reference trc_reference;

// Copies `rgba`. Free the reference before closing the renderer, which may draw in between.
TRC_API trc_reference *trc_reference_new(trc_renderer *renderer, const uint8_t *rgba, int width, int height,
                                         trc_error *error);
TRC_API void trc_reference_free(trc_reference *reference); // which may be NULL

// `rgba` has the reference's size. `map` is NULL, or width * height bytes to fill with each pixel's FLIP
// times 255. On one device, equal inputs give equal bits.
TRC_API bool trc_reference_compare(trc_reference *reference, const uint8_t *rgba, trc_difference *difference,
                                   uint8_t *map, trc_error *error);

#endif
