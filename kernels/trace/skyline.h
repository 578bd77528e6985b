// One walk along the cut serves every ray of a column: a ray's first hit is in the first span whose top
// reaches its screen height. A group holds one stretch of the cuts of COLUMNS neighbouring columns.
#ifndef TRACE_SKYLINE_H
#define TRACE_SKYLINE_H

#include "canvas.h"
#include "light/looks.h"
#include "sea/surface_lanes.h"
#include "sweep_plan.h"
#include "trace/cut.h"

#ifndef COLUMNS
#define COLUMNS (GROUP_LANES < 8 ? GROUP_LANES : 8)
#define KNOTS 128                       // in a stretch; a power of two
#define RUN (COLUMNS < 4 ? COLUMNS : 4) // columns that a lane follows one knot across
#endif
// Lanes that share a column.
#define SLOTS (GROUP_LANES / COLUMNS)
#define SLOT_SPANS (KNOTS / SLOTS)
// A span needs a knot before it and one after it.
#define SPANS (KNOTS - 3)
// One spare column spreads a column's knots over the memory banks.
#define KNOT_STRIDE (COLUMNS + 1)

STRUCT(Stretch) {
    KnotPlace places[KNOTS * KNOT_STRIDE];
    KnotPinch pinches[KNOTS * KNOT_STRIDE];
    // First each knot's edge margin; then the skyline, the highest top of any span up to the knot's own.
    float marks[KNOTS * KNOT_STRIDE];
    float slot_tops[GROUP_LANES];
};

FN int lane_column(int lane) {
    return (FIRST_LANE + lane) % COLUMNS;
}

FN int lane_slot(int lane) {
    return (FIRST_LANE + lane) / COLUMNS;
}

FN void store_knot(LOCAL Stretch *stretch, int index, Sea sea, Camera camera, V2 rest, V2 move,
                   Surface surface) {
    V3 point = subtract(surface_point(surface, rest, move), v3(0.0f, camera.height, 0.0f));
    V3 normal = shading_normal(surface);
    stretch->places[index].depth = dot3(point, camera.forward);
    stretch->places[index].lift = dot3(point, camera.up);
    stretch->places[index].normal_x = normal.x;
    stretch->places[index].normal_z = normal.z;
    stretch->pinches[index].normal_y = normal.y;
    stretch->pinches[index].squeeze = squeeze_of(surface);
    stretch->marks[index] = edge_margin(sea, add2(rest, move));
}

// Finds `count` knots of each column. A lane solves one from scratch and then follows it across RUN
// columns, where the last evaluation predicts the next so well that one is enough.
FN void find_knots(LOCAL Stretch *stretch, Sea sea, WaveTable table, Camera camera, Canvas canvas,
                   SweepPlan plan, int first_knot, int count) {
    for (int task = FIRST_LANE; task < KNOTS * (COLUMNS / RUN); task += GROUP_LANES) {
        int knot = task % KNOTS, first_column = task / KNOTS * RUN;
        if (knot >= count)
            continue;
        float aheads[LANES];
        V2Lanes rests, moves;
        SurfaceLanes surfaces;
        Plane plane = column_plane(camera, screen_x(canvas, GROUP_X * COLUMNS + first_column));
        FOR_LANES (lane) {
            aheads[lane] = knot_distance(plan, (float)(first_knot + knot + lane));
            put_v2(
                &rests, lane,
                along2(scale2(plane_heading(plane), aheads[lane]), plane.across, plane.tilt * camera.height));
        }
        for (int column = first_column, steps = 1; column < first_column + RUN; steps++) {
            surfaces_at(sea, table, &rests, &surfaces);
            int astray = 0;
            FOR_LANES (lane) {
                V2 move = step_to_cut(sea, camera, plane, aheads[lane], get_v2(&rests, lane),
                                      get_surface(&surfaces, lane));
                put_v2(&moves, lane, move);
                astray |= !is_on_cut(sea, aheads[lane], move);
            }
            if (!astray || steps == KNOT_MAX_STEPS) {
                plane = column_plane(camera, screen_x(canvas, GROUP_X * COLUMNS + column + 1));
                FOR_LANES (lane) {
                    V2 rest = get_v2(&rests, lane);
                    Surface surface = get_surface(&surfaces, lane);
                    store_knot(stretch, (knot + lane) * KNOT_STRIDE + column, sea, camera, rest,
                               get_v2(&moves, lane), surface);
                    put_v2(&moves, lane, step_to_cut(sea, camera, plane, aheads[lane], rest, surface));
                }
                column++;
                steps = 0;
            }
            FOR_LANES (lane)
                put_v2(&rests, lane, add2(get_v2(&rests, lane), get_v2(&moves, lane)));
        }
    }
    GROUP_BARRIER();
}

