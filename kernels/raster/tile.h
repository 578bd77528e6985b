// How a hardware rasterizer sees the mesh: in patches, through a tile of the frame. Shared with the host.
#ifndef RASTER_TILE_H
#define RASTER_TILE_H

#include "sea/mesh.h"

// One small index buffer draws any grid, a patch an instance. An index is a corner's column within its
// patch, plus its row times 2^PATCH_ROW_SHIFT.
#define PATCH_ROW_SHIFT 6

STRUCT(Tile) {
    Camera camera;
    Mesh mesh;
    int patch_side;                // squares
    int patches_across;            // they are numbered along each row of them, nearest row first
    float centre_x, centre_y;      // the screen point in the middle of the tile
    float half_width, half_height; // in the same units
};

// Homogeneous. Divided by w, x and y run from -1 to 1, rightward and upward across the tile, and depth
// from 1 at the near plane to 0 at the far one, which suits a float.
STRUCT(ClipPoint) {
    float x, y, depth, w;
};

// Where a patch overhangs the mesh its corners coincide, so that its triangles there cover nothing.
FN V2 patch_rest(Tile tile, int number, int index) {
    int up = number / tile.patches_across, across = number - up * tile.patches_across;
    int column = across * tile.patch_side + (index & ((1 << PATCH_ROW_SHIFT) - 1));
    int row = up * tile.patch_side + (index >> PATCH_ROW_SHIFT);
    return mesh_rest(tile.mesh, min_i(column, tile.mesh.columns), min_i(row, tile.mesh.rows));
}

FN ClipPoint clip_point(Tile tile, V3 position) {
    V3 view = view_point(tile.camera, position);
    float near_plane = tile.mesh.near_plane, far_plane = tile.mesh.far_plane;
    ClipPoint point;
    point.x = (view.x - tile.centre_x * view.z) * fast_rcp(tile.half_width);
    point.y = (view.y - tile.centre_y * view.z) * fast_rcp(tile.half_height);
    point.depth = (far_plane - view.z) * near_plane * fast_rcp(far_plane - near_plane);
    point.w = view.z;
    return point;
}

// Through the point of the tile at (x, y), each from -1 to 1. Not a unit vector.
FN V3 tile_ray(Tile tile, float x, float y) {
    V3 level = along(tile.camera.forward, tile.camera.right, tile.centre_x + x * tile.half_width);
    return along(level, tile.camera.up, tile.centre_y + y * tile.half_height);
}

#endif
