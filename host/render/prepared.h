// All that a frame's pixels have in common, worked out once from its scene and time.
#pragma once

#include "render/mesh.h"

// Keep one from frame to frame, as its SeaState asks. Start it as zeros.
typedef struct PreparedFrame {
    const trc_scene *scene; // borrowed
    const Settings *settings;
    trc_frame frame;
    Camera camera;
    Canvas canvas; // all rows, through the pixels' centres
    SeaState sea;
    Mesh mesh;
    Light light;
} PreparedFrame;

// Refuses what trc_frame_check does.
bool frame_prepare(PreparedFrame *prepared, const trc_scene *scene, const trc_frame *frame, trc_error *error);
// For a frame that is not to be drawn, and need only pass frame_check_limits.
void frame_prepare_unchecked(PreparedFrame *prepared, const trc_scene *scene, const trc_frame *frame);
void prepared_frame_clear(PreparedFrame *prepared);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(PreparedFrame, prepared_frame_clear)

bool frame_check_limits(const trc_frame *frame, trc_error *error);
SeaView frame_sea_view(const Settings *settings, const trc_frame *frame);