FN float top_of_span(LOCAL const Stretch *stretch, int index, V2 ahead) {
    KnotPlace before = stretch->places[index - KNOT_STRIDE], start = stretch->places[index];
    KnotPlace end = stretch->places[index + KNOT_STRIDE], after = stretch->places[index + 2 * KNOT_STRIDE];
    return span_top(parabola_through(before.depth, start.depth, end.depth, after.depth),
                    parabola_through(before.lift, start.lift, end.lift, after.lift), stretch->marks[index],
                    stretch->marks[index + KNOT_STRIDE], ahead);
}

// Turns the marks into the skyline, and raises each lane's `horizons` to the highest point of its column.
FN void find_skyline(LOCAL Stretch *stretch, Camera camera, Canvas canvas, int count, float *horizons) {
    V2Lanes aheads;
    FOR_LANES (lane) {
        float x = screen_x(canvas, GROUP_X * COLUMNS + lane_column(lane));
        V2 heading = plane_heading(column_plane(camera, x));
        put_v2(
            &aheads, lane,
            v2(dot2(level_part(screen_ray(camera, x, 0.0f)), heading), dot2(level_part(camera.up), heading)));
    }
    float tops[SLOT_SPANS][LANES];
    for (int i = 0; i < SLOT_SPANS; i++) {
        int span = lane_slot(0) * SLOT_SPANS + i;
        if (span >= 1 && span < count - 2)
            FOR_LANES (lane)
                horizons[lane] =
                    max_f(horizons[lane], top_of_span(stretch, span * KNOT_STRIDE + lane_column(0) + lane,
                                                      get_v2(&aheads, lane)));
        FOR_LANES (lane)
            tops[i][lane] = horizons[lane];
    }
    FOR_LANES (lane)
        stretch->slot_tops[FIRST_LANE + lane] = horizons[lane];
    GROUP_BARRIER();

    float nearer[LANES];
    FOR_LANES (lane)
        nearer[lane] = UNSEEN;
    for (int slot = 0; slot < lane_slot(0); slot++)
        FOR_LANES (lane)
            nearer[lane] = max_f(nearer[lane], stretch->slot_tops[slot * COLUMNS + lane_column(0) + lane]);
    for (int i = 0; i < SLOT_SPANS; i++)
        FOR_LANES (lane)
            stretch->marks[(lane_slot(0) * SLOT_SPANS + i) * KNOT_STRIDE + lane_column(0) + lane] =
                max_f(nearer[lane], tops[i][lane]);
    GROUP_BARRIER();
    FOR_LANES (lane)
        horizons[lane] = stretch->marks[(KNOTS - 1) * KNOT_STRIDE + lane_column(0) + lane];
}

// The first hit of the ray at screen point (x, y), which must lie under the column's horizon and above that
// of earlier stretches.
FN Hit hit_under_skyline(LOCAL const Stretch *stretch, Camera camera, int column, float x, float y) {
    int index = column;
    UNROLL for (int stride = KNOTS / 2; stride > 0; stride /= 2) {
        if (stretch->marks[index + (stride - 1) * KNOT_STRIDE] < y)
            index += stride * KNOT_STRIDE;
    }
    KnotPlace p0 = stretch->places[index - KNOT_STRIDE], p1 = stretch->places[index];
    KnotPlace p2 = stretch->places[index + KNOT_STRIDE], p3 = stretch->places[index + 2 * KNOT_STRIDE];
    KnotPinch q0 = stretch->pinches[index - KNOT_STRIDE], q1 = stretch->pinches[index];
    KnotPinch q2 = stretch->pinches[index + KNOT_STRIDE], q3 = stretch->pinches[index + 2 * KNOT_STRIDE];
    KnotWeights weights = knot_weights(first_root(parabola_through(
        p0.lift - y * p0.depth, p1.lift - y * p1.depth, p2.lift - y * p2.depth, p3.lift - y * p3.depth)));

    V3 ray = screen_ray(camera, x, y);
    float squared_length = (1.0f + x * x) + y * y, inverse_length = fast_rsqrt(squared_length);
    float depth = weigh(weights, p0.depth, p1.depth, p2.depth, p3.depth);
    Hit hit;
    hit.look = scale(ray, inverse_length);
    hit.range = depth * (squared_length * inverse_length);
    hit.position = v3(ray.x * depth, camera.height + ray.y * depth, ray.z * depth);
    hit.normal = v3(weigh(weights, p0.normal_x, p1.normal_x, p2.normal_x, p3.normal_x),
                    weigh(weights, q0.normal_y, q1.normal_y, q2.normal_y, q3.normal_y),
                    weigh(weights, p0.normal_z, p1.normal_z, p2.normal_z, p3.normal_z));
    hit.froth = froth_of(weigh(weights, q0.squeeze, q1.squeeze, q2.squeeze, q3.squeeze));
    return hit;
}

#endif
