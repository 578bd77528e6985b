// `path`: each lane takes a few steps of its segment, meets what it has reached, and starts a new path as
// soon as its own ends. Each stage has its own loop, so that a CPU skips those that no lane is at.
// variant: LOOK=5 CLOUDS=1
// variant: LOOK=5 PATHS=1 TILED=1
// variant: LOOK=5 PATHS=2 TILED=1
// variant: MORE_WAVES=0 WAVES=4 LOOK=4 CLOUDS=1
#define WATER_HAS_EDGES 0
#define PLAIN_READS 1
#define ROLLED_BANDS 1
#include "path/foam.h"
#include "path/pond.h"
#include "path/sunlight.h"
#include "path/work.h"

// Filtered paths are short and alike, so on a GPU they do better to wait for each other.
#define LOCKSTEP (LANES == 1 && FILTERS)
// Others take fewer steps at a time where steps are dear, or most segments are short.
#define SEGMENT_STEPS (LOCKSTEP ? 1024 : MORE_WAVES ? 4 : ON_CPU ? 7 : IN_POND ? 4 : 6)

FN void start_paths(Sea sea, Camera camera, Canvas canvas, PathPlan plan, U32 fresh, const Work *work,
                    PathLanes *paths) {
    // Lanes divide in floats, which are exact only for small numbers.
    int top_line = work->first_pixel / canvas.width;
    U32 seed = PATHS == PATHS_WET ? ~plan.seed : plan.seed;
    FOR_LANES (lane) {
        if (stage_of(paths, lane) != PATH_NEW)
            continue;
        int pixel = work->first_pixel - top_line * canvas.width + (TILE == 1 ? 0 : work->pixel[lane]);
        int line = (int)(((float)pixel + 0.5f) / (float)canvas.width);
        int column = pixel - line * canvas.width, row = canvas.first_line_row - top_line - line;
        Sampler sampler = sampler_of(seed, (U32)(row * canvas.width + column), (U32)work->sample[lane]);
        put_path(paths, lane,
                 path_from_eye(sea, camera, v2(screen_x(canvas, column), screen_y(canvas, row)),
                               plan.lens.pitch, plan.eye_side, sampler));
    }
    if (plan.lens.radius > 0.0f)
        FOR_LANES (lane)
            if (fresh >> lane & 1u)
                put_path(paths, lane, through_lens(camera, plan.lens, get_path(paths, lane)));
}

