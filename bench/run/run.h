// A whole run of benchmarks: timed here, or by the user's own program.
#pragma once

#include "bench/run/plan.h"

// Checks and times the cases, saving each as it ends, and gives those of every device. One that fails is
// recorded; this fails only on bad input, a lost device or a file that cannot be saved.
RunRecord *bench_run(const Request *request, const Caller *caller, trc_error *error);

// Reads a CSV table of device, width, height, waves, grid and ms, taken of `scene` by a rasterizer. Rows with
// the same first five are frames of one case. `path` is as for csv_reader_open. Saves them as bench_run does.
RunRecord *import_timings(const char *path, const trc_scene *scene, const Caller *caller, trc_error *error);
