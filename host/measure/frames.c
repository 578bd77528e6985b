#include "measure.h"

#include "measure/stopwatch.h"
#include "render/baselines/raster.h"

#include <string.h>

typedef struct Frames {
    trc_renderer *renderer;
    const trc_scene *scene;
    trc_frame frame;
    const double *times;
    size_t count;
} Frames;

bool queue_frame(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, trc_error *error) {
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

static bool queue_frames(Stopwatch *watch, void *context, trc_error *error) {
    Frames *frames = context;
    for (size_t i = 0; i < frames->count; i++) {
        frames->frame.time = frames->times[i];
        if (!stopwatch_start(watch, error) ||
            !stopwatch_stop(watch, queue_frame(frames->renderer, frames->scene, &frames->frame, error),
                            error))
            return false;
    }
    return true;
}

bool trc_measure_frames(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                        const double *times, size_t count, double *seconds, trc_error *error) {
    if (frame->method == TRC_METHOD_RASTER)
        return raster_measure(renderer, scene, frame, times, count, seconds, error);
    Frames frames = {renderer, scene, *frame, times, count};
    g_autoptr(GArray) readings = g_array_new(FALSE, FALSE, sizeof(double));
    if (!stopwatch_run(renderer, count, queue_frames, &frames, readings, error))
        return false;
    memcpy(seconds, readings->data, count * sizeof *seconds);
    return true;
}
