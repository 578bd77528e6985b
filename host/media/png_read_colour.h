// From a PNG's colour tags to sRGB, through Little CMS.
#pragma once

#include "trochoid/pixels.h"

#include <lcms2.h>
#include <png.h>

typedef struct Conversion {
    cmsContext context;
    cmsHTRANSFORM transform; // from libpng's RGBA rows to 8-bit RGBA; NULL where the image is sRGB already
} Conversion;

// Asks libpng to keep the tags that it would drop. Call it before png_read_info.
void keep_colour_tags(png_structp png);

// `profile_warning` is empty, or what libpng said of the iCCP chunk. Sets the description's `conversion`.
// The message of a failure does not name the file.
bool conversion_init(Conversion *conversion, png_structp png, png_infop info, const char *profile_warning,
                     trc_png_info *description, trc_error *error);
void conversion_clear(Conversion *conversion);
