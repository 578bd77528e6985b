// Not installed.
#pragma once

#include <math.h>

// In dB, from the squared differences of 8-bit red, green and blue. Equal pictures give INFINITY.
static inline double psnr_of(double squared_levels, double pixels) {
    return 10 * log10(255.0 * 255.0 * 3 * pixels / squared_levels);
}
