// The named sets of cases.
#pragma once

#include "bench/run/workload.h"

// Axes whose product is timed. Each is a comma list, or NULL for the scene's or the frame's default.
typedef struct Axes {
    const char *methods, *sizes, *waves, *grids, *samples;
} Axes;

typedef struct SuiteRow {
    const char *scene; // a built-in name, or with `yaml` the name of a variant
    const char *yaml;  // the variant, as a scene file
    Axes axes;
    const Workload *workload; // NULL to draw frames
    const char *part;         // of a score
} SuiteRow;

// The cases of a score. Any change to them needs a new name.
typedef struct ScoreSet {
    const char *name;
    const SuiteRow *rows;
    size_t row_count;
} ScoreSet;

typedef struct Suite {
    const char *name;
    Effort effort;
    const SuiteRow *rows;
    size_t row_count;
    const ScoreSet *score;         // NULL, or more cases
    const struct Suite *by_opencl; // NULL, or what a GPU with a better API also runs through OpenCL
} Suite;

const Suite *suite_at(size_t index); // NULL past the last
const Suite *suite_find(const char *name, trc_error *error);
