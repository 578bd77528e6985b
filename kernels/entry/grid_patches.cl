// `grid`, first stage: a group moves and projects one patch's corners. It draws a small patch itself, and
// puts a large one in the bins of the tiles that it touches.
// variant: MORE_WAVES=0 WAVES=1 WIDE_ATOMICS=0
// variant: SLICES=4 SHARED_ROWS=320
// variant: TILED=1 LOOK=0
#include "grid/finish.h"
#include "grid/scan.h"
#include "sea/sea_lanes.h"

// Whether the device has atomic_max_wide.
#ifndef WIDE_ATOMICS
#define WIDE_ATOMICS 1
#endif

// A GPU's group has this many items for each corner, which share out a table of waves.
#ifndef SLICES
#define SLICES 1
#endif

#define SUBPIXELS 4096.0f
// The corners of one work-item.
#define OWN_CORNERS (GROUP_SIZE == 1 ? PATCH_CORNERS : 1)

// The sides of the view that a point can lie beyond.
enum { PAST_LEFT = 1, PAST_RIGHT = 2, PAST_BOTTOM = 4, PAST_TOP = 8, PAST_NEAR = 16, EVERY_SIDE = 31 };

// What a patch's corners have in common. Each field only grows, from 0.
STRUCT(Spread) {
    U32 within;              // the sides that some corner is within
    U32 clipped;             // whether some corner is nearer than the near plane
    U32 end_column, end_row; // past the last pixel that it can cover, from the canvas's first
    U32 columns_on, rows_on; // from the first such pixel to the canvas's end
};

DECLARE_LANES(Spread, spread)
DECLARE_LANES(Vertex, vertex)

STRUCT(Projected) {
    ScreenPoint point;
    int beyond;
};

FN float snapped(float pixels) {
    return floor_f(pixels * SUBPIXELS + 0.5f) * (1.0f / SUBPIXELS);
}

FN Projected project(Canvas canvas, float near_plane, V3 view) {
    // A corner level with the eye would have no place on the screen.
    float least = 0.01f * near_plane, depth = abs_f(view.z) < least ? least : view.z;
    float x = (view.x - canvas.x_first * depth) * fast_rcp(canvas.pitch);
    float y = (view.y - canvas.y_first * depth) * fast_rcp(canvas.pitch);
    float nearness = fast_rcp(depth);
    Projected projected = {{snapped(x * nearness), snapped(y * nearness), nearness, depth}, 0};
    projected.beyond = (x < -depth ? PAST_LEFT : 0) | (x > (float)canvas.width * depth ? PAST_RIGHT : 0) |
                       (y < (float)(canvas.low_row - 1) * depth ? PAST_BOTTOM : 0) |
                       (y > (float)canvas.high_row * depth ? PAST_TOP : 0) |
                       (depth < near_plane ? PAST_NEAR : 0);
    return projected;
}

FN Spread spread_of(Canvas canvas, Projected corner) {
    int rows = canvas.high_row - canvas.low_row;
    int column = pixel_from(corner.point.x, 0.0f, (float)canvas.width);
    int row = pixel_from(corner.point.y, (float)canvas.low_row, (float)canvas.high_row) - canvas.low_row;
    Spread spread = {(U32)(corner.beyond ^ EVERY_SIDE),
                     (U32)(corner.beyond & PAST_NEAR),
                     (U32)column,
                     (U32)row,
                     (U32)(canvas.width - column),
                     (U32)(rows - row)};
    return spread;
}

FN Spread joined(Spread a, Spread b) {
    Spread spread = {a.within | b.within,
                     a.clipped | b.clipped,
                     max_u(a.end_column, b.end_column),
                     max_u(a.end_row, b.end_row),
                     max_u(a.columns_on, b.columns_on),
                     max_u(a.rows_on, b.rows_on)};
    return spread;
}

