// The surface at scattered places and times.
#include "sea/timed.h"
#include "shared/probe_data.h"

KERNEL probe(ProbePlan plan, GLOBAL const TimedWave *waves, GLOBAL const FixedPoint *asked,
             GLOBAL ProbeResult *results) {
    int first = GROUP_X * GROUP_LANES + FIRST_LANE;
    TimedSea sea = {waves, plan.waves};
    FixedPointLanes points;
    V2Lanes offsets;
    SurfaceLanes surfaces;
    V3Lanes velocities;
    for (int lane = 0; lane < LANES; lane++) {
        put_point(&points, lane, asked[min_i(first + lane, plan.points - 1)]);
        put_v2(&offsets, lane, v2(0.0f, 0.0f));
    }
    const V2Lanes targets = offsets;
    int steps = plan.invert ? 0 : INVERT_STEPS;
    do
        scattered_surfaces(sea, &points, &offsets, &surfaces, &velocities);
    while (steps++ < INVERT_STEPS &&
           step_inversions(&targets, &surfaces, plan.pinch_curvature, INVERT_EXACTLY, &offsets));
    for (int lane = 0; lane < LANES && first + lane < plan.points; lane++) {
        Surface surface = get_surface(&surfaces, lane);
        ProbeResult result = {get_v2(&offsets, lane), v3(surface.shift.x, surface.height, surface.shift.z),
                              unit_normal(plan.exact ? surface_normal(surface) : shading_normal(surface)),
                              squeeze_of(surface), get_v3(&velocities, lane)};
        results[first + lane] = result;
    }
}
