// The right picture, slowly: a double-precision intersector, and the Metal shader's colours, which share no
// code with the kernels.
#pragma once

#include "bench/oracle/look.h"
#include "shade.h"

#include <glib.h>

// One frame of one scene, with one ray through each pixel's centre. Any number of threads may read it.
typedef struct Oracle {
    OracleSea sea;
    OracleLook look;
    trc_shader *shader; // colours its hits in the looks that are not the Metal shader's; otherwise NULL
    Vector forward, right, up; // `right` and `up` are one pixel long where `forward` ends
    int width, height;         // pixels
} Oracle;

// Copies what it needs of the scene.
Oracle *oracle_new(const trc_scene *scene, const trc_frame *frame, trc_error *error);
void oracle_free(Oracle *oracle);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Oracle, oracle_free)

// Writes four bytes for each of `count` pixels, as trc_render does, using every core. A pixel is numbered
// row * width + column, from the top left.
void oracle_paint(const Oracle *oracle, const size_t *pixels, size_t count, uint8_t *rgba);
