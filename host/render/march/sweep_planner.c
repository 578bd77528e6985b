#include "render/march/sweep_planner.h"

#include "render/view.h"
#include "sea/sine_sum.h"

#include "kernels/trace/cut.h"
#include "kernels/util/canvas.h"

// A knot every eighth of a wave serves waves up to this slope, and this height over their distance. The
// error between knots grows with either, and with the fourth power of the spacing.
static const float KNOT_ANGLE = 0.785f, EASY_SLOPE = 0.125f, EASY_ELEVATION = 0.003f, EASY_CROWD = 1.05f;
// At 1 a column's plane would touch the surface, and the cut could branch.
static const float MOST_SOFTNESS = 0.85f;
// Knots between the eye and the nearest crest that can hide anything.
static const float NEAREST_KNOTS = 8.0f;
static const float MOST_GROWTH = 1.0f;
static const float LEAST_LEVEL = 0.05f;

// The level and upward parts of the middle column's ray at screen height y.
static float level_at(Camera camera, float y) {
    return camera.up.y - y * camera.forward.y;
}

static float rise_at(Camera camera, float y) {
    return camera.forward.y + y * camera.up.y;
}

// How much the waves can slow a rest point's crossing of a column's plane, as a share.
typedef struct Softness {
    float most, usual;
} Softness;

static Softness softness_of(const SeaState *state, Camera camera, Canvas canvas) {
    enum { PLANES = 7 };
    Softness softness = {0};
    for (int i = 0; i < PLANES; i++) {
        Plane plane = column_plane(camera, screen_x(canvas, (canvas.width - 1) * i / (PLANES - 1)));
        SineSum sum = {0};
        for (const Wave *wave = state->waves; wave < state->waves + state->count; wave++)
            sine_sum_add(&sum,
                         fabsf(dot2(wave->k, plane.across)) *
                             length2(v2(dot2(wave_sway(*wave), plane.across), plane.tilt * wave->amplitude)));
        softness.most = MAX(softness.most, sine_sum_bound(sum, NEVER_DEVIATIONS));
        softness.usual = MAX(softness.usual, sine_sum_bound(sum, 3.5f));
    }
    return softness;
}

// Whether the water of all rest points from `start` to `end` stays `slack` metres behind a plane through the
// eye. It is sampled as closely as the bound on its curvature demands.
static bool stays_behind(const SeaState *state, Camera camera, V3 normal, V2 start, V2 end, float slack) {
    V2 way = along2(end, start, -1.0f);
    float length = length2(way) + 1e-6f, needed = 0.0f;
    float curvature = fabsf(normal.y) * state->constants.bounds.height_curvature.most +
                      state->constants.bounds.pinch_curvature.most + 1e-6f;
    for (float along = 0.0f;;) {
        V2 rest = along2(start, way, along / length);
        V3 point = surface_point(sea_surface(host_sea(state), rest), rest, v2(0.0f, 0.0f));
        float gap = normal.y * camera.height - dot3(normal, point) - slack;
        if (gap <= MAX(needed, slack))
            return false;
        if (along == length)
            return true;
        // Between samples this far apart, the water bulges by at most `needed`.
        needed = 0.125f * gap;
        along = MIN(along + sqrtf(gap / curvature), length);
    }
}

static float slab_along(SeaBounds sea, V3 normal) {
    return sea.crest * fabsf(normal.y) + sea.reach * length2(level_part(normal));
}

static float calm_side(Camera camera, V3 normal, V2 rest) {
    return dot3(normal, v3(rest.x, -camera.height, rest.z));
}

