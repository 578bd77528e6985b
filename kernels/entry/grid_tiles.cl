// `grid`, second stage: a group rasterizes one tile in its own memory, and then shades each pixel once.
// variant: LOOK=0 TILE_WIDTH=32 TILE_HEIGHT=16 BATCHES=1 PALETTE_TABLE=1
// variant: LOOK=5
// variant: TILED=1 LOOK=0
#include "grid/finish.h"
#include "grid/tile.h"
#include "looks/sky_rows.h"
#include "shared/search_plan.h"
#include "shared/tile_data.h"

// The rows of a tile that a group shades at once. On a GPU its items lie in strips this many columns wide,
// because a compact block of pixels takes fewer different branches than a row.
#define SHADED_ROWS ((GROUP_LANES + TILE_WIDTH - 1) / TILE_WIDTH)
#define SHADED_COLUMNS (GROUP_LANES / SHADED_ROWS)
#define STRIP 16

// Whether the mesh may come in several batches.
#ifndef BATCHES
#define BATCHES 0
#endif

// Twice the area between a pixel and an edge.
FN float area_to(float x, float y, ScreenPoint from, ScreenPoint to) {
    return (from.x - x) * (to.y - y) - (from.y - y) * (to.x - x);
}

// With perspective. This holds for corners behind the eye too, so clipping needs no new ones.
FN Fragment interpolate(GLOBAL const Vertex *vertices, int triangle, float x, float y) {
    Triangle t = triangle_at(vertices, triangle);
    Finish a = vertex_of(vertices, triangle, 0)->finish, b = vertex_of(vertices, triangle, 1)->finish,
           c = vertex_of(vertices, triangle, 2)->finish;
    V3 weights =
        v3(abs_f(area_to(x, y, t.b, t.c) * t.a.nearness + 1e-20f),
           abs_f(area_to(x, y, t.c, t.a) * t.b.nearness), abs_f(area_to(x, y, t.a, t.b) * t.c.nearness));
    weights = scale(weights, fast_rcp(weights.x + weights.y + weights.z));
    Fragment fragment = {interpolate_packed(a.normal, b.normal, c.normal, weights),
                         dot3(weights, v3(a.foam_amount, b.foam_amount, c.foam_amount)),
                         dot3(weights, v3(t.a.depth, t.b.depth, t.c.depth))};
    return fragment;
}

// Lanes run along the row from `column`.
FN void shade(Camera camera, Shading shading, Canvas canvas, int column, int row,
              const FragmentLanes *fragments, V3Lanes *colours) {
    float y = screen_y(canvas, row);
    int wet[LANES], wets = 0;
    FOR_LANES (lane) {
        wet[lane] = get_fragment(fragments, lane).depth != 0.0f;
        wets += wet[lane];
    }
    if (wets < LANES)
        FOR_LANES (lane)
            put_v3(colours, lane,
                   background_colour(shading, look_through(camera, screen_x(canvas, column + lane), y)));
    if (wets == 0)
        return;
    HitLanes hits;
    FOR_LANES (lane) {
        Fragment fragment = get_fragment(fragments, lane);
        Hit hit = hit_through(camera, screen_x(canvas, column + lane), y, fragment);
        hit.normal = packed_normal(fragment.normal);
        hit.rest = along2(hit.rest, packed_shift(fragment.normal), -1.0f);
        put_hit(&hits, lane, hit);
    }
    shade_water(shading, &hits, wet, colours);
}

FN void find_fragments(LOCAL const Tile *tile, bool drawn, GLOBAL const Vertex *vertices, int pixel,
                       int column, int row, FragmentLanes *fragments) {
    int wet = 0;
    FOR_LANES (lane) {
        put_fragment(fragments, lane, no_fragment());
        wet += drawn && tile->keys[pixel + lane] != 0;
    }
    if (wet > 0)
        FOR_LANES (lane) {
            bool covered = tile->keys[pixel + lane] != 0;
            PUT_WHERE(covered, Fragment, fragment, fragments, lane,
                      interpolate(vertices, covered ? winner_at(tile, pixel + lane) : 0,
                                  (float)(column + lane), (float)row));
        }
}

// A mesh of several batches keeps each pixel's nearest water in `kept` from one to the next.
FN void merge_batches(GridPlan plan, GLOBAL Fragment *kept, int first, const int *inside,
                      FragmentLanes *fragments) {
    for (int lane = 0; lane < LANES; lane++) {
        if (!inside[lane])
            continue;
        Fragment fragment = get_fragment(fragments, lane);
        float earlier = plan.follows ? kept[first + lane].depth : 0.0f;
        if (earlier != 0.0f && (fragment.depth == 0.0f || earlier < fragment.depth))
            put_fragment(fragments, lane, kept[first + lane]);
        else if (plan.precedes)
            kept[first + lane] = fragment;
    }
}

// On a tiled sea the vertices carry rest points in place of normals. These go to `pixels`, from where
// shade_tiles.cl shades them.
FN void leave_rest_points(const FragmentLanes *fragments, const int *inside, GLOBAL Found *found) {
    FOR_LANES (lane) {
        Fragment fragment = get_fragment(fragments, lane);
        Found water = {{fragment.depth != 0.0f ? fragment.normal.x : VAST, fragment.normal.z}};
        if (inside[lane])
            found[lane] = water;
    }
}

