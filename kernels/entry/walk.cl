// `walk`, and `march` where it cannot sweep: each lane walks a run of rays up a column, each from the last
// one's hit. variant: MORE_WAVES=0 WAVES=1 LOOK=0 variant: LOOK=1 variant: LOOK=3 variant: MORE_WAVES=0
// WAVES=4 LOOK=4 variant: PROFILE=2 variant: LOOK=5 SHARED_ROWS=320

#define WALK_MAX_STEPS 4096
#include "looks/looks.h"
#include "shared/walk_plan.h"
#include "trace/approach.h"
#include "trace/profile_tally.h"
#include "util/canvas.h"

// Among rays in one vertical plane a higher one cannot hit nearer, but a column is only nearly such a plane.
FN bool rises_above(Ray lower, Ray ray) {
    float shift = abs_f(dot2(ray.heading, rightward(lower.heading))) * ray.level;
    return ray.rise - lower.rise > (WAVES < 4 ? 2.0f : 1.0f) * ray.level * shift;
}

FN Walk next_walk(Sea sea, Ray lower, Walk done, Surface surface, Ray ray) {
    bool above = !done.crossed && rises_above(lower, ray);
    bool steep = WAVES >= 4 && !done.crossed && -ray.rise > ray.level;
    if (done.state == WALK_HIT && (above || steep))
        return walk_step(sea, ray, walk_from(done.rest, 1.0f, WALK_SEARCHING), surface, false);
    // A ray that gave up at an edge, or sank out of sight, says nothing of the next.
    // A second test for equality would become a switch, which a CPU cannot vectorize.
    bool cleared =
        done.state >= WALK_MISSED && lower.rise >= 0.0f && edge_margin(sea.bounds, done.rest) >= 0.0f;
    return cleared && above ? done : walk_from_eye(sea, ray);
}

FN V3 look_of(Ray ray) {
    return v3(ray.heading.x * ray.level, ray.rise, ray.heading.z * ray.level);
}

FN Hit hit_of(Sea sea, Ray ray, Walk walk, Surface surface) {
    V3 position = surface_point(surface, walk.rest, walk.move), look = look_of(ray);
    V2 rest = add2(walk.rest, walk.move);
    Hit hit = {look,
               dot3(subtract(position, ray.origin), look),
               position,
               shading_normal(surface),
               sea_foam_amount(sea, rest, surface),
               rest};
    return hit;
}

FN void shade_walks(Sea sea, Light light, const RayLanes *rays, const WalkLanes *walks,
                    const SurfaceLanes *surfaces, V3Lanes *colours) {
    int hits = 0;
    FOR_LANES (lane)
        hits += get_walk(walks, lane).state == WALK_HIT;
    if (hits < LANES)
        FOR_LANES (lane)
            put_v3(colours, lane, background_colour(light, look_of(get_ray(rays, lane))));
    if (hits > 0)
        FOR_LANES (lane) {
            Walk walk = get_walk(walks, lane);
            if (walk.state == WALK_HIT)
                put_v3(
                    colours, lane,
                    water_colour(light, hit_of(sea, get_ray(rays, lane), walk, get_surface(surfaces, lane))));
        }
}

KERNEL walk(SEA_ARGUMENTS, Camera camera, Light light, Canvas canvas, WalkPlan plan, GLOBAL U32 *pixels,
            GLOBAL Mean *means) {
    OPEN_SEA(sea);
    // The slowest rays are near the horizon, so their bands start first.
    int band = GROUP_Y < plan.sea_bands ? plan.sea_bands - 1 - GROUP_Y : GROUP_Y;
    int first_column = GROUP_X * WALK_COLUMNS + FIRST_LANE % WALK_COLUMNS;
    int run = band * ((GROUP_LANES + WALK_COLUMNS - 1) / WALK_COLUMNS) + FIRST_LANE / WALK_COLUMNS;
    int low = canvas.low_row + run * plan.run, high = min_i(low + plan.run, canvas.high_row);
    V3 eye = v3(0.0f, camera.height, 0.0f);

    RayLanes rays;
    WalkLanes walks;
    SurfaceLanes surfaces;
    FOR_LANES (lane) {
        put_ray(&rays, lane, ray_from(eye, camera.forward));
        put_walk(&walks, lane, walk_from(sea.bounds.eye_rest, 1.0f, WALK_SEARCHING));
        put_surface(&surfaces, lane, calm_surface());
    }
    for (int row = low; row < high; row++) {
        int indices[LANES];
        FOR_LANES (lane) {
            int column = first_column + lane;
            Ray ray = ray_from(
                eye, normalize3(screen_ray(camera, screen_x(canvas, column), screen_y(canvas, row))));
            put_walk(&walks, lane,
                     next_walk(sea, get_ray(&rays, lane), get_walk(&walks, lane),
                               get_surface(&surfaces, lane), ray));
            put_ray(&rays, lane, ray);
            indices[lane] = column < canvas.width ? pixel_index(canvas, column, row) : -1;
        }
        WalkLanes started = walks;
        if (MORE_WAVES)
            approach_sea(sea, &rays, &walks);
        finish_walks(sea, &rays, &walks, &surfaces);
        for (int lane = 0; TALLYING && lane < LANES; lane++)
            tally_ray(means, canvas, first_column + lane, row, length2(get_walk(&walks, lane).rest),
                      get_walk(&walks, lane).steps - get_walk(&started, lane).steps, row - low, lane);
        V3Lanes colours;
        shade_walks(sea, light, &rays, &walks, &surfaces, &colours);
        store_samples(canvas, pixels, means, indices, &colours);
    }
}
