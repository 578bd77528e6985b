// `walk`, and `march` where it cannot sweep. Each lane walks a run of rays up a column.
// variant: MORE_WAVES=0 WAVES=1 LOOK=0 PROFILE=2
// variant: LOOK=3
// variant: SHARES_RAYS=1 RAY_SLICES=2 SHARED_ROWS=320 RESIDENT_GROUPS=4
// variant: MORE_WAVES=0 WAVES=4 LOOK=4
// variant: LOOK=5 SHARED_ROWS=320 LAYERS=1

#define WALK_MAX_STEPS 4096
#ifdef LAYERS
#include "looks/layers.h"
#endif
#include "looks/shade_lanes.h"
#include "trace/approach.h"
#include "trace/left_tiles.h"
#include "trace/profile_tally.h"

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
    // A ray that gave up at an edge, or sank out of sight, says nothing of the next. Testing the state for
    // equality again would become a switch, which a CPU cannot vectorize.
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
    float foam_amount = sea_foam_amount(sea, rest, surface);
    Hit hit = {look,        dot3(subtract(position, ray.origin), look),
               position,    shading_normal(surface),
               foam_amount, 1.0f,
               rest};
    return hit;
}

FN void shade_walks(Sea sea, Shading shading, const RayLanes *rays, const WalkLanes *walks,
                    const SurfaceLanes *surfaces, V3Lanes *colours) {
    int wet[LANES], wets = 0;
    FOR_LANES (lane) {
        wet[lane] = get_walk(walks, lane).state == WALK_HIT;
        wets += wet[lane];
    }
    if (wets < LANES)
        FOR_LANES (lane)
            put_v3(colours, lane, background_colour(shading, look_of(get_ray(rays, lane))));
    if (wets == 0)
        return;
    HitLanes hits;
    FOR_LANES (lane)
        put_hit(&hits, lane,
                hit_of(sea, get_ray(rays, lane), get_walk(walks, lane), get_surface(surfaces, lane)));
    shade_water(shading, &hits, wet, colours);
}

// The lanes take the columns from `first_column` on, and the rows from `low` to under `high`.
STAGE void walk_runs(Sea sea, Camera camera, Shading shading, Canvas canvas, LeftTiles left,
                     GLOBAL const U32 *left_tiles, Target target, int first_column, int low, int high) {
    open_stage();
    int drawn[LANES], any_drawn = 0;
    for (int lane = 0; lane < LANES; lane++) {
        drawn[lane] = first_column + lane < canvas.width && low < high &&
                      (left.bands == 0 || is_left(left, left_tiles, first_column + lane, low));
        any_drawn |= drawn[lane];
    }
    // Returning here, after the table's barrier, would crash PoCL 7.
    high = any_drawn ? high : low;
    // Sliced runs are one ray long, and even an idle item must come to their barriers.
    if (RAY_SLICES > 1)
        high = low + 1;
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
        FOR_LANES (lane) {
            int column = first_column + lane;
            Ray ray = ray_from(
                eye, normalize3(screen_ray(camera, screen_x(canvas, column), screen_y(canvas, row))));
            Walk walk = next_walk(sea, get_ray(&rays, lane), get_walk(&walks, lane),
                                  get_surface(&surfaces, lane), ray);
            put_walk(&walks, lane, halted_unless(RAY_SLICES == 1 || drawn[lane], walk));
            put_ray(&rays, lane, ray);
        }
        WalkLanes started = walks;
        if (MORE_WAVES)
            approach_sea(sea, &rays, &walks);
        finish_walks(sea, &rays, &walks, &surfaces);
        if (RAY_SLICES > 1 && ITEM >= GROUP_RAYS)
            break;
        for (int lane = 0; TALLYING && lane < LANES; lane++)
            tally_ray(target.means, canvas, first_column + lane, row, length2(get_walk(&walks, lane).rest),
                      get_walk(&walks, lane).steps - get_walk(&started, lane).steps, row - low, lane);
        V3Lanes colours;
        shade_walks(sea, shading, &rays, &walks, &surfaces, &colours);
#ifdef LAYERS
        for (int lane = 0; lane < LANES; lane++)
            if (drawn[lane]) {
                Walk walk = get_walk(&walks, lane);
                Surface surface = get_surface(&surfaces, lane);
                store_layers(shading, canvas, target.means, pixel_index(canvas, first_column + lane, row),
                             get_v3(&colours, lane), walk.state == WALK_HIT,
                             hit_of(sea, get_ray(&rays, lane), walk, surface), surface);
            }
#else
        store_samples(canvas, target, pixel_index(canvas, first_column, row), drawn, &colours);
#endif
    }
}

