// The surface at scattered places and times.
#include "sea/clock.h"
#include "sea/invert.h"
#include "sea/surface_lanes.h"
#include "shared/probe_data.h"

DECLARE_LANES(FixedPoint, point)

FN V3 add_velocity(V3 velocity, Wave wave, float angle, float range) {
    float fade = ease(wave_presence(wave, range));
    V2 level = scale2(wave.pinch, pinch_share(wave, fade) * fast_sin(angle));
    return along(velocity, v3(level.x, -fade * wave.amplitude * fast_cos(angle), level.z), wave.frequency);
}

// The surface and its velocity at the rest points that lie `offsets` from `points`.
FN void evaluate(ProbePlan plan, WaveTable table, GLOBAL const WaveRates *rates,
                 const FixedPointLanes *points, const V2Lanes *offsets, SurfaceLanes *surfaces,
                 V3Lanes *velocities) {
    float ranges[LANES];
    FOR_LANES (lane) {
        FixedPoint point = get_point(points, lane);
        ranges[lane] =
            length2(add2(v2(fixed_to_float(point.x), fixed_to_float(point.z)), get_v2(offsets, lane)));
        put_surface(surfaces, lane, calm_surface());
        put_v3(velocities, lane, v3(0.0f, 0.0f, 0.0f));
    }
    for (int i = 0; i < plan.waves; i++) {
        Wave wave = WAVE_AT(table, i);
        WaveRates rate = rates[i];
        FOR_LANES (lane) {
            float angle = angle_at(rate, get_point(points, lane)) + wave_angle(wave, get_v2(offsets, lane));
            put_surface(surfaces, lane, add_wave(get_surface(surfaces, lane), wave, angle, ranges[lane]));
            put_v3(velocities, lane, add_velocity(get_v3(velocities, lane), wave, angle, ranges[lane]));
        }
    }
}

KERNEL probe(ProbePlan plan, WaveTable table, GLOBAL const WaveRates *rates, GLOBAL const FixedPoint *asked,
             GLOBAL ProbeResult *results) {
    int first = GROUP_X * GROUP_LANES + FIRST_LANE;
    FixedPointLanes points;
    V2Lanes offsets;
    SurfaceLanes surfaces;
    V3Lanes velocities;
    for (int lane = 0; lane < LANES; lane++) {
        put_point(&points, lane, asked[min_i(first + lane, plan.points - 1)]);
        put_v2(&offsets, lane, v2(0.0f, 0.0f));
    }
    for (int step = 0, astray = 1; astray; step++) {
        evaluate(plan, table, rates, &points, &offsets, &surfaces, &velocities);
        if (!plan.invert || step == INVERT_STEPS)
            break;
        astray = 0;
        FOR_LANES (lane) {
            Surface surface = get_surface(&surfaces, lane);
            V2 offset = get_v2(&offsets, lane), miss = add2(offset, surface.shift);
            bool off = length2(miss) > INVERT_TOLERANCE;
            put_v2(&offsets, lane,
                   along2(offset, invert_step(surface, miss, plan.pinch_bend), off ? 1.0f : 0.0f));
            astray |= off;
        }
    }
    for (int lane = 0; lane < LANES && first + lane < plan.points; lane++) {
        Surface surface = get_surface(&surfaces, lane);
        ProbeResult result = {get_v2(&offsets, lane), v3(surface.shift.x, surface.height, surface.shift.z),
                              unit_normal(plan.exact ? surface_normal(surface) : shading_normal(surface)),
                              squeeze_of(surface), get_v3(&velocities, lane)};
        results[first + lane] = result;
    }
}
