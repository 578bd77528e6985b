// What a run of frame times comes to.
#pragma once

#include <stddef.h>

typedef struct Statistics {
    double fastest, median, p95, p99, slowest;
} Statistics;

// Sorts `values`, of which there is at least one. Each percentile is one of them, by the nearest-rank rule.
Statistics statistics_of(double *values, size_t count);
