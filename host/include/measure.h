// What the benchmarks need beyond the public header. Not installed, and free to change.
#ifndef TROCHOID_MEASURE_H
#define TROCHOID_MEASURE_H

#include "trochoid.h"

// Draws the frame whole at each of `times`, back to back and without reading it back, and gives the
// device's own time for each in `seconds`.
TRC_API bool trc_measure_frames(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                                const double *times, size_t count, double *seconds, trc_error *error);

#endif
