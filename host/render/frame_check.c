#include "render/frame_check.h"

#include "common/error.h"
#include "raster/raster.h"
#include "sea/folds.h"
#include "shader/scene_shader.h"

trc_frame trc_frame_defaults(void) {
    return (trc_frame){.width = 1920, .height = 1080, .time = 47, .method = TRC_METHOD_MARCH, .samples = 1};
}

bool trc_frame_has_shader(const trc_scene *scene, const trc_frame *frame) {
    return frame->method == TRC_METHOD_RASTER && scene_shader(scene);
}

bool trc_can_draw_shaders(trc_error *error) {
    return raster_takes_shaders(error);
}

static bool within_limits(const trc_frame *frame, trc_error *error) {
    if (MIN(frame->width, frame->height) < 1 || MAX(frame->width, frame->height) > TRC_MAX_SIDE)
        return fail(error, TRC_ERROR_INPUT, "size %dx%d is out of range: each side must be from 1 to %d",
                    frame->width, frame->height, TRC_MAX_SIDE);
    if (frame->samples < 1 || frame->samples > TRC_MAX_SAMPLES)
        return fail(error, TRC_ERROR_INPUT, "%d samples is out of range: give from 1 to %d", frame->samples,
                    TRC_MAX_SAMPLES);
    if (!(fabs(frame->time) <= TRC_MAX_TIME))
        return fail(error, TRC_ERROR_INPUT, "the time is out of range: give one from -%d to %d seconds",
                    TRC_MAX_TIME, TRC_MAX_TIME);
    if ((unsigned)frame->method >= TRC_METHOD_COUNT)
        return fail(error, TRC_ERROR_INPUT, "method %d is not a trc_method", (int)frame->method);
    return true;
}

static bool refuse_submerged_eye(const Settings *settings, const trc_frame *frame, const SeaState *state,
                                 trc_error *error) {
    char time[G_ASCII_DTOSTR_BUF_SIZE], water[G_ASCII_DTOSTR_BUF_SIZE], crest[G_ASCII_DTOSTR_BUF_SIZE];
    bool beside = settings->extent == EXTENT_BASIN && (fabs(settings->eye[0]) > settings->basin[0] / 2 ||
                                                       fabs(settings->eye[2]) > settings->basin[1] / 2);
    return fail(error, TRC_ERROR_INPUT,
                "the camera is %s: at time %s %s at height %s; "
                "raise camera.eye above %s to clear every crest, or use --method path",
                beside ? "too low, even beside the basin" : "under the waves",
                g_ascii_formatd(time, sizeof time, "%.10g", frame->time),
                beside ? "its waves would pass there" : "the water there is",
                g_ascii_formatd(water, sizeof water, "%.3f", settings->eye[1] - state->clearance),
                g_ascii_formatd(crest, sizeof crest, "%.2f", ceil(state->sea.crest * 100.0) / 100));
}

bool frame_check(const trc_scene *scene, const trc_frame *frame, SeaState *state, trc_error *error) {
    if (!within_limits(frame, error))
        return false;
    if (trc_frame_has_shader(scene, frame) &&
        !(raster_takes_shaders(error) && scene_shader_check(scene, error)))
        return false;
    const Settings *settings = scene_settings(scene);
    const double *eye = settings->eye, *aim = settings->aim;
    if (eye[0] == aim[0] && eye[1] == aim[1] && eye[2] == aim[2])
        return fail(error, TRC_ERROR_INPUT,
                    "camera.aim is at camera.eye: move one, so that it has a direction");
    if (frame->method == TRC_METHOD_PATH && settings->look == LOOK_MESH)
        return fail(error, TRC_ERROR_INPUT,
                    "look=mesh draws a grid's lines, and path traces only light; use --method march, or "
                    "another look");
    if (frame->method != TRC_METHOD_GRID && frame->method != TRC_METHOD_RASTER &&
        !sea_check_unfolded(scene, error))
        return false;
    sea_state_for_frame(state, scene, frame);
    return state->clearance > 0 || frame->method == TRC_METHOD_PATH ||
           refuse_submerged_eye(settings, frame, state, error);
}

bool trc_frame_check(const trc_scene *scene, const trc_frame *frame, trc_error *error) {
    SeaState state = {0};
    bool valid = frame_check(scene, frame, &state, error);
    sea_state_clear(&state);
    return valid;
}
