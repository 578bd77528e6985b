// Where the time of one frame goes, from compiling its kernels to encoding the picture.
#include "bench/profile/profile.h"

#include "bench/run/workload.h"
#include "failure.h"

#include <math.h>

static const double REPEAT_SECONDS = 0.2;

enum { LEAST_REPEATS = 3, MOST_REPEATS = 101, RASTER_SHRINK = 16 };

typedef struct Subject {
    Bench *bench;
    BenchCase shot;
    trc_frame_profile *kernels; // as last timed
} Subject;

typedef bool (*Reading)(Subject *subject, double *seconds, trc_error *error);

// The first reading may compile, and is dropped.
static bool median_of(Reading reading, Subject *subject, double *median, trc_error *error) {
    double seconds[MOST_REPEATS];
    size_t count = 0;
    if (!reading(subject, seconds, error))
        return false;
    for (const double end = wall_seconds() + REPEAT_SECONDS;
         count < LEAST_REPEATS || (count < MOST_REPEATS && wall_seconds() < end); count++)
        if (!reading(subject, &seconds[count], error))
            return false;
    *median = statistics_of(seconds, count).median;
    return true;
}

static bool on_device(Subject *subject, double *seconds, trc_error *error) {
    const BenchCase *shot = &subject->shot;
    return trc_measure_frames(subject->bench->renderer, shot->scene, &shot->frame, &shot->frame.time, 1,
                              seconds, error);
}

static bool with_read_back(Subject *subject, double *seconds, trc_error *error) {
    const double started = wall_seconds();
    const bool drawn = case_run(subject->bench, &subject->shot, subject->shot.frame.time, error) != NULL;
    *seconds = wall_seconds() - started;
    return drawn;
}

// Of the picture that was read back last.
static bool encoding(Subject *subject, double *seconds, trc_error *error) {
    trc_output *nowhere = trc_output_open("/dev/null", error);
    const double started = wall_seconds();
    const bool encoded = nowhere && trc_image_write_png(nowhere, subject->shot.scene, &subject->shot.frame,
                                                        NULL, subject->bench->output, error);
    *seconds = wall_seconds() - started;
    trc_output_abort(nowhere);
    return encoded;
}

// Keeps the fastest time of each kernel so far.
static bool by_kernel(Subject *subject, double *seconds, trc_error *error) {
    trc_frame_profile latest;
    if (!trc_profile_kernels(subject->bench->renderer, subject->shot.scene, &subject->shot.frame, &latest,
                             error))
        return false;
    *seconds = 0;
    for (size_t i = 0; i < latest.count; i++) {
        *seconds += latest.kernels[i].seconds;
        if (i < subject->kernels->count)
            latest.kernels[i].seconds = fmin(latest.kernels[i].seconds, subject->kernels->kernels[i].seconds);
    }
    *subject->kernels = latest;
    return true;
}

// The rasterizer's search is its work on the triangles, which is all that is left in a tiny frame.
static bool time_search(Subject *subject, double *seconds, trc_error *error) {
    const trc_frame whole = subject->shot.frame;
    *seconds = NAN;
    if (method_has(whole.method, METHOD_TRACES_PATHS))
        return true;
    if (method_has(whole.method, METHOD_HAS_OWN_API)) {
        subject->shot.frame.width = MAX(whole.width / RASTER_SHRINK, 1);
        subject->shot.frame.height = MAX(whole.height / RASTER_SHRINK, 1);
    }
    trc_profile_set_shading(subject->bench->renderer, false);
    const bool timed = median_of(on_device, subject, seconds, error);
    trc_profile_set_shading(subject->bench->renderer, true);
    subject->shot.frame = whole;
    return timed;
}

static bool time_device(Subject *subject, Stages *stages, trc_error *error) {
    trc_renderer *renderer = subject->bench->renderer;
    double in_kernels = 0, search = 0;
    stages->peak = NAN;
    if (!case_timer_scale(renderer, &subject->shot, &stages->timer_ratio, error))
        return false;
    if (stages->timer_ratio == 0)
        return trc_fail(error, TRC_ERROR_DEVICE,
                        "the device's timer stands still; `trochoid bench` can use the wall clock");
    if (!median_of(on_device, subject, &stages->frame, error) || !time_search(subject, &search, error) ||
        !median_of(by_kernel, subject, &in_kernels, error) ||
        (subject->kernels->count > 0 && !trc_measure_peak(renderer, &stages->peak, error)))
        return false;
    stages->frame /= stages->timer_ratio;
    search /= stages->timer_ratio;
    stages->peak *= stages->timer_ratio;
    // Noise can put the part above the whole.
    stages->seconds[STAGE_SEARCH] = search > stages->frame ? stages->frame : search;
    stages->seconds[STAGE_SHADING] = stages->frame - stages->seconds[STAGE_SEARCH];
    stages->seconds[STAGE_DRAW] = isnan(search) ? stages->frame : NAN;
    for (size_t i = 0; i < stages->kernels.count; i++)
        stages->kernels.kernels[i].seconds /= stages->timer_ratio;
    return true;
}

bool stages_measure(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, Stages *stages,
                    trc_error *error) {
    g_auto(Bench) bench = {.renderer = renderer, .monitor = trc_monitor_open(trc_renderer_device(renderer))};
    Subject subject = {&bench, {.scene = scene, .frame = *frame}, &stages->kernels};
    double first = 0, whole = 0;
    stages->kernels.count = 0;
    if (!with_read_back(&subject, &first, error) || !median_of(with_read_back, &subject, &whole, error) ||
        !median_of(encoding, &subject, &stages->seconds[STAGE_ENCODE], error) ||
        !time_device(&subject, stages, error))
        return false;
    stages->seconds[STAGE_COMPILE] = fmax(first - whole, 0);
    stages->seconds[STAGE_READ_BACK] = fmax(whole - stages->frame, 0);
    stages->disturbed = trc_monitor_troubles(bench.monitor) != 0;
    return true;
}
