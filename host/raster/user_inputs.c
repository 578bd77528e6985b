#include "raster/user_inputs.h"

static const double FRAME_RATE = 60; // that a user's shader is told of

Uniforms uniforms_of(const RasterPass *pass) {
    return (Uniforms){.resolution = {(float)pass->frame_width, (float)pass->frame_height},
                      .time = (float)pass->shader->time,
                      .time_delta = (float)(1 / FRAME_RATE),
                      .frame = (uint32_t)llround(pass->shader->time * FRAME_RATE)};
}

struct trc_placement placement_of(const RasterPass *pass) {
    float width = (float)pass->width, height = (float)pass->height;
    return (struct trc_placement){
        .squares = pass->tile.mesh.rows,
        .patch_side = pass->tile.patch_side,
        .patches_across = pass->tile.patches_across,
        .row_shift = PATCH_ROW_SHIFT,
        .scale_x = (float)pass->frame_width / width,
        .scale_y = (float)pass->frame_height / height,
        .shift_x = (float)(pass->frame_width - 2 * pass->left - pass->width) / width,
        .shift_y = (float)(2 * pass->top + pass->height - pass->frame_height) / height,
        .left = (float)pass->left,
        .top = (float)pass->top};
}
