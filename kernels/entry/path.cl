// `path`: each lane takes a few steps of its flight, meets what it has reached, and starts a new path as soon
// as its own ends. Each stage is a loop of its own, so that a CPU skips those that no lane is at.
// variant: MORE_WAVES=1 LOOK=5 CLOUDS=1
// variant: WAVES=4 LOOK=4 CLOUDS=1
#include "looks/looks.h"
#include "path/pond.h"
#include "path/tally.h"
#include "sea/whitecaps.h"

#define IN_POND (LOOK == LOOK_IS_POND)
#define TILE PATH_TILE(LANES)
#ifndef FLIGHT_STEPS
#define FLIGHT_STEPS (MORE_WAVES ? 4 : 6)
#endif

// A work-item's pixels, and how far its lanes have got with them.
STRUCT(Work) {
    int first_pixel, pixels;
    int next_pixel, next_sample;
    int pixel[LANES], sample[LANES]; // each lane's, from the first
    PathPixel tallies[TILE];
};

FN int stage_of(const PathLanes *paths, int lane) {
    return get_path(paths, lane).stage;
}

FN void set_stage(PathLanes *paths, int lane, int stage) {
    Path path = get_path(paths, lane);
    path.stage = stage;
    put_path(paths, lane, path);
}

FN bool any_at(const PathLanes *paths, int stage) {
    int count = 0;
    FOR_LANES (lane)
        count += stage_of(paths, lane) == stage;
    return count > 0;
}

FN PathPixel *tally_of(Work *work, int lane) {
    return &work->tallies[TILE == 1 ? 0 : work->pixel[lane]];
}

// A bit for each lane at a stage, so that a CPU visits them without a branch for each of the others.
FN U32 lanes_at(const PathLanes *paths, int stage) {
    U32 bits = 0;
    FOR_LANES (lane)
        bits |= stage_of(paths, lane) == stage ? 1u << lane : 0u;
    return bits;
}

FN int lowest_lane(U32 bits) {
    return LANES == 1 ? 0 : (int)(float_bits((float)(bits & (0u - bits))) >> 23) - 127;
}

// Counts the paths that have ended and hands out the next samples. False once all lanes are idle.
FN bool hand_out(Work *work, PathLanes *paths, int samples) {
    for (U32 ended = lanes_at(paths, PATH_ENDED); ended != 0; ended &= ended - 1u) {
        int lane = lowest_lane(ended);
        tally_light(tally_of(work, lane), get_path(paths, lane).light);
        bool more = work->next_pixel < work->pixels;
        set_stage(paths, lane, more ? PATH_NEW : PATH_IDLE);
        work->pixel[lane] = work->next_pixel;
        work->sample[lane] = work->next_sample++;
        work->next_pixel += work->next_sample == samples;
        work->next_sample = work->next_sample == samples ? 0 : work->next_sample;
    }
    return lanes_at(paths, PATH_IDLE) != 0xffffffffu >> (32 - LANES);
}

FN void start_paths(Sea sea, Camera camera, Canvas canvas, PathPlan plan, const Work *work,
                    PathLanes *paths) {
    FOR_LANES (lane) {
        if (stage_of(paths, lane) != PATH_NEW)
            continue;
        int pixel = work->first_pixel + (TILE == 1 ? 0 : work->pixel[lane]);
        int line = (int)(((float)pixel + 0.5f) / (float)canvas.width);
        int column = pixel - line * canvas.width, row = canvas.first_line_row - line;
        Sampler sampler = sampler_of(plan.seed, (U32)(row * canvas.width + column),
                                     (U32)(canvas.taken + work->sample[lane]));
        put_path(paths, lane,
                 path_from_eye(sea, camera, v2(screen_x(canvas, column), screen_y(canvas, row)), canvas.pitch,
                               plan.eye_side, sampler));
    }
}

