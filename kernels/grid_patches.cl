// `grid`, first stage: a group moves and projects one patch's corners, and marks it in the tiles that it
// touches. variant: WAVES=1 variant: MORE_WAVES=1
#include "grid/finish.h"
#include "grid/plan.h"
#include "sea/mesh.h"
#include "sea/surface_lanes.h"

#define SUBPIXELS 4096.0f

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

FN U32 max_u(U32 a, U32 b) {
    return a > b ? a : b;
}

FN Spread spread_of(Canvas canvas, Projected corner) {
    int rows = canvas.high_row - canvas.low_row;
    int column = pixel_from(corner.point.x, canvas.width);
    int row = pixel_from(corner.point.y - (float)canvas.low_row, rows);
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

// Returns whether the patch can cover any pixel.
FN bool bin_patch(GridPlan plan, Canvas canvas, Spread spread, GLOBAL U32 *bins) {
    int rows = canvas.high_row - canvas.low_row;
    int left = canvas.width - (int)spread.columns_on, right = (int)spread.end_column;
    int bottom = rows - (int)spread.rows_on, top = (int)spread.end_row;
    if (spread.clipped) {
        left = bottom = 0;
        right = canvas.width;
        top = rows;
    }
    if (spread.within != EVERY_SIDE || left >= right || bottom >= top)
        return false;
    // The group's items spread over a square of tiles.
    int side = GROUP_SIZE == 1 ? 1 : PATCH_SIDE;
    NO_UNROLL for (int y = (bottom >> plan.height_shift) + ITEM / side; y << plan.height_shift < top;
                   y += side) {
        NO_UNROLL for (int x = (left >> plan.width_shift) + ITEM % side; x << plan.width_shift < right;
                       x += side) {
            GLOBAL U32 *bin = bin_of(plan, bins, x, y);
            atomic_or(&bin[0], 1u);
            atomic_or(&bin[1 + GROUP_X / 32], 1u << GROUP_X % 32);
        }
    }
    return true;
}

// A group is one work-item, or one for each corner.
KERNEL grid_patches(Sea sea, Camera camera, Canvas canvas, Mesh mesh, GridPlan plan, WaveTable table,
                    GLOBAL Vertex *vertices, GLOBAL U32 *bins) {
    SHARED Spread all;
    Spread none = {0, 0, 0, 0, 0, 0};
    SpreadLanes spreads;
    FOR_LANES (lane)
        put_spread(&spreads, lane, none);
    if (ITEM == 0)
        all = none;
    GROUP_BARRIER();
    int patch = plan.first_patch + GROUP_X;
    int column = patch % plan.patches_across * PATCH_SQUARES,
        row = patch / plan.patches_across * PATCH_SQUARES;
    VertexLanes found[PATCH_CORNERS / GROUP_LANES];
    for (int done = 0; done < PATCH_CORNERS / GROUP_SIZE; done += LANES) {
        V2Lanes rests;
        SurfaceLanes surfaces;
        // Squares past the mesh's edge collapse onto it.
        FOR_LANES (lane) {
            int corner = ITEM + done + lane;
            put_v2(&rests, lane,
                   mesh_rest(mesh, min_i(column + corner % PATCH_SIDE, mesh.columns),
                             min_i(row + corner / PATCH_SIDE, mesh.rows)));
        }
        surfaces_at(sea, table, &rests, &surfaces);
        FOR_LANES (lane) {
            Corner corner = corner_of(sea, table, get_v2(&rests, lane), get_surface(&surfaces, lane));
            Projected projected = project(canvas, mesh.near_plane, view_point(camera, corner.position));
            put_spread(&spreads, lane, joined(get_spread(&spreads, lane), spread_of(canvas, projected)));
            Vertex vertex = {projected.point,
                             {pack_shift(corner.normal, get_surface(&surfaces, lane).shift), corner.froth}};
            put_vertex(&found[done / LANES], lane, vertex);
        }
    }
    if (!bin_patch(plan, canvas, group_spread(&all, &spreads), bins))
        return;
    for (int i = 0; i < PATCH_CORNERS / GROUP_SIZE; i++)
        vertices[GROUP_X * PATCH_CORNERS + ITEM + i] = get_vertex(&found[i / LANES], i % LANES);
}
