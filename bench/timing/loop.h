// Google Benchmark's timing loop, for C.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct TimingJob {
    // Does `batch` iterations and gives the time that they took by its own clock.
    bool (*run_batch)(void *context, double *seconds);
    void *context;
    size_t batch;
    double min_seconds; // by the job's clock
} TimingJob;

typedef struct Timing {
    size_t iterations;
    double seconds, host_seconds; // means: by the job's clock, and of this thread's processor time
} Timing;

// False if a batch failed, or if nothing ran. One thread at a time.
bool timing_run(const TimingJob *job, Timing *timing);

#ifdef __cplusplus
}
#endif