// Finds the water at each lane's level point, starting from the rest points given.
FN void find_water(Sea sea, WaveTable table, const V3Lanes *points, V2Lanes *rests, SurfaceLanes *surfaces) {
    for (int step = 0, astray = 1; astray > 0 && step < SEEK_STEPS; step++) {
        surfaces_at(sea, table, rests, surfaces);
        astray = 0;
        FOR_LANES (lane) {
            Surface surface = get_surface(surfaces, lane);
            V2 rest = get_v2(rests, lane);
            V2 miss = along2(add2(rest, surface.shift), level_part(get_v3(points, lane)), -1.0f);
            astray += dot2(miss, miss) > 1e-7f;
            put_v2(rests, lane, add2(rest, invert_step(surface, miss, sea.pinch_bend.most)));
        }
    }
}

// `fresh` has a bit for each path that has just left the eye.
FN void meet_basin(Sea sea, Light light, Water water, WaveTable table, U32 fresh, Work *work,
                   PathLanes *paths) {
    V3Lanes entries, normals;
    V2Lanes rests;
    SurfaceLanes surfaces;
    FOR_LANES (lane) {
        V3 look = get_path(paths, lane).onward.direction, entry = basin_entry(light.scenery, look);
        put_v3(&entries, lane, entry);
        put_v3(&normals, lane, basin_crossing(light.scenery, look).normal);
        put_v2(&rests, lane, level_part(entry));
    }
    find_water(sea, table, &entries, &rests, &surfaces);
    U32 wet = 0;
    FOR_LANES (lane) {
        if (!(fresh >> lane & 1u))
            continue;
        Path path = enter_basin(light, get_path(paths, lane), get_v2(&rests, lane),
                                get_surface(&surfaces, lane).height);
        wet |= (U32)path.vertices << lane;
        put_path(paths, lane, path);
    }
    for (; wet != 0; wet &= wet - 1u) {
        int lane = lowest_lane(wet);
        tally_surface(tally_of(work, lane), get_v3(&normals, lane),
                      range_of(light.scenery, get_v3(&entries, lane)), water.body, 0.0f);
    }
}

// Gives the ripples to the paths that have met the water, and the backdrop to those that have passed it.
FN void land_in_pond(Light light, PathLanes *paths, LandingLanes *landings) {
    if (any_at(paths, PATH_AT_SURFACE))
        FOR_LANES (lane) {
            Path path = get_path(paths, lane);
            Landing landing = get_landing(landings, lane);
            landing.normal = rippled_normal(light, landing, path.onward.direction);
            put_landing(landings, lane, landing);
            if (path.stage == PATH_AT_SURFACE && overshoots_basin(light.scenery, path, landing))
                set_stage(paths, lane, PATH_PAST_BASIN);
        }
    if (any_at(paths, PATH_PAST_BASIN))
        FOR_LANES (lane)
            if (stage_of(paths, lane) == PATH_PAST_BASIN)
                put_path(paths, lane, meet_backdrop(light, get_path(paths, lane)));
}

FN void start_flights(Sea sea, Water water, PathLanes *paths, FlightLanes *flights) {
    FOR_LANES (lane) {
        if (stage_of(paths, lane) != PATH_READY)
            continue;
        put_flight(flights, lane, flight_of(sea, water, get_path(paths, lane)));
        set_stage(paths, lane, PATH_FLYING);
    }
}

FN void land_flights(Sea sea, const FlightLanes *flights, const SurfaceLanes *surfaces, PathLanes *paths,
                     LandingLanes *landings) {
    FOR_LANES (lane) {
        Path path = get_path(paths, lane);
        Flight flight = get_flight(flights, lane);
        Landing landing = landing_of(sea, flight, flying_branch(path).direction, get_surface(surfaces, lane));
        put_landing(landings, lane, landing);
        if (path.stage == PATH_FLYING && walk_is_over(flight.walk))
            set_stage(paths, lane, stage_after(path, landing));
    }
}

