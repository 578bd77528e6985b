// How close a view needs the sweep's rows to be, at each distance.
#pragma once

#include "render/job.h"
#include "render/march/sweep_planes.h"

// Each row is at most this much further out than the last.
#define MOST_GROWTH 0.15f

typedef struct Need {
    float ahead, spacing; // m
    float run_share;      // of that spacing: what a run may span, as if no pixel were widened
} Need;

// From the nearest water that can show to the furthest.
typedef struct Needs {
    Need at[DETAIL_RANGES + 2];
    int count;
} Needs;

Needs needs_for(const PreparedFrame *prepared, const SweepView *view, const ViewPlanes *planes,
                Canvas canvas);
