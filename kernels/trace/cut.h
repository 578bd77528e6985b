// The curve where the surface cuts the plane that holds all the rays of one screen column.
// Knots are points of the exact surface on that curve, several to the shortest wave there; between two
// of them the curve is the parabola that also fits their neighbours.
#ifndef TRACE_CUT_H
#define TRACE_CUT_H

#include "sea/waves.h"

#define KNOT_TOLERANCE 0.001f // the most that a knot's last correction may turn the normal, in radians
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

// Newton's step from an evaluation at `rest` to the point of the cut that is `ahead` along the heading.
FN V2 step_to_cut(Sea sea, Camera camera, Plane plane, float ahead, V2 rest, Surface surface) {
    V2 heading = plane_heading(plane);
    V2 gradient = along2(stretch(surface, plane.across), surface.slope, plane.tilt);
    float stride = ahead - dot2(rest, heading);
    float miss =
        dot2(add2(rest, surface.shift), plane.across) + plane.tilt * (surface.height - camera.height);
    miss += stride * dot2(gradient, heading);
    // Far from the cut a soft spot would throw the step, so it is stiffened in proportion.
    float softest = fast_sqrt(0.5f * abs_f(miss) * bend_at(sea.pinch_bend, fast_rcp(abs_f(ahead) + 1e-3f)));
    float sideways = -miss * fast_rcp(max_f(dot2(gradient, plane.across), softest + 1e-3f));
    return along2(scale2(heading, stride), plane.across, sideways);
}

FN bool is_on_cut(Sea sea, float ahead, V2 move) {
    float inverse_range = fast_rcp(abs_f(ahead) + 1e-3f);
    float turning = bend_at(sea.height_bend, inverse_range) + bend_at(sea.pinch_bend, inverse_range);
    return dot2(move, move) * (turning * turning) < KNOT_TOLERANCE * KNOT_TOLERANCE;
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

// Where a parabola that starts below zero first reaches it.
FN float first_root(Parabola gap) {
    float root = fast_sqrt(max_f(gap.slope * gap.slope - 4.0f * gap.bend * gap.at, 0.0f));
    return clamp01(-2.0f * gap.at * fast_rcp(gap.slope + root));
}

// The greatest screen height of a span between two knots, whose edge margins are given. `ahead` turns depth
// (x) and lift (z) into level distance, since water behind the eye hides nothing.
FN float span_top(Parabola depth, Parabola lift, float start_margin, float end_margin, V2 ahead) {
    // How fast the screen height climbs at each end, times the depth squared.
    float start_climb = lift.slope * depth.at - lift.at * depth.slope;
    float end_climb = start_climb + lift.bend * (2.0f * depth.at + depth.slope) -
                      depth.bend * (2.0f * lift.at + lift.slope);
    float t = start_climb > 0.0f && end_climb < 0.0f ? start_climb * fast_rcp(start_climb - end_climb) : 1.0f;
    t = end_margin < 0.0f ? min_f(t, start_margin * fast_rcp(start_margin - end_margin)) : t;
    V2 top = v2(parabola_at(depth, t), parabola_at(lift, t));
    bool shows = max_f(start_margin, end_margin) >= 0.0f && dot2(top, ahead) > 0.0f;
    return shows ? top.z * fast_rcp(max_f(top.x, 1e-6f)) : UNSEEN;
}

#endif
