// The planes of a view's columns: where they meet the water, and how nearly the waves there lie along them.
#pragma once

#include "render/march/sweep_view.h"

typedef struct ColumnPlane {
    V2 across; // its normal is this unit vector, plus `tilt` upward
    float tilt;
    float aside;               // m: it meets no water that is nearer than this to the place under the eye
    const RangeDetail *detail; // at that range
    float widening;            // of a pixel, on the upright screen
} ColumnPlane;

enum { SIDE_PLANES = 4, VIEW_PLANES = 2 * SIDE_PLANES + 2 };

// They stand for all the columns that are swept. The last leans least, and so meets the nearest water; the
// others are evenly spaced from edge to edge.
typedef struct ViewPlanes {
    ColumnPlane at[VIEW_PLANES];
} ViewPlanes;

ViewPlanes view_planes(const SweepView *view);

// As sea_softness, for one plane or for the softest.
float plane_softness(ColumnPlane plane, float deviations);
float most_softness(const ViewPlanes *planes, float deviations);

// A crest can poke through a plane some way from where the row crosses it, and no knot would tell. From the
// middle column toward `edge`, this is the last before one whose plane is often touched.
int last_stiff_column(const SweepView *view, Canvas canvas, int edge);
