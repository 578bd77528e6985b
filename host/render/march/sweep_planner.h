// Whether the rays of each column can share one walk, and where its knots go.
#pragma once

#include "sea/state.h"

#include "kernels/shared/sweep_plan.h"

// False when the view needs a walk for every ray, or is drawn sooner by one. Leaves `sky_rows` unset.
bool plan_sweep(const SeaState *state, Camera camera, Canvas canvas, SweepPlan *plan);
