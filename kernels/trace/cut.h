// The curve where the surface cuts the plane that holds all the rays of one screen column.
// Knots are points of the exact surface on that curve, several to the shortest wave there; between two
// of them the curve is the parabola that also fits their neighbours.
#ifndef TRACE_CUT_H
#define TRACE_CUT_H

#include "sea/waves.h"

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
    float bend;      // half the bound on the pinch's second derivative there
};

FN Goal goal_at(Sea sea, float ahead) {
    float inverse_range = fast_rcp(abs_f(ahead) + 1e-3f), pinch_bend = bend_at(sea.pinch_bend, inverse_range);
    // The floor holds where nothing bends, and stays above a float's rounding far away.
    float turning = bend_at(sea.height_bend, inverse_range) + pinch_bend + inverse_range;
    Goal goal = {ahead, KNOT_TOLERANCE * fast_rcp(turning), 0.5f * pinch_bend};
    return goal;
}

// Newton's step toward a knot, from an evaluation at `rest`.
FN V2 step_to_knot(Camera camera, Plane plane, Goal goal, V2 rest, Surface surface) {
    V2 heading = plane_heading(plane);
    V2 gradient = along2(stretch(surface, plane.across), surface.slope, plane.tilt);
    float stride = goal.ahead - dot2(rest, heading);
    float miss = plane_miss(camera, plane, rest, surface) + stride * dot2(gradient, heading);
    // Far from the cut a soft spot would throw the step, so it is stiffened in proportion.
    float stiffness = max_f(dot2(gradient, plane.across), fast_sqrt(abs_f(miss) * goal.bend + 1e-6f));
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

// at + t * (slope + t * bend), for t from 0 to 1
STRUCT(Parabola) {
    float at, slope, bend;
};

FN Parabola parabola_through(float before, float start, float end, float after) {
    float bend = 0.25f * ((before - start) + (after - end));
    Parabola parabola = {start, end - start - bend, bend};
    return parabola;
}

FN float parabola_at(Parabola parabola, float t) {
    return parabola.at + t * (parabola.slope + t * parabola.bend);
}

// The same parabola, as the weight of each knot in its value at one t.
STRUCT(KnotWeights) {
    float outer, start, end;
};

FN KnotWeights knot_weights(float t) {
    float outer = t * (0.25f * t - 0.25f), end = t - outer;
    KnotWeights weights = {outer, (1.0f - t) - outer, end};
    return weights;
}

FN float weigh(KnotWeights weights, float before, float start, float end, float after) {
    return weights.outer * (before + after) + weights.start * start + weights.end * end;
}

// Where the parabola through four gaps, the second of them negative, first reaches zero.
FN float first_root(float before, float start, float end, float after) {
    float rise = end - start, bend = (before + after) - (start + end); // four times the parabola's
    float slope = rise - 0.25f * bend;
    float root = fast_sqrt(max_f(slope * slope - bend * start, 0.0f));
    return clamp01(-2.0f * start * fast_rcp(slope + root));
}

// Six knots around a span, which runs from the third to the fourth: their depths (x) and lifts (z).
STRUCT(Neighbours) {
    V2 knots[6];
};

// What the parabola through the middle four of six values misses at t, by Bessel's formula.
FN float parabola_error(const float *values, float t) {
    float third = (values[4] - values[1]) + 3.0f * (values[2] - values[3]);
    float fourth = (values[0] + values[5]) - 3.0f * (values[1] + values[4]) + 2.0f * (values[2] + values[3]);
    return (t - t * t) * (third * (1.0f / 12.0f - t * (1.0f / 6.0f)) + 0.054f * fourth);
}

// The greatest screen height of a span, whose knots' edge margins are given. `ahead` turns depth and lift
// into level distance, since water behind the eye hides nothing.
FN float span_top(Neighbours near, float start_margin, float end_margin, V2 ahead) {
    Parabola depth = parabola_through(near.knots[1].x, near.knots[2].x, near.knots[3].x, near.knots[4].x);
    Parabola lift = parabola_through(near.knots[1].z, near.knots[2].z, near.knots[3].z, near.knots[4].z);
    // How fast the screen height climbs at each end, times the depth squared.
    float start_climb = lift.slope * depth.at - lift.at * depth.slope;
    float end_climb = start_climb + lift.bend * (2.0f * depth.at + depth.slope) -
                      depth.bend * (2.0f * lift.at + lift.slope);
    bool peaks = start_climb > 0.0f && end_climb < 0.0f;
    float t = peaks ? start_climb * fast_rcp(start_climb - end_climb) : 1.0f;
    t = end_margin < 0.0f ? min_f(t, start_margin * fast_rcp(start_margin - end_margin)) : t;
    V2 top = v2(parabola_at(depth, t), parabola_at(lift, t));
    float inverse_depth = fast_rcp(max_f(top.x, 1e-6f)), height = top.z * inverse_depth;
    // A peak is a silhouette, where a small error flips a pixel, so it gets two more orders of accuracy.
    if (peaks && top.x > 1e-3f) {
        float gaps[6];
        UNROLL for (int i = 0; i < 6; i++) gaps[i] = near.knots[i].z - height * near.knots[i].x;
        height += parabola_error(gaps, t) * inverse_depth;
    }
    return max_f(start_margin, end_margin) >= 0.0f && dot2(top, ahead) > 0.0f ? height : UNSEEN;
}

#endif