FN Spread group_spread(LOCAL Spread *all, const SpreadLanes *spreads) {
    Spread own = get_spread(spreads, 0);
    for (int lane = 1; lane < LANES; lane++)
        own = joined(own, get_spread(spreads, lane));
    shared_or(&all->within, own.within);
    shared_or(&all->clipped, own.clipped);
    shared_max(&all->end_column, own.end_column);
    shared_max(&all->end_row, own.end_row);
    shared_max(&all->columns_on, own.columns_on);
    shared_max(&all->rows_on, own.rows_on);
    GROUP_BARRIER();
    return *all;
}

// The pixels that a patch may cover. Its rows count from the canvas's first.
STRUCT(Reach) {
    int left, right, bottom, top;
};

FN Reach reach_of(Canvas canvas, Spread spread) {
    int rows = canvas.high_row - canvas.low_row;
    Reach none = {0, 0, 0, 0}, all = {0, canvas.width, 0, rows};
    Reach some = {canvas.width - (int)spread.columns_on, (int)spread.end_column, rows - (int)spread.rows_on,
                  (int)spread.end_row};
    if (spread.within != EVERY_SIDE)
        return none;
    return spread.clipped ? all : some;
}

FN void mark_bins(GridPlan plan, Reach reach, U32 flag, GLOBAL U32 *bins) {
    // The group's items spread over a square of tiles.
    int side = GROUP_SIZE == 1 ? 1 : PATCH_SIDE;
    int first_x = (reach.left >> plan.width_shift) + ITEM % side;
    int first_y = (reach.bottom >> plan.height_shift) + ITEM / side;
    NO_UNROLL for (int y = first_y; y << plan.height_shift < reach.top; y += side * SLICES) {
        NO_UNROLL for (int x = first_x; x << plan.width_shift < reach.right; x += side) {
            GLOBAL U32 *bin = bin_of(plan, bins, x, y);
            atomic_or(&bin[0], flag);
            if (flag == HAS_PATCHES)
                atomic_or(&bin[1 + GROUP_X / 32], 1u << GROUP_X % 32);
        }
    }
}

FN void fill_span(Scan scan, int start, int end, float nearness, float gain) {
#if WIDE_ATOMICS
    NO_UNROLL for (int pixel = start; pixel < end; pixel++) {
        atomic_max_wide(&scan.splats[pixel], (U64)key_of(nearness) << 32 | scan.tag);
        nearness += gain;
    }
#endif
}

FN void splat_patch(GridPlan plan, Canvas canvas, Mesh mesh, LOCAL const ScreenPoint *points,
                    GLOBAL U64 *splats) {
    Box box = {0.0f, (float)canvas.width, (float)canvas.low_row, (float)canvas.high_row};
    Scan scan = {box, 0, splats, -canvas.low_row * splat_stride(plan), splat_stride(plan), key_scale_of(mesh),
                 0u};
    NO_UNROLL for (int number = ITEM; number < 2 * PATCH_SQUARES * PATCH_SIDE; number += GROUP_SIZE) {
        int square = number >> 1;
        if (!starts_square((U32)square))
            continue;
        Triangle triangle = {points[square + vertex_offset(number, 0)],
                             points[square + vertex_offset(number, 1)],
                             points[square + vertex_offset(number, 2)]};
        RowRange rows = rows_touched(scan.box, triangle);
        scan.tag = (U32)(2 * PATCH_CORNERS * GROUP_X + number);
        if (rows.low < rows.high)
            scan_triangle(scan, triangle);
    }
}

// Lanes run through the patch's corners from `first`. Squares past the mesh's edge collapse onto it.
FN void find_rests(Mesh mesh, GridPlan plan, U32 first, V2Lanes *rests) {
    int patch = plan.first_patch + GROUP_X, row = patch / plan.patches_across * PATCH_SQUARES;
    int column = patch % plan.patches_across * PATCH_SQUARES;
    FOR_LANES (lane) {
        U32 corner = first + (U32)lane;
        put_v2(rests, lane,
               mesh_rest(mesh, min_i(column + (int)(corner % PATCH_SIDE), mesh.columns),
                         min_i(row + (int)(corner / PATCH_SIDE), mesh.rows)));
    }
}

