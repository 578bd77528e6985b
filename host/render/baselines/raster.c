#include "render/baselines/raster.h"

#include "raster/raster.h"
#include "render/baselines/user_shader.h"
#include "render/mesh.h"
#include "render/view.h"

// Queues the prepared frame.
static bool queue(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, uint8_t *rgba,
                  double *seconds, trc_error *error) {
    const Settings *settings = scene_settings(scene);
    RasterFrame job = {.width = frame->width,
                       .height = frame->height,
                       .samples = frame->samples,
                       .pitch = view_canvas(settings, frame, 0).pitch,
                       .look = settings->look,
                       .waves = renderer->state.count,
                       .sea = &renderer->state.sea,
                       .table = renderer->state.waves + SEA_WAVES,
                       .light = &renderer->light,
                       .camera = renderer->camera,
                       .mesh = mesh_of(settings, &renderer->state, frame),
                       .shader = user_shader_at(renderer->shader, frame->time),
                       .rgba = rgba,
                       .seconds = seconds,
                       .progress = renderer->onlooker.tell,
                       .user = renderer->onlooker.user};
    if (job.shader)
        job.mesh.columns = job.mesh.rows = settings->grid;
    return raster_queue(renderer->raster, &job, error);
}

// Waits even after a failure, since queued passes hold the caller's pointers.
static bool finish(const trc_renderer *renderer, bool queued, trc_error *error) {
    return (!renderer->raster || raster_finish(renderer->raster, queued ? error : NULL)) && queued;
}

bool raster_render(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, uint8_t *rgba,
                   trc_error *error) {
    return user_shader_prepare(&renderer->shader, scene, error) &&
           finish(renderer, queue(renderer, scene, frame, rgba, NULL, error), error);
}

bool raster_measure(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                    const double *times, size_t count, double *seconds, trc_error *error) {
    trc_frame moment = *frame;
    bool queued = user_shader_prepare(&renderer->shader, scene, error);
    for (size_t i = 0; i < count && queued; i++) {
        moment.time = times[i];
        queued = renderer_prepare(renderer, scene, &moment, error) &&
                 queue(renderer, scene, &moment, NULL, &seconds[i], error);
    }
    return finish(renderer, queued, error);
}