// Whether the groups are only enough to fill a GPU once, and share out the rays of the left slabs. If not,
// there is a group for each band of each block of WALK_COLUMNS.
#ifndef SHARES_RAYS
#define SHARES_RAYS 0
#endif

#define BAND_RUNS ((GROUP_LANES + WALK_COLUMNS - 1) / WALK_COLUMNS)

KERNEL walk(SEA_ARGUMENTS, Camera camera, SHADING_ARGUMENTS, Canvas canvas, WalkPlan plan,
            GLOBAL const U32 *left_tiles, GLOBAL U32 *pixels, GLOBAL Mean *means) {
    Target target = {pixels, means};
    LeftTiles left = plan.left;
#if SHARES_RAYS
    SHARED U32 marks[MOST_TILES / 32];
    int tiles = ((canvas.width - 1) >> left.column_shift) + 1;
    mark_left_tiles(left, left_tiles, tiles, marks);
    int tile = next_marked(marks, tiles, 0);
    if (tile >= tiles)
        return;
    OPEN_SEA(sea);
    OPEN_SHADING(shading);
#if RAY_SLICES > 1
    SHARED SharedSum shared_sum;
    sea.shared_sum = &shared_sum;
#endif
    // The groups take turns at the rays of one tile, and go on in the same order with the next.
    int turn = GROUP_X;
    NO_UNROLL for (; tile < tiles; tile = next_marked(marks, tiles, tile + 1)) {
        NO_UNROLL for (int band = 0; band < left.bands; band++) {
            int base = left.first_row + band * left.band_rows, low = max_i(canvas.low_row - base, 0),
                high = min_i(canvas.high_row - base, left.band_rows);
            U32 slabs = low < high
                            ? left_tiles[tile * left.bands + band] & slabs_holding((U32)low, (U32)high - 1u)
                            : 0u;
            int turns = ((count_bits(slabs) * SLAB_ROWS << left.column_shift) + GROUP_RAYS - 1) / GROUP_RAYS;
            NO_UNROLL for (; turn < turns; turn += plan.groups) {
                int ray = turn * GROUP_RAYS + ITEM % GROUP_RAYS;
                int column = (tile << left.column_shift) + (ray & ((1 << left.column_shift) - 1)),
                    row = base + nth_left_row(slabs, ray >> left.column_shift);
                bool is_ours = row >= canvas.low_row && row < min_i(canvas.high_row, base + left.band_rows);
                walk_runs(sea, camera, shading, canvas, left, left_tiles, target, column, row, row + is_ours);
            }
            turn -= turns;
        }
    }
#else
    int first_column = GROUP_X * WALK_COLUMNS,
        first_row = canvas.low_row + horizon_first(plan.sea_bands) * BAND_RUNS * plan.run;
    // This spares a group the copy of the table. A CPU makes none, and PoCL 7 would crash on the return.
    if (LANES == 1 && left.bands > 0 && !is_any_left(left, left_tiles, canvas, first_column, first_row))
        return;
    OPEN_SEA(sea);
    OPEN_SHADING(shading);
    int low = first_row + FIRST_LANE / WALK_COLUMNS * plan.run;
    walk_runs(sea, camera, shading, canvas, left, left_tiles, target,
              first_column + FIRST_LANE % WALK_COLUMNS, low, min_i(low + plan.run, canvas.high_row));
#endif
}