// The sides of the view that the waves may bring these corners within.
FN U32 sides_in_reach(GridPlan plan, const V2Lanes *rests) {
    U32 within = 0u;
    FOR_LANES (lane) {
        UNROLL for (int i = 0; i < VIEW_SIDES; i++) {
            within |= dot2(get_v2(rests, lane), plan.sides[i].inward) > plan.sides[i].least ? 1u << i : 0u;
        }
    }
    return within;
}

FN void find_vertices(Sea sea, Camera camera, Canvas canvas, Mesh mesh, V2Lanes rests, SurfaceLanes surfaces,
                      VertexLanes *found, SpreadLanes *spreads) {
    FOR_LANES (lane) {
        Corner corner = corner_of(sea, get_v2(&rests, lane), get_surface(&surfaces, lane));
        Projected projected = project(canvas, mesh.near_plane, view_point(camera, corner.position));
        put_spread(spreads, lane, joined(get_spread(spreads, lane), spread_of(canvas, projected)));
        V3 normal = pack_shift(corner.normal, get_surface(&surfaces, lane).shift);
        // A tiled sea is shaded from each pixel's rest point alone.
        Vertex vertex = {projected.point,
                         {TILED ? v3(corner.rest.x, 0.0f, corner.rest.z) : normal, corner.foam_amount}};
        put_vertex(found, lane, vertex);
    }
}

// A group is one work-item, or SLICES for each corner.
KERNEL grid_patches(SEA_ARGUMENTS, Camera camera, Canvas canvas, Mesh mesh, GridPlan plan,
                    GLOBAL Vertex *vertices, GLOBAL U32 *bins, GLOBAL U64 *splats) {
    AWAIT_EARLIER_KERNELS();
    LET_NEXT_KERNEL_START();
    OPEN_SEA(sea);
    SHARED Spread all;
    SHARED U32 in_reach;
    SHARED ScreenPoint points[PATCH_CORNERS];
#if SLICES > 1
    SHARED SurfaceLanes parts[GROUP_SIZE];
#endif
    Spread none = {0, 0, 0, 0, 0, 0};
    SpreadLanes spreads;
    FOR_LANES (lane)
        put_spread(&spreads, lane, none);
    if (ITEM == 0) {
        all = none;
        in_reach = 0u;
    }
    GROUP_BARRIER();
    int corner = SLICES > 1 ? ITEM % PATCH_CORNERS : ITEM;
    bool has_corner = corner == ITEM;
    V2Lanes rests[OWN_CORNERS / LANES];
    for (int done = 0; done < OWN_CORNERS; done += LANES) {
        find_rests(mesh, plan, (U32)(corner + done), &rests[done / LANES]);
        shared_or(&in_reach, sides_in_reach(plan, &rests[done / LANES]));
    }
    GROUP_BARRIER();
    if (in_reach != (1u << VIEW_SIDES) - 1u)
        return;
    VertexLanes found[OWN_CORNERS / LANES];
    for (int done = 0; done < OWN_CORNERS; done += LANES) {
        SurfaceLanes surfaces;
#if SLICES > 1
        sliced_surfaces(sea, rests, SLICES, parts, &surfaces);
#else
        sea_surfaces(sea, &rests[done / LANES], &surfaces);
#endif
        if (has_corner)
            find_vertices(sea, camera, canvas, mesh, rests[done / LANES], surfaces, &found[done / LANES],
                          &spreads);
    }
    for (int i = 0; has_corner && i < OWN_CORNERS; i++)
        points[ITEM + i] = get_vertex(&found[i / LANES], i % LANES).point;
    Spread spread = group_spread(&all, &spreads);
    Reach reach = reach_of(canvas, spread);
    int pixels = (reach.right - reach.left) * (reach.top - reach.bottom);
    if (pixels == 0)
        return;
    for (int i = 0; has_corner && i < OWN_CORNERS; i++)
        vertices[GROUP_X * PATCH_CORNERS + ITEM + i] = get_vertex(&found[i / LANES], i % LANES);
    bool small = WIDE_ATOMICS && !spread.clipped && pixels <= plan.small_patch;
    mark_bins(plan, reach, small ? HAS_SPLATS : HAS_PATCHES, bins);
    if (small)
        splat_patch(plan, canvas, mesh, points, splats);
}
