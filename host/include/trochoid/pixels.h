// Plain pictures, whoever made them. Pixels are as trc_render fills them: 8-bit sRGB red, green, blue and
// 255, top row first.
#ifndef TROCHOID_PIXELS_H
#define TROCHOID_PIXELS_H

#include "base.h"

typedef struct trc_png_info {
    int width, height;
    char conversion[160]; // empty for sRGB, or how the colours are read: "converted from Display P3 to sRGB"
    bool transparent;     // whether some pixels were not opaque, and lie over black; known once they are read
} trc_png_info;

// A PNG of any depth, colour type and colour space, in a file or a pipe.
typedef struct trc_png trc_png;

// Reads up to the pixels. Refuses a side past TRC_MAX_SIDE, and a file that is cut short.
TRC_API trc_png *trc_png_open(const char *path, trc_error *error);
TRC_API void trc_png_close(trc_png *png); // which may be NULL
TRC_API const trc_png_info *trc_png_describe(const trc_png *png);

// Call it once. The caller frees the pixels with free().
TRC_API uint8_t *trc_png_read(trc_png *png, trc_error *error);

// The bytes of a PNG file that records no scene. The caller frees them with free().
TRC_API void *trc_png_encode(const uint8_t *rgba, int width, int height, size_t *size, trc_error *error);

#endif
