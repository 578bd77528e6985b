// A whole run of benchmarks.
#pragma once

#include "bench/run/plan.h"

// Checks and times the cases, saving each as it ends, and gives those of every device. One that fails is
// recorded; this fails only on bad input, a lost device or a file that cannot be saved.
RunRecord *bench_run(const Request *request, const Caller *caller, trc_error *error);