// `fresh` has a bit for each path that has just left the eye.
FN void meet_basin(Sea sea, PondLight light, Water water, U32 fresh, Work *work, PathLanes *paths) {
    V3Lanes entries, normals;
    V2Lanes rests;
    SurfaceLanes surfaces;
    FOR_LANES (lane) {
        V3 entry = basin_entry(light.scenery, get_path(paths, lane));
        put_v3(&entries, lane, entry);
        put_v3(&normals, lane, crossing_of(light.scenery, get_path(paths, lane)).normal);
        put_v2(&rests, lane, level_part(entry));
    }
    const V2Lanes points = rests;
    sea_invert(sea, &points, INVERT_ROUGHLY, &rests, &surfaces);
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
FN void meet_pond(PondLight light, PathLanes *paths, SegmentHitLanes *hits) {
    if (any_at(paths, PATH_AT_SURFACE))
        FOR_LANES (lane) {
            Path path = get_path(paths, lane);
            SegmentHit hit = get_hit(hits, lane);
            hit.normal = rippled_normal(light, hit, path.onward.direction);
            put_hit(hits, lane, hit);
            if (path.stage == PATH_AT_SURFACE && overshoots_basin(light.scenery, path, hit))
                set_stage(paths, lane, PATH_PAST_BASIN);
        }
    if (any_at(paths, PATH_PAST_BASIN))
        FOR_LANES (lane)
            if (stage_of(paths, lane) == PATH_PAST_BASIN)
                put_path(paths, lane, meet_backdrop(light, get_path(paths, lane)));
}

FN void start_segments(Sea sea, Water water, GLOBAL const PathTables *tables, PathLanes *paths,
                       SegmentLanes *segments) {
    FOR_LANES (lane) {
        if (stage_of(paths, lane) != PATH_READY)
            continue;
        put_segment(segments, lane, segment_of(sea, water, tables, get_path(paths, lane)));
        set_stage(paths, lane, PATH_TRACING);
    }
}

FN void end_segments(Sea sea, const SegmentLanes *segments, const SurfaceLanes *surfaces, PathLanes *paths,
                     SegmentHitLanes *hits) {
    FOR_LANES (lane) {
        Path path = get_path(paths, lane);
        RaySegment segment = get_segment(segments, lane);
        SegmentHit hit =
            segment_hit(sea, segment, traced_branch(path).direction, get_surface(surfaces, lane));
        put_hit(hits, lane, hit);
        if (path.stage == PATH_TRACING && segment.walk.state >= WALK_HIT)
            set_stage(paths, lane, stage_after(path, hit));
    }
}

FN V3 look_of(const PathLanes *paths, int lane) {
    return traced_branch(get_path(paths, lane)).direction;
}

// Not if it has been given the sun's light in the water.
FN bool sees_sun(Path path) {
    return IN_POND ? path.scatterings == 0 : gathers_of(path) == GATHERS_ALL;
}

FN void meet_sky(Scenery scenery, Sky sky, GLOBAL const float *texels, GLOBAL const SkyCell *cells,
                 PathLanes *paths) {
    V3Lanes radiances;
    if (sky.kind == SKY_IS_KILN)
        FOR_LANES (lane)
            put_v3(&radiances, lane, kiln_radiance(sky, look_of(paths, lane)));
    else if (sky.kind == SKY_IS_DAYLIGHT)
        FOR_LANES (lane)
            put_v3(&radiances, lane,
                   daylight_radiance(sky, scenery, look_of(paths, lane), sees_sun(get_path(paths, lane))));
    else
        FOR_LANES (lane) {
            Path path = get_path(paths, lane);
            put_v3(&radiances, lane,
                   baked_radiance(sky, texels, look_of(paths, lane), gathers_of(path) == GATHERS_NO_SUN,
                                  sees_sun(path) ? sunshine_of(path) : 0.0f));
        }
    FOR_LANES (lane) {
        Path path = get_path(paths, lane);
        float pdf = sky_pdf(sky, cells, look_of(paths, lane));
        if (path.stage == PATH_IN_SKY)
            put_path(paths, lane, end_branch(gather_sky(path, get_v3(&radiances, lane), pdf)));
    }
}

// Under the daylight look, a camera in the air sees the water through haze, and some of it in the clouds'
// shadow.
FN void meet_weather(Scenery scenery, Sky sky, GLOBAL const float *texels, const SegmentHitLanes *hits,
                     PathLanes *paths) {
    FOR_LANES (lane) {
        Path path = get_path(paths, lane);
        SegmentHit hit = get_hit(hits, lane);
        path.sunshine = cloud_shadow(sky.form.map, scenery, level_part(hit.position), hit.distance);
        if (is_first(path) && path.side > 0.0f)
            put_path(paths, lane, path);
    }
    if (sky.form.map.extinction > 0.0f)
        FOR_LANES (lane) {
            Path path = get_path(paths, lane);
            Haze haze = haze_along(sky.form.map, texels, path.onward.direction, get_hit(hits, lane).distance);
            path.light = either(PATHS == PATHS_WET, path.light, haze.light);
            path.onward.weight = scale(path.onward.weight, haze.passed);
            if (is_first(path) && path.side > 0.0f)
                put_path(paths, lane, path);
        }
}

FN void meet_surface(Scenery scenery, Sky sky, Water water, GLOBAL const SkyCell *cells,
                     GLOBAL const PathTables *tables, const SegmentHitLanes *hits, const float *covers,
                     Work *work, PathLanes *paths) {
    V3Lanes albedos;
    U32 firsts = 0;
    FOR_LANES (lane) {
        Path path = get_path(paths, lane);
        SegmentHit hit = get_hit(hits, lane);
        Boundary boundary = boundary_at(water, tables, path, hit);
        firsts |= PATHS != PATHS_WET && is_first(path) ? 1u << lane : 0u;
        put_v3(&albedos, lane, surface_albedo(water, boundary, covers[lane]));
        if (path.stage == PATH_AT_SURFACE)
            put_path(paths, lane,
                     hastened(water, tables,
                              scatter_at_surface(sky, cells, water, arrive(water, tables, path, hit),
                                                 boundary, covers[lane])));
    }
    for (; firsts != 0; firsts &= firsts - 1u) {
        int lane = lowest_lane(firsts);
        SegmentHit hit = get_hit(hits, lane);
        float distance = IN_POND ? range_of(scenery, hit.position) : hit.distance;
        tally_surface(tally_of(work, lane), hit.normal, distance, get_v3(&albedos, lane), covers[lane]);
    }
}

FN void meet_water(PondLight light, Water water, CausticMap map, GLOBAL const U32 *caustics,
                   GLOBAL const PathTables *tables, const SegmentHitLanes *hits, PathLanes *paths) {
    FOR_LANES (lane) {
        if (stage_of(paths, lane) != PATH_IN_WATER)
            continue;
        Path path = get_path(paths, lane);
        SegmentHit hit = get_hit(hits, lane);
        if (IN_POND)
            put_path(paths, lane, scatter_in_pond(light, water, map, caustics, tables, path, hit));
        else
            put_path(paths, lane,
                     scatter_in_water(water, arrive_in_water(water, tables, path, hit),
                                      hits_bed(water, path, hit)));
    }
}

// Ends the shadow rays that need no sky: those that are blocked, and those that carry their own light.
FN void end_shadows(PathLanes *paths) {
    FOR_LANES (lane) {
        Path path = get_path(paths, lane);
        bool sunlit = (path.stage == PATH_IN_SKY) & awaits_sun(path);
        path.light = either(sunlit, add(path.light, path.shadow.weight), path.light);
        if (sunlit | (path.stage == PATH_BLOCKED))
            put_path(paths, lane, end_branch(path));
    }
}

// Every lane starts with a path that has ended in the dark.
FN void clear_lanes(Sea sea, Camera camera, Water water, GLOBAL const PathTables *tables, PathLanes *paths,
                    SegmentLanes *segments, SurfaceLanes *surfaces) {
    Path path = path_from_eye(sea, camera, v2(0.0f, 0.0f), 0.0f, 1.0f, sampler_of(0u, 0u, 0u));
    RaySegment segment = segment_of(sea, water, tables, path);
    path.stage = PATH_ENDED;
    segment.walk.state = WALK_MISSED;
    FOR_LANES (lane) {
        put_path(paths, lane, path);
        put_segment(segments, lane, segment);
        put_surface(surfaces, lane, calm_surface());
    }
}

STAGE void trace_group(Sea sea, Camera camera, Canvas canvas, PathScene scene, PathPlan plan,
                       GLOBAL const PathTables *tables, GLOBAL const float *texels,
                       GLOBAL const SkyCell *cells, GLOBAL const U32 *caustics, GLOBAL Dives *dives,
                       GLOBAL PathPixel *pixels, LOCAL PathPixel *tallies, int group) {
    open_stage();
    Water water = scene.water;
    Work work;
    PathLanes paths;
    SegmentLanes segments;
    SurfaceLanes surfaces;
    start_work(&work, plan, canvas, group, tallies);
    clear_lanes(sea, camera, water, tables, &paths, &segments, &surfaces);

    while (hand_out(&work, plan, canvas, &paths)) {
        U32 fresh = lanes_at(&paths, PATH_NEW);
        if (fresh != 0)
            start_paths(sea, camera, canvas, plan, fresh, &work, &paths);
        if (IN_POND && fresh != 0)
            meet_basin(sea, pond_light_of(scene, tables), water, fresh, &work, &paths);
        do {
            start_segments(sea, water, tables, &paths, &segments);
            trace_segments(sea, tables, &segments, &surfaces, SEGMENT_STEPS);
            SegmentHitLanes hits;
            end_segments(sea, &segments, &surfaces, &paths, &hits);
            end_shadows(&paths);
            if (IN_POND)
                meet_pond(pond_light_of(scene, tables), &paths, &hits);
            if (any_at(&paths, PATH_AT_SURFACE)) {
                float covers[LANES];
                bool has_firsts = any_first(&paths);
                if (PATHS == PATHS_WET && WHITECAPS)
                    find_mean_foam(sea, water, has_firsts, &paths, &hits, &surfaces, covers);
                else
                    find_foam(sea, scene, &paths, &hits, &surfaces, covers);
                if (has_weather(tables->sky) && has_firsts)
                    meet_weather(scene.scenery, tables->sky, texels, &hits, &paths);
                meet_surface(scene.scenery, tables->sky, water, cells, tables, &hits, covers, &work, &paths);
            }
            if (any_at(&paths, PATH_IN_SKY))
                meet_sky(scene.scenery, tables->sky, texels, cells, &paths);
            if (PATHS == PATHS_ALL && any_at(&paths, PATH_IN_WATER))
                meet_water(pond_light_of(scene, tables), water, scene.look.pond.map, caustics, tables, &hits,
                           &paths);
            if (PATHS == PATHS_WET && any_at(&paths, PATH_IN_WATER))
                scatter_in_sunlight(sea, tables->sky.day, water, tables, &hits, &paths, &segments);
        } while (LOCKSTEP && stage_of(&paths, 0) != PATH_ENDED);
    }
    finish_work(&work, plan, canvas, dives, pixels);
}

KERNEL trace(SEA_ARGUMENTS, Camera camera, Canvas canvas, PathScene scene, PathPlan plan,
             GLOBAL const PathTables *tables, GLOBAL const float *texels, GLOBAL const SkyCell *cells,
             GLOBAL const U32 *caustics, GLOBAL Dives *dives, GLOBAL PathPixel *pixels) {
    OPEN_SEA(sea);
    SHARED PathPixel tallies[GROUP_SIZE * TILE];
    trace_group(sea, camera, canvas, scene, plan, tables, texels, cells, caustics, dives, pixels, tallies,
                GROUP_X);
}
