// What a run of frame times comes to.
#pragma once

#include <stddef.h>

typedef struct Statistics {
    double fastest, median, p95, p99, slowest, mean;
    double spread; // the interquartile range, as a share of the median
    double noise;  // half the width of the median's 95 % confidence interval, as a share of it
} Statistics;

// Sorts `values`, of which there is at least one. Each percentile is one of them, by the nearest-rank rule.
// Under six values, no interval reaches 95 %, and the noise is half their range.
Statistics statistics_of(double *values, size_t count);
