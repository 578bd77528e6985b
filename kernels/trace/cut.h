// The curve where the surface cuts the plane that holds all the rays of one screen column.
// Knots are points of the exact surface on that curve, several to the shortest wave there; between two
// of them the curve is the parabola that also fits their neighbours.
#ifndef TRACE_CUT_H
#define TRACE_CUT_H

#include "sea/sea.h"
#include "shared/view.h"

#define KNOT_TOLERANCE 5e-4f // radians that the normal may turn between a knot and the cut
#define KNOT_MAX_STEPS 12
#define UNSEEN (-1e30f) // the screen height of water that cannot show

// The plane dot(across, level position) + tilt * (height - eye's height) = 0.
STRUCT(Plane) {
    V2 across; // a level unit vector
    float tilt;
};

FN Plane column_plane(Camera camera, float x) {
    V3 normal = along(camera.right, camera.forward, -x);
    float inverse = fast_rsqrt(dot2(level_part(normal), level_part(normal)));
    Plane plane = {scale2(level_part(normal), inverse), normal.y * inverse};
    return plane;
}

FN V2 plane_heading(Plane plane) {
    return v2(-plane.across.z, plane.across.x);
}

// How far sideways of the plane the water of an evaluation at `rest` is.
FN float plane_miss(Camera camera, Plane plane, V2 rest, Surface surface) {
    return dot2(add2(rest, surface.shift), plane.across) + plane.tilt * (surface.height - camera.height);
}

// The knot that is `ahead` metres along a plane's heading, in rest space, and how it is searched for.
STRUCT(Goal) {
    float ahead;
    float tolerance; // m
    float curvature_bound; // half the bound on the pinch's second derivative there
};

FN Goal goal_at(Sea sea, float ahead) {
    float inverse_range = fast_rcp(abs_f(ahead) + 1e-3f), pinch_curvature = curvature_at(sea.bounds.pinch_curvature, inverse_range);
    // The floor holds where nothing bends, and stays above a float's rounding far away.
    float turning = curvature_at(sea.bounds.height_curvature, inverse_range) + pinch_curvature + inverse_range;
    Goal goal = {ahead, KNOT_TOLERANCE * fast_rcp(turning), 0.5f * pinch_curvature};
    return goal;
}

// Newton's step toward a knot, from an evaluation at `rest`.
FN V2 step_to_knot(Camera camera, Plane plane, Goal goal, V2 rest, Surface surface) {
    V2 heading = plane_heading(plane);
    V2 gradient = along2(stretch(surface, plane.across), surface.slope, plane.tilt);
    float stride = goal.ahead - dot2(rest, heading);
    float miss = plane_miss(camera, plane, rest, surface) + stride * dot2(gradient, heading);
    // Far from the cut a soft spot would throw the step, so it is stiffened in proportion.
    float stiffness = max_f(dot2(gradient, plane.across), fast_sqrt(abs_f(miss) * goal.curvature_bound + 1e-6f));
    return along2(along2(rest, heading, stride), plane.across, -miss * fast_rcp(stiffness));
}

// A knot is two structs, so that each is one load.
ALIGNED_STRUCT(KnotPlace, 16) {
    float depth, lift; // m along the camera's forward and up; lift / depth is its screen height
    float normal_x, normal_z;
};

ALIGNED_STRUCT(KnotPinch, 8) {
    float normal_y, squeeze;
};

// A parabola's bend, as a share of its four knots' second difference. A quarter would fit the longest waves
// best; a little more halves the error of the shortest, which is most of it.
#define BEND_SHARE 0.26f

// The weight of each of four knots in the parabola's value at t, from 0 to 1 between the middle two.
STRUCT(KnotWeights) {
    float outer, start, end;
};

FN KnotWeights knot_weights(float t) {
    float outer = t * (BEND_SHARE * t - BEND_SHARE), end = t - outer;
    KnotWeights weights = {outer, (1.0f - t) - outer, end};
    return weights;
}

FN float weigh(KnotWeights weights, float before, float start, float end, float after) {
    return weights.outer * (before + after) + weights.start * start + weights.end * end;
}

// Where the parabola through four gaps, the second of them negative, first reaches zero.
FN float first_root(float before, float start, float end, float after) {
    float bend = BEND_SHARE * ((before + after) - (start + end)), slope = (end - start) - bend;
    float root = fast_sqrt(max_f(slope * slope - 4.0f * bend * start, 0.0f));
    return clamp01(-2.0f * start * fast_rcp(slope + root));
}

// The screen height of a point relative to the eye. Water behind the eye hides nothing.
FN float screen_height(Plane plane, V3 point, KnotPlace place) {
    bool ahead = dot2(level_part(point), plane_heading(plane)) > 0.0f;
    return ahead ? place.lift * fast_rcp(max_f(place.depth, 1e-6f)) : UNSEEN;
}

// The greatest screen height of the span from the third of six knots to the fourth, given their heights and
// those two's edge margins.
FN float span_top(const float *heights, float start_margin, float end_margin) {
    float start = heights[2], end = heights[3], rise = end - start;
    float bend = 0.25f * ((heights[1] + heights[4]) - (start + end));
    bool peaks = abs_f(rise) < -bend, leaves = end_margin < 0.0f;
    if (max_f(start_margin, end_margin) < 0.0f)
        return UNSEEN;
    // Right beside the eye, heights are too wild to interpolate.
    if (!(peaks || leaves) || abs_f(heights[0]) > 1e3f)
        return end;
    float t = peaks ? 0.5f - 0.5f * rise * fast_rcp(bend) : 1.0f;
    t = leaves ? min_f(t, start_margin * fast_rcp(start_margin - end_margin)) : t;
    // This is a silhouette, where a small error flips a pixel, so Bessel's formula adds two more orders.
    float third = (heights[4] - heights[1]) - 3.0f * rise;
    float fourth = (heights[0] + heights[5]) - 3.0f * (heights[1] + heights[4]) + 2.0f * (start + end);
    float bulge = third * (1.0f / 12.0f - t * (1.0f / 6.0f)) + 0.054f * fourth - bend;
    return start + t * (rise + (1.0f - t) * bulge);
}

#endif
