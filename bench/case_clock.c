#include "case_clock.h"

#include "failure.h"

#include <math.h>

// A sound timer reads a little under the wall clock, which also counts the host's part.
static const double LEAST_RATIO = 0.6, MOST_RATIO = 1.1;
static const double LONG_FRAME = 2e-3, CHECK_SECONDS = 20e-3;

enum { LARGEST_CHECK_SIDE = 8192, LEAST_TRIES = 2, MOST_TRIES = 8 };

typedef struct Once {
    Bench *bench;
    const BenchCase *bench_case;
    double time;
} Once;

static bool run_once(void *context, trc_error *error) {
    const Once *once = context;
    return case_run(once->bench, once->bench_case, once->time, error) != NULL;
}

bool case_memory(Bench *bench, const BenchCase *bench_case, double *bytes, trc_error *error) {
    size_t size = 0;
    const bool ran = trc_measure_memory(
        bench->renderer, (trc_job){run_once, &(Once){bench, bench_case, case_check_time(0)}}, &size, error);
    *bytes = size > 0 ? (double)size : NAN;
    return ran;
}

// Fills `seconds` from the device's timer, and gives the wall clock's time for them all.
static bool read_both(Bench *bench, const BenchCase *bench_case, size_t first, size_t count, double *seconds,
                      double *wall, trc_error *error) {
    double times[LARGEST_BATCH] = {0};
    for (size_t i = 0; i < count; i++)
        times[i] = case_frame_time(first + i);
    const Workload *workload = workload_of(bench_case);
    const double started = wall_seconds();
    const bool timed =
        workload->time
            ? workload->time(bench->renderer, bench_case, times, count, seconds, error)
            : trc_measure_job(bench->renderer, (trc_job){run_once, &(Once){bench, bench_case, times[0]}},
                              count, seconds, error);
    *wall = fmax(wall_seconds() - started, 1e-6);
    return timed;
}

// Enlarges the frame until the host's part of its wall time is small.
static bool lengthen(Bench *bench, BenchCase *sample, double *wall, trc_error *error) {
    for (trc_frame *frame = &sample->frame;; frame->width *= 2, frame->height *= 2) {
        double seconds = 0;
        double again = 0;
        if (!read_both(bench, sample, 0, 1, &seconds, wall, error) ||
            !read_both(bench, sample, 0, 1, &seconds, &again, error))
            return false;
        *wall = fmin(*wall, again);
        if (*wall >= LONG_FRAME || 2 * MAX(frame->width, frame->height) > LARGEST_CHECK_SIDE)
            return true;
    }
}

// Other programs only add to the wall time, so the largest ratio is the truest.
static bool measure_ratio(Bench *bench, const BenchCase *bench_case, double *ratio, trc_error *error) {
    BenchCase sample = {
        .scene = bench_case->scene,
        .frame = {.width = 240, .height = 135, .method = bench_case->frame.method, .samples = 1},
        .workload = workload_of(bench_case)->draws ? bench_case->workload : NULL};
    double wall = 0;
    if (!lengthen(bench, &sample, &wall, error))
        return false;
    const size_t count = (size_t)CLAMP(CHECK_SECONDS / wall, 1, LARGEST_BATCH);
    *ratio = 0;
    for (int tries = 0; tries < (*ratio < LEAST_RATIO ? MOST_TRIES : LEAST_TRIES); tries++) {
        double seconds[LARGEST_BATCH];
        if (!read_both(bench, &sample, 0, count, seconds, &wall, error))
            return false;
        *ratio = fmax(*ratio, statistics_of(seconds, count).mean * (double)count / wall);
    }
    return true;
}

static bool timer_is_sound(const MethodFacts *facts) {
    return facts->timer_ratio >= LEAST_RATIO && facts->timer_ratio <= MOST_RATIO;
}

bool clock_check(Bench *bench, const BenchCase *bench_case, CaseRecord *record, trc_error *error) {
    MethodFacts *facts = &bench->methods[bench_case->frame.method];
    if (!facts->timer_checked && !measure_ratio(bench, bench_case, &facts->timer_ratio, error))
        return false;
    facts->timer_checked = true;
    record->timer_ratio = facts->timer_ratio;
    SET_TEXT(record->timer, timer_is_sound(facts) ? "device" : "wall");
    return true;
}

bool clock_read(Bench *bench, const BenchCase *bench_case, size_t first, size_t count, double *seconds,
                trc_error *error) {
    double wall = 0;
    if (!read_both(bench, bench_case, first, count, seconds, &wall, error))
        return false;
    const bool trusted = timer_is_sound(&bench->methods[bench_case->frame.method]);
    double total = 0;
    bool runs = true;
    for (size_t i = 0; i < count; i++) {
        seconds[i] = trusted ? seconds[i] : wall / (double)count;
        total += seconds[i];
        runs = runs && seconds[i] > 0;
    }
    return (runs && total <= 2 * wall) ||
           trc_fail(
               error, TRC_ERROR_DEVICE,
               "the device's timer stopped or jumped during the run; update the driver, or choose another "
               "--device");
}