// What a group draws from, and into.
STRUCT(Buffers) {
    GLOBAL const Vertex *vertices;
    GLOBAL Fragment *kept;
    Target target;
};

// `drawn` says whether the tile holds keys.
STAGE void shade_tile(LOCAL const Tile *tile, bool drawn, Camera camera, Shading given, Canvas canvas,
                      GridPlan plan, Buffers buffers, int tile_column, int bottom) {
    open_stage();
    U32 item = (U32)ITEM;
    int first_x = (int)(item % STRIP + item / (STRIP * SHADED_ROWS) * STRIP);
    int first_y = (int)(item / STRIP % SHADED_ROWS);
    Shading shading = held_shading(given, (float)first_x);
    for (int done = 0; done < TILE_WIDTH; done += SHADED_COLUMNS) {
        int x = first_x + done, column = tile_column * TILE_WIDTH + x;
        if (column >= canvas.width)
            return;
        NO_UNROLL for (int y = first_y; y < TILE_HEIGHT && bottom + y < canvas.high_row; y += SHADED_ROWS) {
            int row = bottom + y, first = pixel_index(canvas, column, row), inside[LANES];
            FOR_LANES (lane)
                inside[lane] = LANES == 1 || column + lane < canvas.width;
            FragmentLanes fragments;
            find_fragments(tile, drawn, buffers.vertices, y * TILE_STRIDE + x, column, row, &fragments);
            if (BATCHES && (plan.follows || plan.precedes))
                merge_batches(plan, buffers.kept, first, inside, &fragments);
            if (BATCHES && plan.precedes)
                continue;
            if (TILED) {
                leave_rest_points(&fragments, inside, (GLOBAL Found *)buffers.target.pixels + first);
                continue;
            }
            V3Lanes colours;
            shade(camera, shading, canvas, column, row, &fragments, &colours);
            store_samples(canvas, buffers.target, first, inside, &colours);
        }
    }
}

FN void draw_sky_tiles(Camera camera, Shading shading, Canvas canvas, GridPlan plan, Target target) {
    int bottom =
        canvas.low_row + (plan.wet_tile_rows + (GROUP_Y - plan.wet_tile_rows) * SKY_TILE_ROWS) * TILE_HEIGHT;
    SkyBlock block = {GROUP_X * TILE_WIDTH,
                      TILE_WIDTH,
                      bottom,
                      min_i(canvas.high_row, bottom + SKY_TILE_ROWS * TILE_HEIGHT),
                      FIRST_LANE,
                      GROUP_LANES};
    draw_sky(camera, shading, canvas, plan.sky, target, block);
}

KERNEL grid_tiles(Camera camera, SHADING_ARGUMENTS, Canvas canvas, Mesh mesh, GridPlan plan,
                  GLOBAL const Vertex *vertices, GLOBAL U32 *bins, GLOBAL U64 *splats, GLOBAL Fragment *kept,
                  GLOBAL U32 *pixels, GLOBAL Mean *means) {
    SHARED Tile tile;
    AWAIT_EARLIER_KERNELS();
    LET_NEXT_KERNEL_START();
    OPEN_SHADING(shading);
    Buffers buffers = {vertices, kept, {pixels, means}};
    if (!TILED && GROUP_Y >= plan.wet_tile_rows) {
        draw_sky_tiles(camera, shading, canvas, plan, buffers.target);
        return;
    }
    int tile_row = horizon_first(plan.sea_tile_rows);
    int bottom = canvas.low_row + tile_row * TILE_HEIGHT;
    GLOBAL U32 *bin = bin_of(plan, bins, GROUP_X, tile_row);
    BinReader reader = open_bin(bin, plan.bin_words);
    U32 flags = bin[0];
    bool drawn = flags != 0;
#if !TILED && !BATCHES
    // Called apart, an empty tile's loop is compiled to hold only the background. Other looks lose by that.
    if (LOOK_HAS(LOOK, TRAIT_KILN) && !drawn) {
        shade_tile(&tile, false, camera, shading, canvas, plan, buffers, GROUP_X, bottom);
        return;
    }
#endif
    if (drawn) {
        int left = GROUP_X * TILE_WIDTH, first_splat = tile_row * TILE_HEIGHT * splat_stride(plan) + left;
        start_tile(&tile, (flags & HAS_SPLATS) != 0, splats + first_splat, splat_stride(plan));
        if (ITEM == 0)
            bin[0] = 0;
        Box box = {(float)left, (float)(left + TILE_WIDTH), (float)bottom, (float)(bottom + TILE_HEIGHT)};
        Scan scan = {box,         tile.keys,          splats, -bottom * TILE_STRIDE - left,
                     TILE_STRIDE, key_scale_of(mesh), 0u};
        if (flags & HAS_PATCHES)
            draw_bin(&tile, scan, bin, plan.bin_words, reader, vertices, mesh.near_plane);
    }
    if (!BATCHES || drawn || !plan.follows || !plan.precedes)
        shade_tile(&tile, drawn, camera, shading, canvas, plan, buffers, GROUP_X, bottom);
}
