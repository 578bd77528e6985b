#include "statistics.h"

#include <stdlib.h>

static int ascending(const void *left, const void *right) {
    const double a = *(const double *)left;
    const double b = *(const double *)right;
    return (a > b) - (a < b);
}

static double percentile(const double *sorted, size_t count, size_t percent) {
    return sorted[(count * percent + 99) / 100 - 1];
}

Statistics statistics_of(double *values, size_t count) {
    qsort(values, count, sizeof *values, ascending);
    return (Statistics){.fastest = values[0],
                        .median = percentile(values, count, 50),
                        .p95 = percentile(values, count, 95),
                        .p99 = percentile(values, count, 99),
                        .slowest = values[count - 1]};
}
