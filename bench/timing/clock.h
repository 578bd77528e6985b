// Reading a case's times from the device's timer, or from the wall clock where that timer is wrong.
#pragma once

#include "bench/run/workload.h"

enum { LARGEST_BATCH = 64 }; // frames

// Compares the case's timer with the wall clock, once for each method, and records which clock is used.
bool clock_check(Bench *bench, const BenchCase *bench_case, CaseRecord *record, trc_error *error);

// Times `count` frames, from the case's `first`, by the clock that clock_check chose.
bool clock_read(Bench *bench, const BenchCase *bench_case, size_t first, size_t count, double *seconds,
                trc_error *error);

// Bytes on the device; NAN if the case's method does not tell.
bool case_memory(Bench *bench, const BenchCase *bench_case, double *bytes, trc_error *error);
