// One ray's first hit. The walk moves through rest space, along the curve where the ray's vertical plane
// cuts the surface, by the nearest root of a parabola that bounds the gap. docs/method.md derives it.
#ifndef TRACE_WALK_H
#define TRACE_WALK_H

#include "sea/sea_lanes.h"
#include "trace/walk_state.h"

#define WALK_TOLERANCE 0.002f // the most that the last step may turn the normal, in radians
#ifndef WALK_MAX_STEPS
#define WALK_MAX_STEPS 1024
#endif
#define WALK_PATIENCE (WALK_MAX_STEPS - 384) // steps before a walk starts to hurry
// Bounds on the last step, as shares of the range: a float's resolution, and one for nearly flat water.
#define WALK_RESOLUTION 3e-7f
#define WALK_LONGEST_END 0.03f
#define WALK_MAX_REVERSALS 6

STRUCT(Ray) {
    V3 origin;
    V2 heading;        // a level unit vector
    float level, rise; // the direction's parts along the heading and up
};

STRUCT(Walk) {
    V2 rest;    // where to evaluate next, or for a hit, where it last evaluated
    V2 move;    // from there to the hit
    float side; // 1 above the water, -1 below
    float last_stride;
    int state, steps, reversals;
    int crossed; // whether it has passed through the surface beyond the water's edge
};

DECLARE_LANES(Ray, ray)
DECLARE_LANES(Walk, walk)

FN Ray ray_from(V3 origin, V3 direction) {
    // The nudge gives a vertical ray a heading.
    V2 level = v2(direction.x, direction.z + 1e-15f);
    float inverse = fast_rsqrt(dot2(level, level));
    Ray ray = {origin, scale2(level, inverse), dot2(level, level) * inverse, direction.y};
    return ray;
}

FN Walk walk_from(V2 rest, float side, int state) {
    Walk walk = {rest, v2(0.0f, 0.0f), side, 0.0f, state, 0, 0, 0};
    return walk;
}

FN bool walk_is_over(Walk walk) {
    return walk.state >= WALK_HIT;
}

// How far, at right angles to the ray, the water can be from its rest point.
FN float slab_of(Sea sea, Ray ray) {
    return ray.level * sea.bounds.crest + abs_f(ray.rise) * sea.bounds.reach;
}

// Whether the ray can meet no visible water beyond the walk's rest point.
FN bool out_of_reach(Sea sea, Ray ray, Walk walk) {
    float ahead = dot2(along2(walk.rest, level_part(ray.origin), -1.0f), ray.heading);
    float clearance = walk.side * (ray.rise * ahead + ray.level * ray.origin.y);
    bool clear = walk.side * ray.rise > 0.0f && clearance > slab_of(sea, ray);
    bool distant =
        ahead > (ray.rise < 0.0f ? sea.bounds.sight * ray.level + sea.bounds.reach : sea.bounds.calm);
    V2 outward = along2(walk.rest, sea.bounds.centre, -1.0f);
    float slack = 2.0f * sea.bounds.reach + 0.5f;
    bool past_x = abs_f(outward.x) > sea.bounds.half_side.x + slack && outward.x * ray.heading.x >= 0.0f;
    bool past_z = abs_f(outward.z) > sea.bounds.half_side.z + slack && outward.z * ray.heading.z >= 0.0f;
    return clear || distant || past_x || past_z;
}

// Whether a falling ray has sunk under the waves before it comes to the water's edge.
FN bool falls_short(Sea sea, Ray ray) {
    float ahead = (slab_of(sea, ray) + ray.level * ray.origin.y) * fast_rcp(max_f(-ray.rise, 1e-9f));
    V2 outward = along2(scale2(ray.heading, ahead), sea.bounds.centre, -1.0f);
    bool short_x =
        abs_f(outward.x) > sea.bounds.half_side.x + sea.bounds.reach && outward.x * ray.heading.x < 0.0f;
    bool short_z =
        abs_f(outward.z) > sea.bounds.half_side.z + sea.bounds.reach && outward.z * ray.heading.z < 0.0f;
    return short_x || short_z;
}

