#include "render/mesh.h"

// The Metal shader's near plane, and the nearest that ours comes, in metres.
static const double USUAL_NEAR = 0.1, LEAST_NEAR = 1e-4;
// Sloping water is nearer to the eye than the water under it, but not by more than this.
static const double NEAREST_SHARE = 0.25;
// Fewer columns would enclose no water.
enum { LEAST_RING_COLUMNS = 3 };

// Water past the sight looks like the background, unless it stands above the horizon.
static double visible_radius(const Settings *settings, const SeaBounds *sea) {
    return (settings->eye[1] < sea->crest ? MAX(sea->sight, sea->calm) : sea->sight) + sea->reach;
}

// Rings are evenly spaced within the eye's height of it, and geometrically further out. Returns their radius.
static double lay_rings(Mesh *mesh, const Settings *settings, const SeaBounds *sea) {
    mesh->shape = MESH_IS_RINGS;
    mesh->columns = MAX(mesh->columns, LEAST_RING_COLUMNS);
    double radius = visible_radius(settings, sea) / cos(G_PI / mesh->columns);
    double inner = MIN(MAX(settings->eye[1], 1), radius);
    mesh->ring_scale = (float)inner;
    mesh->ring_growth = (float)log2(radius / inner + 1);
    return radius;
}

// The plane's corners must stay clear of the water.
static double near_plane(const Settings *settings, const SeaState *state, const trc_frame *frame) {
    double to_corner = hypot(1, hypot(1, (double)frame->width / frame->height) / settings->zoom);
    return CLAMP(NEAREST_SHARE * state->clearance / to_corner, LEAST_NEAR, USUAL_NEAR);
}

Mesh mesh_of(const Settings *settings, const SeaState *state, const trc_frame *frame) {
    const SeaBounds *sea = &state->constants.bounds;
    Mesh mesh = {.shape = MESH_IS_SHEET, .columns = settings->grid, .rows = settings->grid};
    double radius = settings->extent == EXTENT_OPEN ? lay_rings(&mesh, settings, sea)
                                                    : length2(sea->centre) + length2(sea->half_side);
    if (settings->extent == EXTENT_BASIN) {
        mesh.shape = MESH_IS_RECTANGLE;
        mesh.centre = sea->centre;
        mesh.half_side = sea->half_side;
    }
    mesh.column_share = 1.0f / (float)mesh.columns;
    mesh.row_share = 1.0f / (float)mesh.rows;
    mesh.near_plane = (float)near_plane(settings, state, frame);
    mesh.far_plane = (float)(2 * hypot(radius + sea->reach, fabs(settings->eye[1]) + sea->crest));
    return mesh;
}
