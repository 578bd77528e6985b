// The film: the means of each pixel's samples so far, on the device.
#pragma once

#include "render/path/path.h"

typedef struct Film {
    int width, low_row, high_row; // the whole frame, where that fits
    Buffer *pixels;               // of PathPixel, top line first
} Film;

int film_pixel_count(const Film *film);
size_t film_bytes(const Film *film);

// Queues a pass, as tracer_pass gives it, for pixels that have `taken` samples.
bool film_add_samples(const Film *film, Tracer *tracer, int taken, int samples, trc_error *error);

// Queues the film's picture into `rgba`, from pixel `first` of it.
bool film_tonemap(const Film *film, const Tracer *tracer, Buffer *rgba, int first, trc_error *error);
