// Drawing a frame, by any method.
#include "bench/run/workload.h"

static bool draw(trc_renderer *renderer, const BenchCase *bench_case, double time, void *output,
                 trc_error *error) {
    trc_frame frame = bench_case->frame;
    frame.time = time;
    return trc_render(renderer, bench_case->scene, &frame, output, error);
}

static bool time_frames(trc_renderer *renderer, const BenchCase *bench_case, const double *times,
                        size_t count, double *seconds, trc_error *error) {
    return trc_measure_frames(renderer, bench_case->scene, &bench_case->frame, times, count, seconds, error);
}

const Workload frame_workload = {
    .name = "frame", .draws = true, .item_size = 4, .run = draw, .time = time_frames};