// Whether an edge of the water, or anything within `slack` metres of it, may be in the picture.
static bool edge_may_show(const SeaState *state, Camera camera, Canvas canvas, V2 start, V2 end,
                          float slack) {
    V3 sides[] = {along(camera.right, camera.forward, -screen_x(canvas, 0)),
                  along(scale(camera.right, -1.0f), camera.forward, screen_x(canvas, canvas.width))};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++) {
        float at_start = calm_side(camera, sides[i], start) + slab_along(state->constants.bounds, sides[i]);
        float at_end = calm_side(camera, sides[i], end) + slab_along(state->constants.bounds, sides[i]);
        if (at_start < 0.0f && at_end < 0.0f)
            return false;
        if (at_start < 0.0f || at_end < 0.0f)
            *(at_start < 0.0f ? &start : &end) =
                along2(start, along2(end, start, -1.0f), at_start / (at_start - at_end));
    }
    V3 floor = normalize3(along(camera.up, camera.forward, -screen_y(canvas, canvas.low_row)));
    float highest = MAX(calm_side(camera, floor, start), calm_side(camera, floor, end)) + slack;
    return highest + slab_along(state->constants.bounds, floor) > 0.0f &&
           !stays_behind(state, camera, floor, start, end, slack);
}

// Rays that pass under such an edge see the water from below, which a skyline cannot describe.
static bool near_edge_may_show(const SeaState *state, Camera camera, Canvas canvas, float slack) {
    SeaBounds sea = state->constants.bounds;
    V2 outward = v2(0.0f, -1.0f);
    for (int i = 0; i < 4; i++, outward = rightward(outward)) {
        V2 middle = add2(sea.centre, v2(outward.x * sea.half_side.x, outward.z * sea.half_side.z));
        V2 half = v2(outward.z * sea.half_side.x, outward.x * sea.half_side.z);
        if (dot2(middle, outward) < sea.reach + fabsf(camera.height) &&
            edge_may_show(state, camera, canvas, along2(middle, half, -1.0f), add2(middle, half), slack))
            return true;
    }
    return false;
}

// Waves of like length add their errors. This is by how much they multiply the worst one's, or 1 for a few.
static float crowd_of(const SeaState *state) {
    double worst = 1e-300, sum = 0;
    for (const Wave *wave = state->waves; wave < state->waves + state->count; wave++) {
        double k_squared = dot2(wave->k, wave->k), miss = wave->amplitude * k_squared * k_squared;
        worst = MAX(worst, miss);
        sum += miss * miss;
    }
    return MAX((float)(sqrt(sum) / worst) / EASY_CROWD, 1.0f);
}

// The longest span, in metres, that follows a wave closely enough when it is seen from `range` metres.
static float span_for(Wave wave, float crowd, float range) {
    float k = length2(wave.k), slope = k * MAX(wave.amplitude, length2(wave_sway(wave)));
    float difficulty = crowd * MAX(slope / EASY_SLOPE, wave.amplitude / (range * EASY_ELEVATION));
    return KNOT_ANGLE / (k * sqrtf(sqrtf(MAX(difficulty, 1.0f))));
}

static void space_knots(const SeaState *state, Camera camera, Canvas canvas, float softness,
                        SweepPlan *plan) {
    float nearest =
        MAX(MIN(5.0f, 4.0f * (float)state->clearance + 0.1f), camera.height - state->constants.bounds.crest);
    // A narrow view brings everything closer. Row 0 is at the edge of the frame.
    float closeness = MIN(1.0f, 1.5f * (fabsf(canvas.y_first) + canvas.pitch));
    float crowd = crowd_of(state), curvature = state->constants.bounds.height_curvature.most +
                                               state->constants.bounds.pinch_curvature.most;
    plan->spacing = sqrtf(2.0f * (float)state->clearance / (curvature + 1e-9f)) / NEAREST_KNOTS;
    plan->growth = MOST_GROWTH;
    for (const Wave *wave = state->waves; wave < state->waves + state->count; wave++) {
        // A filter may have taken some of it, or all, right under the eye.
        if (wave->fade_bias <= 0.0f)
            continue;
        // By here the wave has faded to a third.
        float left = 0.4f * MIN(wave->fade_bias, 1.0f);
        float fading = wave->fade_slope < 0.0f ? (left - wave->fade_bias) / wave->fade_slope : 1e9f;
        plan->spacing = MIN(plan->spacing, span_for(*wave, crowd, nearest * closeness));
        plan->growth = MIN(plan->growth, span_for(*wave, crowd, fading * closeness) / fading);
    }
    // A soft cut swerves, which adds shorter waves of its own.
    float share = MIN(1.0f, 2.0f * (1.0f - softness));
    plan->spacing *= share;
    plan->growth *= share;
}