// Starts a ray from the eye where it first comes within reach of the waves.
FN Walk walk_from_eye(Sea sea, Ray ray) {
    float ahead = (slab_of(sea, ray) - ray.level * ray.origin.y) * fast_rcp(min_f(ray.rise, -1e-9f));
    // Over the crests, a steep ray may as well start behind the eye.
    bool enters_later = ray.rise < 0.0f && (ahead > 0.0f || ray.origin.y > sea.bounds.crest);
    Walk walk =
        walk_from(enters_later ? scale2(ray.heading, ahead) : sea.bounds.eye_rest, 1.0f, WALK_SEARCHING);
    // Straight up, the gap is too small for its sign to be trusted.
    if (falls_short(sea, ray) || out_of_reach(sea, ray, walk) || ray.rise > 0.9999f)
        walk.state = WALK_MISSED;
    return walk;
}

// The gap between ray and water near one evaluation, as a function of the stride along the cut.
STRUCT(Gap) {
    float sideways; // the move that returns to the ray's plane
    float drift;    // how far the cut runs sideways for each unit of stride
    float size, slope, curvature_bound;
    float most_sideways; // how far sideways the Jacobian can be trusted
    float turning;       // bounds how fast the normal turns, in rad/m
};

// `inverse_range` is that of the range at which the surface was faded.
FN Gap gap_within(Sea sea, Ray ray, V2 rest, Surface surface, float inverse_range) {
    V2 across = rightward(ray.heading), stretched = stretch(surface, across);
    V3 offset = subtract(surface_point(surface, rest, v2(0.0f, 0.0f)), ray.origin);
    float j_across = max_f(dot2(stretched, across), 0.01f), j_mixed = dot2(stretched, ray.heading);
    float j_ahead = dot2(stretch(surface, ray.heading), ray.heading), give = fast_rcp(j_across);
    float tilt = ray.rise * j_mixed - ray.level * dot2(surface.slope, across);
    float height_curvature = curvature_at(sea.bounds.height_curvature, inverse_range);
    float pinch_curvature = curvature_at(sea.bounds.pinch_curvature, inverse_range);
    Gap gap;
    gap.sideways = -dot2(level_part(offset), across) * give;
    gap.drift = -j_mixed * give;
    gap.size = ray.rise * dot2(level_part(offset), ray.heading) - ray.level * offset.y + tilt * gap.sideways;
    gap.slope = ray.rise * j_ahead - ray.level * dot2(surface.slope, ray.heading) + tilt * gap.drift;
    gap.curvature_bound = sea.bounds.caution * (ray.level * height_curvature +
                                                (abs_f(ray.rise) + abs_f(tilt) * give) * pinch_curvature) +
                          1e-9f;
    gap.most_sideways = max_f(j_across, 0.1f) * fast_rcp(pinch_curvature + 1e-9f);
    gap.turning =
        min_f(max_f(height_curvature + pinch_curvature, inverse_range * (WALK_TOLERANCE / WALK_LONGEST_END)),
              inverse_range * (WALK_TOLERANCE / WALK_RESOLUTION));
    return gap;
}

FN Gap gap_at(Sea sea, Ray ray, V2 rest, Surface surface) {
    return gap_within(sea, ray, rest, surface, fast_rsqrt(dot2(rest, rest) + 1e-6f));
}

// Unfaded waves far under a pixel keep strides tiny. A ray that gave up would leave a hole, so a long walk
// takes the water as ever smoother. Its strides must outgrow its tolerance, or it would stop in the air.
FN Gap hurried(Gap gap, int steps) {
    if (steps > WALK_PATIENCE) {
        float care = fast_exp2(TO_FLOAT(WALK_PATIENCE - steps) * 0.03f);
        gap.curvature_bound *= care * care;
        gap.turning *= care;
    }
    return gap;
}

