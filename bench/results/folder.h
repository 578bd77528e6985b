// Where runs are kept: results/<vendor>/<device>/<date>-<suite>.json.
#pragma once

#include "bench/results/results.h"

// "results/<vendor>/<device>", in lower-case letters, digits and dashes. The caller frees it.
char *results_folder(const char *vendor, const char *device);
bool results_make_folder(const char *folder, trc_error *error);

// Writes the run in `folder` as "<date>-<suite>.json", or "<date>-<suite>-2.json" and so on, under a name
// that no other run has. The caller frees the path.
char *results_write_new(const RunRecord *run, const char *folder, trc_error *error);

// The path of a run in `folder` that has the plan of `run` and did not end, or NULL. The caller frees it.
char *results_find_unfinished(const RunRecord *run, const char *folder);
