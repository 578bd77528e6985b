#include "measure.h"

#include "render/renderer.h"

static bool reserve_timers(trc_renderer *renderer, size_t count, trc_error *error) {
    while (renderer->timers->len < count) {
        Timer *timer = timer_new(renderer->device, error);
        if (!timer)
            return false;
        g_ptr_array_add(renderer->timers, timer);
    }
    return true;
}

static bool queue_frame(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                        trc_error *error) {
    if (!renderer_prepare(renderer, scene, frame, error))
        return false;
    for (int row = frame->height; row > 0;) {
        Strip strip = renderer_strip(renderer, scene, frame, row);
        if (!renderer_queue(renderer, &strip, error))
            return false;
        row = strip.low_row;
    }
    return true;
}

bool trc_measure_frames(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                        const double *times, size_t count, double *seconds, trc_error *error) {
    if (!reserve_timers(renderer, count, error))
        return false;
    trc_frame moment = *frame;
    for (size_t i = 0; i < count; i++) {
        Timer *timer = renderer->timers->pdata[i];
        moment.time = times[i];
        if (!timer_start(timer, error))
            return false;
        bool queued = queue_frame(renderer, scene, &moment, error);
        if (!timer_stop(timer, queued ? error : NULL) || !queued)
            return false;
    }
    for (size_t i = 0; i < count; i++)
        if (!timer_seconds(renderer->timers->pdata[i], &seconds[i], error))
            return false;
    return true;
}
