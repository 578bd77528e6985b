// `walk`, and `march` where it cannot sweep. Each lane walks a run of rays up a column.
// variant: MORE_WAVES=0 WAVES=1 LOOK=0 PROFILE=2
// variant: LOOK=3
// variant: SHARES_BLOCKS=1 SHARED_ROWS=320 RESIDENT_GROUPS=4
// variant: MORE_WAVES=0 WAVES=4 LOOK=4
// variant: LOOK=5 SHARED_ROWS=320 LAYERS=1

#define WALK_MAX_STEPS 4096
#ifdef LAYERS
#include "looks/layers.h"
#endif
#include "looks/shade_lanes.h"
#include "shared/walk_plan.h"
#include "trace/approach.h"
#include "trace/profile_tally.h"
#include "util/atomics.h"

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

// Whether the sweep left the tile of a pixel to the walk.
FN bool is_left(WalkPlan plan, GLOBAL const U32 *left_tiles, int column, int row) {
    int band = plan.left.bands > 1 ? (row - plan.left.first_row) / plan.left.band_rows : 0;
    return left_tiles[(column >> plan.left.column_shift) * plan.left.bands + band] != 0u;
}

#define BAND_RUNS ((GROUP_LANES + WALK_COLUMNS - 1) / WALK_COLUMNS)

STAGE void walk_block(Sea sea, Camera camera, Shading shading, Canvas canvas, WalkPlan plan,
                      GLOBAL const U32 *left_tiles, Target target, int left, int band) {
    open_stage();
    int first_column = left + FIRST_LANE % WALK_COLUMNS;
    int run = band * BAND_RUNS + FIRST_LANE / WALK_COLUMNS;
    int low = canvas.low_row + run * plan.run, high = min_i(low + plan.run, canvas.high_row);
    int drawn[LANES], any_drawn = 0;
    for (int lane = 0; lane < LANES; lane++) {
        drawn[lane] = first_column + lane < canvas.width && low < high &&
                      (plan.left.bands == 0 || is_left(plan, left_tiles, first_column + lane, low));
        any_drawn |= drawn[lane];
    }
    // Returning here, after the table's barrier, would crash PoCL 7.
    high = any_drawn ? high : low;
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
            put_walk(&walks, lane,
                     next_walk(sea, get_ray(&rays, lane), get_walk(&walks, lane),
                               get_surface(&surfaces, lane), ray));
            put_ray(&rays, lane, ray);
        }
        WalkLanes started = walks;
        if (MORE_WAVES)
            approach_sea(sea, &rays, &walks);
        finish_walks(sea, &rays, &walks, &surfaces);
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

// Whether the groups are only enough to fill a GPU once, and share out the blocks of WALK_COLUMNS that hold a
// left tile. If not, there is a group for each band of each block.
#ifndef SHARES_BLOCKS
#define SHARES_BLOCKS 0
#endif

#if SHARES_BLOCKS
// Sets a bit for each block that holds a left tile.
FN void find_left_blocks(LeftTiles left, GLOBAL const U32 *left_tiles, Canvas canvas, LOCAL U32 *blocks) {
    NO_UNROLL for (int word = ITEM; word < MOST_WALK_BLOCKS / 32; word += GROUP_SIZE) blocks[word] = 0u;
    GROUP_BARRIER();
    AWAIT_EARLIER_KERNELS();
    LET_NEXT_KERNEL_START();
    NO_UNROLL for (int tile = ITEM; tile << left.column_shift < canvas.width; tile += GROUP_SIZE) {
        U32 block = (U32)(tile << left.column_shift) / WALK_COLUMNS;
        NO_UNROLL for (int band = 0; band < left.bands; band++) if (left_tiles[tile * left.bands + band])
            shared_or(&blocks[block / 32u], 1u << block % 32u);
    }
    GROUP_BARRIER();
}

// The first from `block` on that has its bit set, or else one past the canvas.
FN int next_block(LOCAL const U32 *blocks, Canvas canvas, int block) {
    while (block * WALK_COLUMNS < canvas.width) {
        U32 later = blocks[block / 32] >> block % 32;
        if ((later & 1u) != 0u)
            break;
        block += later == 0u ? 32 - block % 32 : 1;
    }
    return block;
}
#else
FN bool holds_left_tile(WalkPlan plan, GLOBAL const U32 *left_tiles, Canvas canvas, int left, int band) {
    bool holds = false;
    NO_UNROLL for (int within = 0; within < WALK_COLUMNS; within += 1 << plan.left.column_shift) holds |=
        is_left(plan, left_tiles, min_i(left + within, canvas.width - 1),
                canvas.low_row + band * BAND_RUNS * plan.run);
    return holds;
}
#endif

KERNEL walk(SEA_ARGUMENTS, Camera camera, SHADING_ARGUMENTS, Canvas canvas, WalkPlan plan,
            GLOBAL const U32 *left_tiles, GLOBAL U32 *pixels, GLOBAL Mean *means) {
    Target target = {pixels, means};
#if SHARES_BLOCKS
    SHARED U32 blocks[MOST_WALK_BLOCKS / 32];
    find_left_blocks(plan.left, left_tiles, canvas, blocks);
    int block = next_block(blocks, canvas, 0);
    if (block * WALK_COLUMNS >= canvas.width)
        return;
    OPEN_SEA(sea);
    OPEN_SHADING(shading);
    // The groups take turns at the bands of one block, and go on in the same order with the next.
    int band = GROUP_X;
    NO_UNROLL for (; block * WALK_COLUMNS < canvas.width;
                   block = next_block(blocks, canvas, block + 1), band -= plan.bands)
        NO_UNROLL for (; band < plan.bands; band += plan.groups)
            walk_block(sea, camera, shading, canvas, plan, left_tiles, target, block * WALK_COLUMNS, band);
#else
    int left = GROUP_X * WALK_COLUMNS, band = horizon_first(plan.sea_bands);
    // This spares a group the copy of the table. A CPU makes none, and PoCL 7 would crash on the return.
    if (LANES == 1 && plan.left.bands > 0 && !holds_left_tile(plan, left_tiles, canvas, left, band))
        return;
    OPEN_SEA(sea);
    OPEN_SHADING(shading);
    walk_block(sea, camera, shading, canvas, plan, left_tiles, target, left, band);
#endif
}