FN V3 look_of(const PathLanes *paths, int lane) {
    return flying_branch(get_path(paths, lane)).direction;
}

FN void meet_sky(Light light, Sky sky, GLOBAL const float *texels, GLOBAL const SkyCell *cells,
                 PathLanes *paths) {
    V3Lanes radiances;
    if (sky.kind == SKY_IS_KILN)
        FOR_LANES (lane)
            put_v3(&radiances, lane, kiln_radiance(light, look_of(paths, lane)));
    else if (sky.kind == SKY_IS_DAYLIGHT)
        FOR_LANES (lane)
            put_v3(&radiances, lane,
                   daylight_radiance(light, sky, look_of(paths, lane),
                                     !IN_POND || !is_sunlit(get_path(paths, lane))));
    else
        FOR_LANES (lane)
            put_v3(&radiances, lane, map_radiance(sky, texels, look_of(paths, lane)));
    FOR_LANES (lane) {
        Path path = get_path(paths, lane);
        float density = sky_density(sky, cells, look_of(paths, lane));
        if (path.stage == PATH_IN_SKY)
            put_path(paths, lane, end_branch(gather_sky(path, get_v3(&radiances, lane), density)));
    }
}

FN float cover_at(Light light, Landing landing, float froth) {
    if (LOOK != LOOK_IS_DAYLIGHT)
        return foam_cover(light, level_part(landing.position), froth);
    Hit hit;
    hit.rest = landing.rest;
    hit.froth = froth;
    return whitecap_cover(light, hit, 0.0f);
}

// The share of the surface that foam hides, at each lane's landing: the foam of the scene's look.
FN void find_foam(Sea sea, Light light, WaveTable table, const PathLanes *paths, const LandingLanes *landings,
                  const SurfaceLanes *surfaces, float *covers) {
    int frothy = 0;
    FOR_LANES (lane) {
        Landing landing = get_landing(landings, lane);
        float froth = froth_at(sea, table, landing.rest, get_surface(surfaces, lane));
        bool meets = !IN_POND && stage_of(paths, lane) == PATH_AT_SURFACE && light.foam > 0.0f &&
                     landing.detail < ENDLESS;
        covers[lane] = meets ? froth : 0.0f;
        frothy += covers[lane] > 0.0f;
    }
    if (frothy > 0)
        FOR_LANES (lane)
            covers[lane] =
                covers[lane] > 0.0f ? cover_at(light, get_landing(landings, lane), covers[lane]) : 0.0f;
}

FN void meet_surface(Scenery scenery, Sky sky, Water water, GLOBAL const SkyCell *cells,
                     GLOBAL const float *roughnesses, const LandingLanes *landings, const float *covers,
                     Work *work, PathLanes *paths) {
    V3Lanes albedos;
    U32 firsts = 0;
    FOR_LANES (lane) {
        Path path = get_path(paths, lane);
        Landing landing = get_landing(landings, lane);
        Boundary boundary = boundary_at(roughnesses, path, landing);
        firsts |= path.stage == PATH_AT_SURFACE && path.vertices == 0 ? 1u << lane : 0u;
        put_v3(&albedos, lane, surface_albedo(water, boundary, covers[lane]));
        if (path.stage == PATH_AT_SURFACE)
            put_path(paths, lane,
                     scatter_at_surface(sky, cells, arrive(water, path, landing), boundary, covers[lane]));
    }
    for (; firsts != 0; firsts &= firsts - 1u) {
        int lane = lowest_lane(firsts);
        Landing landing = get_landing(landings, lane);
        float distance = IN_POND ? range_of(scenery, landing.position) : landing.distance;
        tally_surface(tally_of(work, lane), landing.normal, distance, get_v3(&albedos, lane), covers[lane]);
    }
}