// The number, with a fraction, of the knot that is `ahead` metres out.
static float knot_number(SweepPlan plan, float ahead) {
    float knot = asinhf(ahead * plan.growth / plan.spacing) / plan.growth;
    for (int i = 0; i < 6; i++) {
        float here = knot_distance(plan, knot);
        knot += (ahead - here) / MAX(knot_distance(plan, knot + 1.0f) - here, plan.spacing);
    }
    return knot;
}

// Lanes work in batches, and idle ones may as well make the knots closer.
static void fill_last_batch(V2 range, SweepPlan *plan) {
    const float batch = 32.0f, extra = 7.0f; // knots before the range and after it, at most
    float spans = MAX(knot_number(*plan, range.z) - knot_number(*plan, range.x), 1.0f);
    float share = spans / (batch * ceilf((spans + extra) / batch) - extra);
    plan->spacing *= share;
    plan->growth *= share;
}

// How far ahead, in rest space, the first (x) and last (z) visible water can be.
static V2 visible_range(SeaBounds sea, Camera camera, Canvas canvas) {
    float low = screen_y(canvas, canvas.low_row), high = screen_y(canvas, canvas.high_row);
    float above = camera.height - sea.crest, first = 0.0f, last = MAX(sea.sight, sea.calm);
    if (above > 0.0f) {
        first = above * MIN(level_at(camera, low), 1.0f / camera.up.y) / MAX(-rise_at(camera, low), 1e-9f);
        last = sqrtf(MAX(sea.sight * sea.sight - above * above, 0.0f));
    }
    if (rise_at(camera, high) < 0.0f) {
        float level =
            length2(v2(level_at(camera, high), canvas.pitch * (float)canvas.width / 2.0f + canvas.pitch));
        last = MIN(last, (camera.height + sea.crest) * level / -rise_at(camera, high));
    }
    last = MIN(last, hypotf(fabsf(sea.centre.x) + sea.half_side.x, fabsf(sea.centre.z) + sea.half_side.z));
    return v2(MIN(first, last) - sea.reach, last + sea.reach);
}

bool plan_sweep(const SeaState *state, Camera camera, Canvas canvas, SweepPlan *plan) {
    if (MIN(level_at(camera, screen_y(canvas, canvas.low_row)),
            level_at(camera, screen_y(canvas, canvas.high_row))) < LEAST_LEVEL ||
        camera.up.y < LEAST_LEVEL)
        return false;
    Softness softness = softness_of(state, camera, canvas);
    if (softness.most > MOST_SOFTNESS)
        return false;
    space_knots(state, camera, canvas, softness.usual, plan);
    V2 range = visible_range(state->constants.bounds, camera, canvas);
    fill_last_batch(range, plan);
    float first = floorf(knot_number(*plan, range.x)) - 2.0f, end = ceilf(knot_number(*plan, range.z)) + 3.0f;
    int horizon = horizon_row(camera, canvas);
    plan->sky_row = camera.height > state->constants.bounds.crest ? horizon : canvas.high_row;
    // A knot costs about half of what a walked pixel does.
    if (!(end - first <= 2.0f * (float)(horizon - canvas.low_row)))
        return false;
    plan->first_knot = (int)first;
    plan->end_knot = (int)end;
    return !near_edge_may_show(state, camera, canvas, 0.25f * plan->spacing);
}
