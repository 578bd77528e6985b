// Whether each case has become faster or slower than in an earlier run on the same model of device.
#pragma once

#include "bench/report/data.h"

typedef enum VerdictKind {
    VERDICT_FASTER,
    VERDICT_SAME,
    VERDICT_TOO_NOISY,
    VERDICT_SLOWER,
    VERDICT_FAILED,  // now, though it passed in the baseline
    VERDICT_NEW,     // the baseline has no time for it
    VERDICT_MISSING, // only the baseline has it
    VERDICT_KINDS
} VerdictKind;

typedef struct Verdict {
    VerdictKind kind;
    const Sheet *sheet;
    const CaseRecord *before, *now; // NULL where there is none
    double change, noise;           // of the median, as shares of the baseline's; NAN without two times
} Verdict;

const char *verdict_name(VerdictKind kind);

// Of Verdict, pointing into both shelves. Fails if they have no case in common.
GArray *verdicts_of(const Shelf *shelf, const Shelf *baseline, trc_error *error);

// Slower, or failed.
int verdicts_regressions(const GArray *verdicts);

Table verdicts_table(const GArray *verdicts);
Words verdicts_summary(const GArray *verdicts); // "3 faster, 20 same, 1 slower"
