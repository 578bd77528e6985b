// Result files, in Google Benchmark's JSON form. They name no host, user or path.
#pragma once

#include "case.h"

#include <jansson.h>

enum { RESULTS_FORMAT_VERSION = 1 };

// A run that starts now and has no cases yet. The caller releases it.
json_t *results_new(const char *suite);
void results_add(json_t *results, const BenchCase *bench_case, const Measurement *measurement);
size_t results_count(const json_t *results);

// "results/<vendor>/<device>", in lower-case letters, digits and dashes. The caller frees it.
char *results_folder(const trc_device_info *device);
bool results_make_folder(const char *folder, trc_error *error);

// Makes an empty "<date>-<suite>.json" in `folder`, or "<date>-<suite>-2.json" and so on, that no other run
// has or can take. The caller frees the path.
char *results_claim_path(const json_t *results, const char *folder, trc_error *error);

// A write error shows when the stream is next checked.
void results_print(const json_t *results, FILE *stream);