FN void meet_water(Light light, Water water, CausticMap map, GLOBAL const U32 *caustics,
                   const LandingLanes *landings, PathLanes *paths) {
    FOR_LANES (lane) {
        if (stage_of(paths, lane) != PATH_IN_WATER)
            continue;
        Path path = get_path(paths, lane);
        Landing landing = get_landing(landings, lane);
        if (IN_POND)
            put_path(paths, lane, scatter_in_pond(light, water, map, caustics, path, landing));
        else
            put_path(paths, lane, scatter_in_water(water, path, landing));
    }
}

FN void pass_blocked(PathLanes *paths) {
    FOR_LANES (lane)
        if (stage_of(paths, lane) == PATH_BLOCKED)
            put_path(paths, lane, end_branch(get_path(paths, lane)));
}

// Every lane starts with a path that has ended in the dark.
FN void clear_lanes(Sea sea, Camera camera, Water water, Work *work, PathLanes *paths, FlightLanes *flights,
                    SurfaceLanes *surfaces) {
    Path path = path_from_eye(sea, camera, v2(0.0f, 0.0f), 0.0f, 1.0f, sampler_of(0u, 0u, 0u));
    Flight flight = flight_of(sea, water, path);
    path.stage = PATH_ENDED;
    flight.walk.state = WALK_MISSED;
    FOR_LANES (lane) {
        put_path(paths, lane, path);
        put_flight(flights, lane, flight);
        put_surface(surfaces, lane, calm_surface());
        work->pixel[lane] = work->sample[lane] = 0;
    }
    for (int i = 0; i < TILE; i++)
        work->tallies[i] = empty_tally();
    work->next_pixel = work->next_sample = 0;
}

KERNEL trace(Sea sea, Camera camera, Light light, Sky sky, Water water, Canvas canvas, PathPlan plan,
             WaveTable table, GLOBAL const float *roughnesses, GLOBAL const float *texels,
             GLOBAL const SkyCell *cells, GLOBAL PathPixel *pixels, CausticMap map,
             GLOBAL const U32 *caustics) {
    Work work;
    PathLanes paths;
    FlightLanes flights;
    SurfaceLanes surfaces;
    work.first_pixel = plan.first_pixel + (GROUP_X * GROUP_SIZE + ITEM) * TILE;
    work.pixels = min_i(plan.end_pixel - work.first_pixel, TILE);
    clear_lanes(sea, camera, water, &work, &paths, &flights, &surfaces);

    while (hand_out(&work, &paths, canvas.samples)) {
        U32 fresh = lanes_at(&paths, PATH_NEW);
        if (fresh != 0)
            start_paths(sea, camera, canvas, plan, &work, &paths);
        if (IN_POND && fresh != 0)
            meet_basin(sea, light, water, table, fresh, &work, &paths);
        start_flights(sea, water, &paths, &flights);
        fly(sea, table, &flights, &surfaces, FLIGHT_STEPS);
        LandingLanes landings;
        land_flights(sea, &flights, &surfaces, &paths, &landings);
        pass_blocked(&paths);
        if (IN_POND)
            land_in_pond(light, &paths, &landings);
        if (any_at(&paths, PATH_IN_SKY))
            meet_sky(light, sky, texels, cells, &paths);
        if (any_at(&paths, PATH_IN_WATER))
            meet_water(light, water, map, caustics, &landings, &paths);
        if (any_at(&paths, PATH_AT_SURFACE)) {
            float covers[LANES];
            find_foam(sea, light, table, &paths, &landings, &surfaces, covers);
            meet_surface(light.scenery, sky, water, cells, roughnesses, &landings, covers, &work, &paths);
        }
    }
    for (int i = 0; i < TILE && i < work.pixels; i++) {
        GLOBAL PathPixel *pixel = &pixels[work.first_pixel + i];
        PathPixel earlier = empty_tally();
        if (canvas.taken > 0)
            earlier = *pixel;
        *pixel = merge_tally(earlier, canvas.taken, work.tallies[i], canvas.samples);
    }
}
