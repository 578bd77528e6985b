// One number for a device: the geometric mean of its frames a second over a fixed set of checked cases.
#pragma once

#include "bench/results/results.h"

#include <jansson.h>

enum { MOST_SCORE_PARTS = 8 };

typedef struct ScorePart {
    const char *name;
    double value; // the same mean, over its own cases
} ScorePart;

// It points into its run.
typedef struct Score {
    const CaseRecord *first; // of its cases, which names the device and the set
    int passed;              // of its cases
    double value;            // NAN unless they all have
    double watts, joules;    // geometric means, the second of a frame; NAN unless every case has them
    size_t part_count;
    ScorePart parts[MOST_SCORE_PARTS];
} Score;

// Of Score: one for each device that has a case of a set.
GArray *scores_of(const RunRecord *run);

// NAN if it has no such part.
double score_part(const Score *score, const char *name);

// An object with `score`, `score_set`, `score_parts`, `score_watts` and `score_joules`, null where unknown.
json_t *score_json(const Score *score);
