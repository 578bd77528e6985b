#include "raster/cull.h"

// Covers rounding, and the error of a device's sine, as a share of a patch's distance.
static const float SLACK = 0.005f;

// The patch's water lies within `margin` of these rest points' hull, on the level.
typedef struct Footprint {
    V2 corners[4];
    float margin; // m
} Footprint;

static Footprint footprint_of(const Tile *tile, const SeaBounds *sea, int number) {
    Footprint footprint;
    float radius = 0;
    for (int i = 0; i < 4; i++) {
        footprint.corners[i] =
            patch_rest(*tile, number, tile->patch_side * (i % 2 + (i / 2 << PATCH_ROW_SHIFT)));
        radius = MAX(radius, length2(footprint.corners[i]));
    }
    // Part of a ring bulges past its chord.
    float turn = MIN((float)tile->patch_side * tile->mesh.column_share, 1.0f);
    float bulge = tile->mesh.shape == MESH_IS_RINGS ? 1 - cosf((float)G_PI * turn) : 0;
    footprint.margin = sea->reach + radius * (bulge + SLACK);
    return footprint;
}

// Whether the water may reach the side of a plane through the eye that `inward` points to.
static bool may_reach(const Footprint *footprint, float crest, float eye_height, V3 inward) {
    V2 level = level_part(inward);
    float furthest = -INFINITY;
    for (int i = 0; i < 4; i++)
        furthest = MAX(furthest, dot2(footprint->corners[i], level));
    return furthest + footprint->margin * length2(level) + crest * fabsf(inward.y) >= eye_height * inward.y;
}

bool patch_may_show(const Tile *tile, const SeaBounds *sea, int number) {
    Footprint footprint = footprint_of(tile, sea, number);
    Camera camera = tile->camera;
    V3 sides[] = {along(camera.right, camera.forward, tile->half_width - tile->centre_x),
                  along(scale(camera.right, -1), camera.forward, tile->half_width + tile->centre_x),
                  along(camera.up, camera.forward, tile->half_height - tile->centre_y),
                  along(scale(camera.up, -1), camera.forward, tile->half_height + tile->centre_y)};
    for (size_t i = 0; i < G_N_ELEMENTS(sides); i++)
        if (!may_reach(&footprint, sea->crest, camera.height, sides[i]))
            return false;
    return true;
}
