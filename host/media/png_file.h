// PNG files with text chunks.
#pragma once

#include "trochoid/output.h"

#include <glib.h>

typedef struct ImageText {
    const char *key;  // ASCII, at most 79 characters
    const char *text; // UTF-8
} ImageText;

typedef struct Picture {
    int width, height;
    const uint8_t *rgba; // sRGB, top row first; alpha is not written
    const ImageText *texts;
    size_t text_count;
} Picture;

bool write_png(trc_output *output, const Picture *picture, trc_error *error);

// Whether it is a regular file that starts as a PNG does.
bool is_png(const char *path);

// Whether all its chunks are there, with the right checksums. The pixels are not inflated.
bool png_is_whole(const char *path);

// The file's text chunks by key, which the table owns. Where the key `wanted` comes before the pixels,
// reading stops there.
GHashTable *read_png_texts(const char *path, const char *wanted, trc_error *error);
