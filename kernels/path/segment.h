// One straight stretch of a path, from anywhere above or below the water, walked to the surface.
//
// From the camera, waves fade with their range as they near a pixel's size. At its first vertex a path keeps
// that range as its `detail`, and from then on sees one sea with no fade, whose derivatives are exact.
#ifndef PATH_SEGMENT_H
#define PATH_SEGMENT_H

#include "sea/invert.h"
#include "trace/walk.h"

#define ENDLESS 1e9f // m: further than any wave reaches
#define SEEK_STEPS 16

STRUCT(Flight) {
    Ray ray;
    Walk walk;
    float limit;  // m along the ray, at which it ends anyway
    float detail; // m; negative for a ray from the camera
    int seeking;  // whether it has yet to find the rest point of the water over its origin
};

DECLARE_LANES(Flight, flight)

// `rest` is that of the water at, over or under the origin: exactly if `known`, and otherwise a guess.
FN Flight flight_from(Sea sea, Ray ray, float side, V2 rest, bool known, float limit, float detail) {
    float closing = -side * ray.rise, height = side * ray.origin.y;
    float ahead = (ray.level * height - slab_of(sea, ray)) * fast_rcp(max_f(closing, 1e-9f));
    bool enters_later = closing > 0.0f && ahead > 0.0f;
    V2 entry = along2(level_part(ray.origin), ray.heading, ahead);
    Flight flight = {ray, walk_from(enters_later ? entry : rest, side, WALK_LEAVING), limit, detail,
                     !known && !enters_later};
    bool stays_clear = height - max_f(closing, 0.0f) * limit > sea.crest + 1e-3f;
    if (stays_clear || (enters_later && ahead > sea.calm))
        flight.walk.state = WALK_MISSED;
    return flight;
}

// The range that decides which waves the flight sees at its rest point.
FN float flight_range(Flight flight) {
    return flight.detail < 0.0f ? length2(flight.walk.rest) : flight.detail;
}

// Advances a flight, given the surface at its rest point.
FN Flight flight_step(Sea sea, Flight flight, Surface surface) {
    float inverse_range = fast_rcp(flight_range(flight) + 1e-3f);
    float calm = sea.calm; // the walk's own limits know nothing of the flight's
    sea.sight = sea.calm = 1e30f;

    Ray ray = flight.ray;
    Walk walk = flight.walk;
    V2 miss = along2(add2(walk.rest, surface.shift), level_part(ray.origin), -1.0f);
    flight.seeking = flight.seeking && dot2(miss, miss) > 1e-7f && walk.steps < SEEK_STEPS;
    V2 sought = add2(walk.rest, invert_step(surface, miss, bend_at(sea.pinch_bend, inverse_range)));

    // A ray that is heading into the surface is not leaving it, however close it starts.
    Gap gap = gap_within(sea, ray, walk.rest, surface, inverse_range);
    if (walk.side * gap.slope < 0.0f)
        walk.state = WALK_SEARCHING;
    walk = walk_over_gap(sea, ray, walk, gap, true);
    float ahead = dot2(along2(walk.rest, level_part(ray.origin), -1.0f), ray.heading);
    if (!walk_is_over(walk) && ahead > min_f(flight.limit * ray.level, calm) + 2.0f * sea.reach + 0.1f)
        walk.state = WALK_MISSED;

    flight.walk.rest = sought;
    flight.walk.steps++;
    if (!flight.seeking)
        flight.walk = walk;
    return flight;
}

// Takes up to `steps` steps in every lane, and leaves the surface at each hit in `surfaces`.
FN void fly(Sea sea, WaveTable table, FlightLanes *flights, SurfaceLanes *surfaces, int steps) {
    for (int step = 0; step < steps; step++) {
        V2Lanes rests;
        float ranges[LANES];
        int flying = 0;
        FOR_LANES (lane) {
            Flight flight = get_flight(flights, lane);
            put_v2(&rests, lane, flight.walk.rest);
            ranges[lane] = flight.walk.state == WALK_MISSED ? ENDLESS : flight_range(flight);
            flying += !walk_is_over(flight.walk);
        }
        // Once most lanes are waiting, it pays to give them new work.
        if (flying <= (step > 0 ? LANES / 4 : 0))
            return;
        surfaces_within(sea, table, &rests, ranges, surfaces);
        FOR_LANES (lane) {
            Flight flight = get_flight(flights, lane);
            if (!walk_is_over(flight.walk))
                put_flight(flights, lane, flight_step(sea, flight, get_surface(surfaces, lane)));
        }
    }
}

// Where a finished flight ends.
STRUCT(Landing) {
    int on_surface; // otherwise at its limit
    float distance; // m
    V3 position;
    V3 normal; // exact, and toward the air
    V2 rest;
    float detail;
};

DECLARE_LANES(Landing, landing)

FN Landing landing_of(Sea sea, Flight flight, V3 direction, Surface surface) {
    Ray ray = flight.ray;
    Walk walk = flight.walk;
    V3 point = surface_point(surface, walk.rest, walk.move);
    Landing hit = {1,
                   max_f(dot3(subtract(point, ray.origin), direction), 0.0f),
                   point,
                   unit_normal(surface_normal(surface)),
                   add2(walk.rest, walk.move),
                   flight_range(flight)};
    if (walk.state == WALK_HIT && hit.distance < flight.limit)
        return hit;

    // A ray that has outrun the waves, or its steps, meets level water on which they are all roughness.
    float closing = -walk.side * ray.rise;
    float to_level = max_f(walk.side * ray.origin.y, 0.0f) * fast_rcp(max_f(closing, 1e-8f));
    bool gave_up =
        walk.steps >= WALK_MAX_STEPS || flight.limit * ray.level >= sea.calm || flight.limit >= ENDLESS;
    bool level = walk.state == WALK_MISSED && gave_up && closing > 0.0f && to_level < flight.limit;
    float distance = level ? to_level : flight.limit;
    point = along(ray.origin, direction, distance);
    flight.walk.rest = level_part(point);
    Landing end = {level,
                   distance,
                   v3(point.x, level ? 0.0f : point.y, point.z),
                   v3(0.0f, 1.0f, 0.0f),
                   level_part(point),
                   level ? ENDLESS : flight_range(flight)};
    return end;
}

#endif
