// Timings from the user's own program.
#pragma once

#include "bench/results/run_file.h"

// Reads a CSV table of device, width, height, waves, grid and ms, taken of `scene` by a rasterizer. Rows with
// the same first five are frames of one case. `path` is as for csv_reader_open. Saves them as bench_run does.
RunRecord *import_timings(const char *path, const trc_scene *scene, const Caller *caller, trc_error *error);
