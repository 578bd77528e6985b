// The film: the means of each pixel's samples so far, on the device.
#pragma once

#include "render/path/path.h"

typedef struct Film {
    Strip rows;     // the whole frame, where that fits
    Buffer *pixels; // of PathPixel, top line first
} Film;

// A film with no buffer yet, over as many of the strip's top rows as have at most that many pixels.
Film film_over(Strip strip, int most_pixels);
int film_pixel_count(const Film *film);
size_t film_bytes(const Film *film);

// Queues a pass, as tracer_pass gives it, for pixels that have `taken` samples.
bool film_add_samples(const Film *film, Tracer *tracer, int taken, int samples, trc_error *error);

// Queues the film's picture into the renderer's pixels, from pixel `first` of them.
bool film_tonemap(const Film *film, const Tracer *tracer, int first, trc_error *error);
