// The table that ends a run of bench.
#pragma once

#include "bench/results/results.h"

// Device by device, with warnings and failures under each.
void summary_print(const RunRecord *run, FILE *stream);
