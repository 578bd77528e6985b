// Saving a run that a test has made or altered.
#pragma once

#include "bench/results/results.h"

static inline bool results_write(const RunRecord *run, const char *path, trc_error *error) {
    trc_output *output = trc_output_open(path, error);
    if (!output)
        return false;
    results_print(run, trc_output_stream(output));
    return trc_output_commit(output, error);
}
