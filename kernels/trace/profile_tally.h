// Counts evaluations of the surface. The host passes the log in place of `means`, which one sample leaves
// unused.
#ifndef TRACE_PROFILE_TALLY_H
#define TRACE_PROFILE_TALLY_H

#include "sea/sea.h"
#include "shared/profile_log.h"
#include "trace/profile.h"
#include "util/canvas.h"

#define TALLYING (PROFILE == PROFILE_WORK)

// `lane` counts within the work-item.
FN void tally(GLOBAL Mean *means, V2 screen, float range, int evaluations, int knot, U32 turn, int lane) {
    TallyEntry entry = {
        screen.x, screen.z,         range, evaluations, knot, (U32)GROUP_X << 16 | (U32)GROUP_Y,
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
        tally(means, v2(screen_x(canvas, column), screen_y(canvas, row)), range, evaluations, TALLY_OWN_RAY,
              (U32)turn, lane);
}

// A knot of the column at screen position `x`, at rest point `rest`.
FN void tally_knot(GLOBAL Mean *means, Sea sea, Camera camera, float x, V2 rest, Surface surface,
                   int evaluations, int knot, U32 turn, int lane) {
    V3 point = v3(rest.x + surface.shift.x, surface.height - camera.height, rest.z + surface.shift.z);
    float depth = dot3(point, camera.forward);
    bool shows = depth > 0.0f && edge_margin(sea.bounds, rest) >= 0.0f;
    tally(means, v2(x, shows ? dot3(point, camera.up) / depth : TALLY_UNSEEN), length2(rest), evaluations,
          knot, turn, lane);
}

#endif
