// One walk along the cut serves every ray of a column: a ray's first hit is in the first span whose top
// reaches its screen height. A group holds one stretch of the cuts of COLUMNS neighbouring columns.
#ifndef TRACE_SKYLINE_H
#define TRACE_SKYLINE_H

#include "looks/looks.h"
#include "sea/sea_lanes.h"
#include "shared/sweep_plan.h"
#include "trace/cut.h"
#include "trace/profile_tally.h"
#include "util/canvas.h"

#ifndef COLUMNS
#define COLUMNS (GROUP_LANES < 8 ? GROUP_LANES : 8)
#define KNOTS 128                       // in a stretch; a power of two
#define RUN (COLUMNS < 4 ? COLUMNS : 4) // columns that a lane follows one knot across
#endif
// Unused words, which limit how many groups share a compute unit.
#ifndef BALLAST
#define BALLAST 0
#endif
// Lanes that share a column.
#define SLOTS (GROUP_LANES / COLUMNS)
#define SLOT_SPANS (KNOTS / SLOTS)
// Knots that a span needs before its own start, and from there on.
#define KNOTS_BEFORE 2
#define KNOTS_ONWARD 4
#define SPANS (KNOTS - KNOTS_BEFORE - KNOTS_ONWARD + 1)
// From one column to the next. The padding spreads neighbouring columns over the memory banks.
#define PLACE_PITCH (KNOTS + (COLUMNS < 8 ? 8 / COLUMNS : 1))

// Steps through the marks and margins. Where lanes are columns, those of one knot lie side by side.
#define MARK_COLUMN (LANES > 1 ? 1 : PLACE_PITCH)
#define MARK_KNOT (LANES > 1 ? COLUMNS : 1)

STRUCT(Stretch) {
    KnotPlace places[COLUMNS * PLACE_PITCH];
    KnotPinch pinches[COLUMNS * PLACE_PITCH];
    float margins[COLUMNS * PLACE_PITCH]; // as edge_margin gives them
    // First each knot's screen height; then the skyline, the highest top of any span up to the knot's own.
    float marks[COLUMNS * PLACE_PITCH];
    float slot_tops[GROUP_LANES + BALLAST];
};

DECLARE_LANES(Goal, goal)

// A work-item's lanes are neighbouring columns in one slot.
FN int lane_column(int lane) {
    return (int)((U32)FIRST_LANE % COLUMNS) + lane;
}

FN int item_slot(void) {
    return (int)((U32)FIRST_LANE / COLUMNS);
}

STRUCT(Knot) {
    KnotPlace place;
    KnotPinch pinch;
    float margin, height;
};

DECLARE_LANES(Knot, knot)

FN int mark_index(int column, int knot) {
    return column * MARK_COLUMN + knot * MARK_KNOT;
}

FN Knot knot_of(Sea sea, Camera camera, Plane plane, V2 rest, Surface surface) {
    // What remains of the miss is too small to turn the normal, but would still move a silhouette.
    float drop = plane_miss(camera, plane, rest, surface) * dot2(surface.slope, plane.across);
    V3 point = v3(rest.x + surface.shift.x, surface.height - camera.height - drop, rest.z + surface.shift.z);
    V3 normal = shading_normal(surface);
    KnotPlace place = {dot3(point, camera.forward), dot3(point, camera.up), normal.x, normal.z};
    Knot knot = {
        place, {normal.y, squeeze_of(surface)}, edge_margin(sea.bounds, rest), screen_height(plane, point, place)};
    return knot;
}

// Stores the lanes' knots, which follow one another along a column.
FN void store_knots(LOCAL Stretch *stretch, int column, int first, const KnotLanes *knots) {
    for (int lane = 0; lane < LANES; lane++) {
        Knot knot = get_knot(knots, lane);
        stretch->places[column * PLACE_PITCH + first + lane] = knot.place;
        stretch->pinches[column * PLACE_PITCH + first + lane] = knot.pinch;
        stretch->margins[mark_index(column, first + lane)] = knot.margin;
        stretch->marks[mark_index(column, first + lane)] = knot.height;
    }
}

