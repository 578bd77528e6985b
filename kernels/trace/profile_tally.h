// Counts evaluations of the surface. The host passes the log in place of `means`, which one sample leaves
// unused.
#ifndef TRACE_PROFILE_TALLY_H
#define TRACE_PROFILE_TALLY_H

#include "shared/profile_log.h"
#include "shared/sweep_plan.h"
#include "trace/profile.h"
#include "util/canvas.h"

#define TALLYING (PROFILE == PROFILE_WORK)

// `lane` counts within the work-item.
FN void tally(GLOBAL Mean *means, V2 screen, int columns, float range, int evaluations, int knot, U32 turn,
              int lane) {
    TallyEntry entry = {
        screen.x, screen.z,         columns, range, evaluations, knot, (U32)GROUP_X << 16 | (U32)GROUP_Y,
        turn,     FIRST_LANE + lane};
    GLOBAL TallyLog *log = (GLOBAL TallyLog *)means;
#if TALLYING
    U32 index = atomic_add(&log->count, 1u);
#else
    U32 index = log->capacity;
#endif
    if (index < log->capacity)
        ((GLOBAL TallyEntry *)(log + 1))[index] = entry;
}

FN void tally_ray(GLOBAL Mean *means, Canvas canvas, int column, int row, float range, int evaluations,
                  int turn, int lane) {
    if (column < canvas.width && evaluations > 0)
        tally(means, v2(screen_x(canvas, column), screen_y(canvas, row)), 1, range, evaluations,
              TALLY_OWN_RAY, (U32)turn, lane);
}

// A knot that serves some columns from screen position `x` on.
FN void tally_knot(GLOBAL Mean *means, Place place, float x, int columns, float range, int evaluations,
                   int knot, U32 turn, int lane) {
    bool shows = place.depth > 0.0f && place.margin >= 0.0f;
    tally(means, v2(x, shows ? place.lift / place.depth : TALLY_UNSEEN), columns, abs_f(range), evaluations,
          knot, turn, lane);
}

#endif
