#include "bench/timing/statistics.h"

#include <math.h>
#include <stdlib.h>

static const double NORMAL_95 = 1.96; // standard deviations that hold 95 % of a normal distribution

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double percentile(const double *sorted, size_t count, size_t percent) {
    return sorted[(count * percent + 99) / 100 - 1];
}

// How many values lie under the true median is binomial, with a deviation of sqrt(count) / 2.
static double median_interval(const double *sorted, size_t count) {
    const size_t outside = (size_t)fmax(0, ((double)count - NORMAL_95 * sqrt((double)count)) / 2 - 0.5);
    return sorted[count - 1 - outside] - sorted[outside];
}

Statistics statistics_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    const double median = percentile(values, count, 50);
    return (Statistics){.fastest = values[0],
                        .median = median,
                        .p95 = percentile(values, count, 95),
                        .p99 = percentile(values, count, 99),
                        .slowest = values[count - 1],
                        .mean = sum / (double)count,
                        .spread = (percentile(values, count, 75) - percentile(values, count, 25)) / median,
                        .noise = median_interval(values, count) / 2 / median};
}