// Finds `count` knots of each column, from the one at screen position `left`. A lane solves a knot from
// scratch and then follows it across RUN columns, where the last evaluation predicts the next so well that
// one is enough.
FN void find_knots(LOCAL Stretch *stretch, Sea sea, Camera camera, float left, float pitch,
                   SweepPlan plan, int first_knot, int count, GLOBAL Mean *means) {
    for (U32 task = FIRST_LANE; task < KNOTS * (COLUMNS / RUN); task += GROUP_LANES) {
        int knot = (int)(task % KNOTS), first_column = (int)(task / KNOTS) * RUN;
        if (knot >= count)
            continue;
        GoalLanes goals;
        V2Lanes rests;
        SurfaceLanes surfaces;
        Plane plane = column_plane(camera, left + pitch * (float)first_column);
        FOR_LANES (lane) {
            Goal goal = goal_at(sea, knot_distance(plan, (float)(first_knot + knot + lane)));
            put_goal(&goals, lane, goal);
            put_v2(
                &rests, lane,
                along2(scale2(plane_heading(plane), goal.ahead), plane.across, plane.tilt * camera.height));
        }
        for (int column = first_column, steps = 1;; steps++) {
            sea_surfaces(sea, &rests, &surfaces);
            int astray = 0;
            FOR_LANES (lane)
                astray |= abs_f(plane_miss(camera, plane, get_v2(&rests, lane),
                                           get_surface(&surfaces, lane))) > get_goal(&goals, lane).tolerance;
            if (!astray || steps == KNOT_MAX_STEPS) {
                KnotLanes knots;
                FOR_LANES (lane)
                    put_knot(&knots, lane,
                             knot_of(sea, camera, plane, get_v2(&rests, lane), get_surface(&surfaces, lane)));
                store_knots(stretch, column, knot, &knots);
                for (int lane = 0; TALLYING && lane < LANES; lane++)
                    tally_knot(means, sea, camera, left + pitch * (float)column, get_v2(&rests, lane),
                               get_surface(&surfaces, lane), steps,
                               first_knot - plan.first_knot + knot + lane,
                               (U32)first_knot * KNOTS + task / GROUP_LANES, lane);
                if (++column == first_column + RUN)
                    break;
                plane = column_plane(camera, left + pitch * (float)column);
                steps = 0;
            }
            FOR_LANES (lane)
                put_v2(&rests, lane,
                       step_to_knot(camera, plane, get_goal(&goals, lane), get_v2(&rests, lane),
                                    get_surface(&surfaces, lane)));
        }
    }
    GROUP_BARRIER();
}

FN float top_of_span(LOCAL const Stretch *stretch, int index) {
    float heights[KNOTS_BEFORE + KNOTS_ONWARD];
    UNROLL for (int i = 0; i < KNOTS_BEFORE + KNOTS_ONWARD; i++) heights[i] =
        stretch->marks[index + (i - KNOTS_BEFORE) * MARK_KNOT];
    return span_top(heights, stretch->margins[index], stretch->margins[index + MARK_KNOT]);
}

// Turns the marks into the skyline, and raises each lane's `horizons` to the highest point of its column.
FN void find_skyline(LOCAL Stretch *stretch, int count, float *horizons) {
    int first_span = item_slot() * SLOT_SPANS;
    float tops[SLOT_SPANS][LANES];
    for (int i = 0; i < SLOT_SPANS; i++) {
        int span = first_span + i;
        if (span >= KNOTS_BEFORE && span + KNOTS_ONWARD <= count)
            FOR_LANES (lane)
                horizons[lane] =
                    max_f(horizons[lane], top_of_span(stretch, mark_index(lane_column(lane), span)));
        FOR_LANES (lane)
            tops[i][lane] = horizons[lane];
    }
    FOR_LANES (lane)
        stretch->slot_tops[FIRST_LANE + lane] = horizons[lane];
    GROUP_BARRIER();

    float nearer[LANES];
    FOR_LANES (lane)
        nearer[lane] = UNSEEN;
    for (int slot = 0; slot < item_slot(); slot++)
        FOR_LANES (lane)
            nearer[lane] = max_f(nearer[lane], stretch->slot_tops[slot * COLUMNS + lane_column(lane)]);
    for (int i = 0; i < SLOT_SPANS; i++)
        FOR_LANES (lane)
            stretch->marks[mark_index(lane_column(lane), first_span + i)] =
                max_f(nearer[lane], tops[i][lane]);
    GROUP_BARRIER();
    FOR_LANES (lane)
        horizons[lane] = stretch->marks[mark_index(lane_column(lane), KNOTS - 1)];
}

// The index of the first span of a column whose skyline reaches screen height y. Counting in bytes saves
// an instruction a step.
FN int span_reaching(LOCAL const Stretch *stretch, int column, float y) {
    LOCAL const char *marks = (LOCAL const char *)stretch->marks;
    int offset = mark_index(column, 0) * 4;
    UNROLL for (int stride = KNOTS / 2 * MARK_KNOT * 4; stride >= MARK_KNOT * 4; stride /= 2) {
        float mark = *(LOCAL const float *)(marks + offset + (stride - MARK_KNOT * 4));
        offset = add_if_below(offset, stride, mark, y);
    }
    return LANES > 1 ? column * PLACE_PITCH + (int)((U32)offset / (MARK_KNOT * 4)) : offset >> 2;
}

// The first hit of the ray at screen point (x, y), which must lie under the column's horizon and above that
// of earlier stretches.
FN Hit hit_under_skyline(LOCAL const Stretch *stretch, Camera camera, int column, float x, float y) {
    int index = span_reaching(stretch, column, y);
    KnotPlace p0 = stretch->places[index - 1], p1 = stretch->places[index];
    KnotPlace p2 = stretch->places[index + 1], p3 = stretch->places[index + 2];
    KnotPinch q0 = stretch->pinches[index - 1], q1 = stretch->pinches[index];
    KnotPinch q2 = stretch->pinches[index + 1], q3 = stretch->pinches[index + 2];
    KnotWeights weights = knot_weights(first_root(p0.lift - y * p0.depth, p1.lift - y * p1.depth,
                                                  p2.lift - y * p2.depth, p3.lift - y * p3.depth));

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
    hit.rest = level_part(hit.position);
    hit.foam_amount = foam_amount_of(weigh(weights, q0.squeeze, q1.squeeze, q2.squeeze, q3.squeeze));
    return hit;
}

#endif