// Advances a walk, given the gap at its rest point.
FN Walk walk_over_gap(Sea sea, Ray ray, Walk walk, Gap gap, bool may_stop) {
    // A ray that is leaving the surface keeps going until it is plainly on its new side.
    bool leaving = walk.state == WALK_LEAVING && walk.side * gap.size <= 0.0f;
    float way = walk.side * gap.size >= 0.0f ? 1.0f : -1.0f;
    float a = gap.curvature_bound * (1.0f + gap.drift * gap.drift);
    float b = walk.side * gap.slope - way * gap.curvature_bound * gap.sideways * gap.drift;
    float c = max_f(abs_f(gap.size) - 0.5f * gap.curvature_bound * gap.sideways * gap.sideways, 0.0f);
    float root = fast_sqrt(b * b + 2.0f * a * c);
    float stride = way * (b < 0.0f ? 2.0f * c : root + b) * fast_rcp(b < 0.0f ? root - b : a);
    // Where the water must bend hard to have a second root, Newton's step is safe, and nearer to the first.
    if (b < 0.0f && a * c < b * b)
        stride = -way * c * fast_rcp(b);
    stride = c > 0.0f ? stride : 0.0f;
    stride = leaving ? max_f(b * fast_rcp(a), 1e-3f) : stride;
    float sideways = gap.sideways + gap.drift * stride;

    walk.steps++;
    walk.reversals += stride * walk.last_stride < 0.0f ? 1 : 0;
    walk.last_stride = stride;
    bool close = length2(v2(stride, sideways)) * gap.turning < WALK_TOLERANCE;
    bool stuck = walk.reversals >= WALK_MAX_REVERSALS;
    float share = min_f(gap.most_sideways * fast_rcp(abs_f(sideways) + 1e-20f), 1.0f);
    V2 move = scale2(along2(scale2(ray.heading, stride), rightward(ray.heading), sideways), share);
    V2 next = add2(walk.rest, move);
    walk.state = leaving ? WALK_LEAVING : WALK_SEARCHING;
    if (may_stop && ((b < 0.0f && close) || stuck)) {
        if (edge_margin(sea.bounds, next) >= 0.0f) {
            walk.state = WALK_HIT;
            walk.move = close ? move : v2(0.0f, 0.0f);
            return walk;
        }
        // There is no water here, but its other side may come into view further on.
        walk.state = WALK_LEAVING;
        walk.side = -walk.side;
        walk.crossed = 1;
        walk.reversals = 0;
    }
    walk.rest = next;
    if (out_of_reach(sea, ray, walk) || walk.steps >= WALK_MAX_STEPS)
        walk.state = WALK_MISSED;
    return walk;
}

FN Walk walk_step(Sea sea, Ray ray, Walk walk, Surface surface, bool may_stop) {
    return walk_over_gap(sea, ray, walk, hurried(gap_at(sea, ray, walk.rest, surface), walk.steps), may_stop);
}

// Drives every loop of walks: evaluates the sea where each stands, unless no more than `idle` are still
// going. `details` may be null; where one is not negative, its walk sees the waves as from that range.
// With RAY_SLICES the whole group must call this, and goes on while any of its walks does.
FN bool sample_walks(Sea sea, const WalkLanes *walks, const float *details, int idle,
                     SurfaceLanes *surfaces) {
    V2Lanes rests;
    float ranges[LANES];
    int going = 0;
    FOR_LANES (lane) {
        Walk walk = get_walk(walks, lane);
        put_v2(&rests, lane, walk.rest);
        ranges[lane] = details && details[lane] >= 0.0f ? details[lane] : length2(walk.rest);
        ranges[lane] = details && walk.state == WALK_MISSED ? ENDLESS : ranges[lane];
        going += !walk_is_over(walk);
    }
#if RAY_SLICES > 1
    return sum_together(sea, sea.shared_sum, going > idle, &rests, ranges, surfaces);
#else
    if (going <= idle)
        return false;
    sea_surfaces_at_detail(sea, &rests, ranges, surfaces);
    return true;
#endif
}

// Walks every lane to its end, and leaves the surface at each hit in `surfaces`.
FN void finish_walks(Sea sea, const RayLanes *rays, WalkLanes *walks, SurfaceLanes *surfaces) {
    for (int step = 0; step <= WALK_MAX_STEPS && sample_walks(sea, walks, 0, 0, surfaces); step++)
        FOR_LANES (lane) {
            Walk walk = get_walk(walks, lane);
            if (!walk_is_over(walk))
                put_walk(walks, lane,
                         walk_step(sea, get_ray(rays, lane), walk, get_surface(surfaces, lane), true));
        }
}

#endif
