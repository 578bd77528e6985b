// Which water a view can show, and whether its columns stand upright enough to be swept.
#pragma once

#include "sea/state.h"

#include "kernels/shared/sweep_plan.h"
#include "kernels/sweep/upright.h"

typedef struct SweepView {
    const SeaState *sea;
    SeaBounds bounds;
    Camera camera;
    float edge; // half the width of the part of the screen that is swept, for any sample
    Upright upright;
    float upright_edge, bottom, top; // bounds on that part, on its screen
    float secant, sine;              // of the angle on the water between the middle column and the edge
    float lean;                      // the most that a column's plane moves aside, for each metre up
    float first, last;               // m ahead, at rest: all water that can show lies between
} SweepView;

// False if every ray must be walked.
bool sweep_view_of(const SeaState *sea, Camera camera, Canvas canvas, SweepView *view);

// Metres; 0 for an eye among them.
float height_over_crests(const SweepView *view);

// Half the width of the whole screen, for any sample.
float screen_edge(Canvas canvas);

// As `first`, but past the rows that lie before the water's near edge. It needs only their arcs' shape.
float first_on_water(const SweepView *view, Rows rows);

// As `nadir` in SweepPlan; and whether rows that are ranked outward from it could hide nearer ones.
int nadir_row(const SweepView *view, Rows rows);
bool may_misrank_rows(const SweepView *view, int nadir);
