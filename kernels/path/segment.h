// One straight stretch of a path, from anywhere above or below the water, walked to the surface.
//
// From the camera, waves fade with their range as they near a pixel's size. At its first vertex a path keeps
// that range as its `detail`, and from then on sees one sea with no fade, whose derivatives are exact.
#ifndef PATH_SEGMENT_H
#define PATH_SEGMENT_H

#include "trace/walk.h"

#define SEEK_STEPS 16

STRUCT(RaySegment) {
    Ray ray;
    Walk walk;
    float limit;  // m along the ray, at which it ends anyway
    float detail; // m; negative for a ray from the camera
    int seeking;  // whether it has yet to find the rest point of the water over its origin
};

STRUCT(SegmentLanes) {
    RayLanes rays;
    WalkLanes walks;
    float limits[LANES], details[LANES];
    int seeking[LANES];
};

FN RaySegment get_segment(const SegmentLanes *lanes, int lane) {
    RaySegment segment = {get_ray(&lanes->rays, lane), get_walk(&lanes->walks, lane), lanes->limits[lane],
                          lanes->details[lane], lanes->seeking[lane]};
    return segment;
}

FN void put_segment(SegmentLanes *lanes, int lane, RaySegment segment) {
    put_ray(&lanes->rays, lane, segment.ray);
    put_walk(&lanes->walks, lane, segment.walk);
    lanes->limits[lane] = segment.limit;
    lanes->details[lane] = segment.detail;
    lanes->seeking[lane] = segment.seeking;
}

// `rest` is that of the water at, over or under the origin: exactly if `known`, and otherwise a guess.
FN RaySegment segment_from(Sea sea, Ray ray, float side, V2 rest, bool known, float limit, float detail) {
    float closing = -side * ray.rise, height = side * ray.origin.y;
    float ahead = (ray.level * height - slab_of(sea, ray)) * fast_rcp(max_f(closing, 1e-9f));
    bool enters_later = closing > 0.0f && ahead > 0.0f;
    V2 entry = along2(level_part(ray.origin), ray.heading, ahead);
    RaySegment segment = {ray, walk_from(enters_later ? entry : rest, side, WALK_LEAVING), limit, detail,
                          !known && !enters_later};
    bool stays_clear = height - max_f(closing, 0.0f) * limit > sea.bounds.crest + 1e-3f;
    if (stays_clear || (enters_later && ahead > sea.bounds.calm))
        segment.walk.state = WALK_MISSED;
    return segment;
}

// The range that decides which waves the segment sees at its rest point.
FN float segment_detail(RaySegment segment) {
    return segment.detail < 0.0f ? length2(segment.walk.rest) : segment.detail;
}

// Advances a segment, given the surface at its rest point.
FN RaySegment segment_step(Sea sea, RaySegment segment, Surface surface) {
    float inverse_range = fast_rcp(segment_detail(segment) + 1e-3f);
    float calm = sea.bounds.calm; // the walk's own limits know nothing of the segment's
    sea.bounds.sight = sea.bounds.calm = VAST;

    Ray ray = segment.ray;
    Walk walk = segment.walk;
    V2 miss = along2(add2(walk.rest, surface.shift), level_part(ray.origin), -1.0f);
    segment.seeking =
        segment.seeking && dot2(miss, miss) > INVERT_ROUGHLY * INVERT_ROUGHLY && walk.steps < SEEK_STEPS;
    V2 sought =
        add2(walk.rest, invert_step(surface, miss, curvature_at(sea.bounds.pinch_curvature, inverse_range)));

    // A ray that is heading into the surface is not leaving it, however close it starts.
    Gap gap = gap_within(sea, ray, walk.rest, surface, inverse_range);
    if (walk.side * gap.slope < 0.0f)
        walk.state = WALK_SEARCHING;
    walk = walk_over_gap(sea, ray, walk, gap, true);
    float ahead = dot2(along2(walk.rest, level_part(ray.origin), -1.0f), ray.heading);
    if (!walk_is_over(walk) &&
        ahead > min_f(segment.limit * ray.level, calm) + 2.0f * sea.bounds.reach + 0.1f)
        walk.state = WALK_MISSED;

    segment.walk.rest = sought;
    segment.walk.steps++;
    if (!segment.seeking)
        segment.walk = walk;
    return segment;
}

// Takes up to `steps` steps in every lane, and leaves the surface at each hit in `surfaces`.
FN void trace_segments(Sea sea, SegmentLanes *segments, SurfaceLanes *surfaces, int steps) {
    // Once most lanes are waiting, it pays to give them new work.
    for (int step = 0; step < steps && sample_walks(sea, &segments->walks, segments->details,
                                                    step > 0 ? LANES / 4 : 0, surfaces);
         step++)
        FOR_LANES (lane) {
            RaySegment segment = get_segment(segments, lane);
            if (!walk_is_over(segment.walk))
                put_segment(segments, lane, segment_step(sea, segment, get_surface(surfaces, lane)));
        }
}

// Where a finished segment ends.
STRUCT(SegmentHit) {
    int on_surface; // otherwise at its limit
    float distance; // m
    V3 position;
    V3 normal; // exact, and toward the air
    V2 rest;
    float detail;
};

DECLARE_LANES(SegmentHit, hit)

FN SegmentHit segment_hit(Sea sea, RaySegment segment, V3 direction, Surface surface) {
    Ray ray = segment.ray;
    Walk walk = segment.walk;
    V3 point = surface_point(surface, walk.rest, walk.move);
    SegmentHit hit = {1,
                      max_f(dot3(subtract(point, ray.origin), direction), 0.0f),
                      point,
                      unit_normal(surface_normal(surface)),
                      add2(walk.rest, walk.move),
                      segment_detail(segment)};
    if (walk.state == WALK_HIT && hit.distance < segment.limit)
        return hit;

    // A ray that has outrun the waves, or its steps, meets level water on which they are all roughness.
    float closing = -walk.side * ray.rise;
    float to_level = max_f(walk.side * ray.origin.y, 0.0f) * fast_rcp(max_f(closing, 1e-8f));
    bool gave_up = walk.steps >= WALK_MAX_STEPS || segment.limit * ray.level >= sea.bounds.calm ||
                   segment.limit >= ENDLESS;
    bool level = walk.state == WALK_MISSED && gave_up && closing > 0.0f && to_level < segment.limit;
    float distance = level ? to_level : segment.limit;
    point = along(ray.origin, direction, distance);
    segment.walk.rest = level_part(point);
    SegmentHit end = {level,
                      distance,
                      v3(point.x, level ? 0.0f : point.y, point.z),
                      v3(0.0f, 1.0f, 0.0f),
                      level_part(point),
                      level ? ENDLESS : segment_detail(segment)};
    return end;
}

#endif
