// One point of a benchmark's axes, and how it is timed.
#pragma once

#include "measure.h"
#include "statistics.h"
#include "timing.h"

typedef struct BenchCase {
    const trc_device_info *device;
    const trc_scene *scene;
    trc_frame frame; // its time is not used
} BenchCase;

typedef struct Measurement {
    Timing timing;
    Statistics frames; // s of device time
} Measurement;

// What draws and times frames: the shape of trc_measure_frames, so that a test can stand in for a device.
typedef struct FrameTimer {
    bool (*measure)(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                    const double *times, size_t count, double *seconds, trc_error *error);
    trc_renderer *renderer;
} FrameTimer;

// The time, in seconds, of a case's nth frame. No two are equal, and any run of them covers the film's minute
// evenly.
double case_frame_time(size_t index);

size_t case_wave_count(const BenchCase *bench_case);

// Such as "march/ocean/1920x1080/waves:8/samples:1/cuda:0". The caller frees it.
char *case_name(const BenchCase *bench_case);

// Warms up, then draws frames for at least `min_seconds` of device time.
bool case_measure(const BenchCase *bench_case, FrameTimer timer, double min_seconds, Measurement *measurement,
                  trc_error *error);
