// The surface at chosen points. The waves go on past the edges of a sheet or a basin.
#ifndef TROCHOID_PROBE_H
#define TROCHOID_PROBE_H

#include "render.h"

enum { TRC_MAX_COORDINATE = 10000000 }; // m from the origin, along x or z

typedef enum trc_probe_space {
    TRC_PROBE_WORLD, // the water that is at (x, z) now
    TRC_PROBE_REST,  // the water that would be at (x, z) in a calm
} trc_probe_space;

typedef struct trc_probe_point {
    double x, z; // m
    double time; // s
} trc_probe_point;

typedef struct trc_surface_point {
    double rest_x, rest_z; // m
    double x, y, z;        // m
    float normal[3];       // the unit normal that `march` shades with
    float squeeze;         // the Jacobian determinant: 1 in a calm, 0 at a cusp
    float velocity[3];     // m/s, of the water itself
} trc_surface_point;

// Fills the caller's `count` results from the sea itself, whatever the camera, `fade` and `filter`.
TRC_API bool trc_probe(trc_renderer *renderer, const trc_scene *scene, trc_probe_space space,
                       const trc_probe_point *points, size_t count, trc_surface_point *results,
                       trc_error *error);

// The same for the water that trc_render draws, whose waves `fade` with distance from the camera and under
// the `filter` for this frame's size, samples and method. The frame's time is not read: each point has its
// own.
TRC_API bool trc_probe_as_drawn(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                                trc_probe_space space, const trc_probe_point *points, size_t count,
                                trc_surface_point *results, trc_error *error);

#endif
