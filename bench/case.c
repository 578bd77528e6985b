#include "case.h"

#include "failure.h"

#include <glib.h>
#include <math.h>

static const double FILM_SECONDS = 60;
static const double BATCH_SECONDS = 0.05; // queued at once, so that a GPU does not wait for the host

enum { SMALLEST_BATCH = 10, LARGEST_BATCH = 256 }; // frames

typedef struct Trial {
    const BenchCase *bench_case;
    FrameTimer timer;
    size_t batch;
    GArray *seconds; // of each frame so far
    trc_error *error;
    bool failed;
} Trial;

double case_frame_time(size_t index) {
    const double golden_step = (sqrt(5) - 1) / 2;
    return FILM_SECONDS * fmod((double)index * golden_step, 1);
}

size_t case_wave_count(const BenchCase *bench_case) {
    size_t count = 0;
    trc_scene_waves(bench_case->scene, &count);
    return count;
}

char *case_name(const BenchCase *bench_case) {
    const trc_frame *frame = &bench_case->frame;
    return g_strdup_printf("%s/%s/%dx%d/waves:%zu/samples:%d/%s", trc_method_name(frame->method),
                           trc_scene_name(bench_case->scene), frame->width, frame->height,
                           case_wave_count(bench_case), frame->samples, bench_case->device->id);
}

static bool draw_batch(Trial *trial, size_t done, double *total) {
    double times[LARGEST_BATCH];
    for (size_t i = 0; i < trial->batch; i++)
        times[i] = case_frame_time(done + i);
    g_array_set_size(trial->seconds, (guint)(done + trial->batch));
    double *seconds = &g_array_index(trial->seconds, double, done);
    if (!trial->timer.measure(trial->timer.renderer, trial->bench_case->scene, &trial->bench_case->frame,
                              times, trial->batch, seconds, trial->error))
        return false;
    *total = 0;
    for (size_t i = 0; i < trial->batch; i++)
        *total += seconds[i];
    // The timing loop would never end on a clock that stands still.
    if (!isfinite(*total) || *total <= 0)
        return trc_fail(trial->error, TRC_ERROR_DEVICE,
                        "the timer of %s does not run; choose another --device",
                        trial->bench_case->device->id);
    return true;
}

static bool run_batch(void *context, size_t done, double *total) {
    Trial *trial = context;
    trial->failed = !draw_batch(trial, done, total);
    return !trial->failed;
}

// The first frame compiles, the second sizes the batch, and a whole batch then raises a GPU's clocks.
static bool warm_up(Trial *trial) {
    double seconds = 0;
    trial->batch = 1;
    if (!draw_batch(trial, 0, &seconds) || !draw_batch(trial, 1, &seconds))
        return false;
    trial->batch = (size_t)CLAMP(BATCH_SECONDS / seconds, SMALLEST_BATCH, LARGEST_BATCH);
    return seconds > BATCH_SECONDS || draw_batch(trial, 0, &seconds);
}

bool case_measure(const BenchCase *bench_case, FrameTimer timer, double min_seconds, Measurement *measurement,
                  trc_error *error) {
    g_autoptr(GArray) seconds = g_array_new(FALSE, TRUE, sizeof(double));
    Trial trial = {.bench_case = bench_case, .timer = timer, .seconds = seconds, .error = error};
    if (!warm_up(&trial))
        return false;
    const TimingJob job = {run_batch, &trial, trial.batch, min_seconds};
    if (!timing_run(&job, &measurement->timing))
        return !trial.failed && trc_fail(error, TRC_ERROR_INPUT,
                                         "Google Benchmark ran nothing; unset its BENCHMARK_ variables");
    measurement->frames = statistics_of(&g_array_index(seconds, double, 0), seconds->len);
    return true;
}
