// What is said of results, on a page and in a terminal.
#pragma once

#include "bench/report/page.h"
#include "bench/report/verdict.h"

// `verdicts` may be NULL.
void report_write(Page *page, const Shelf *shelf, const GArray *verdicts);

// The table that ends a run of bench: device by device, with warnings and failures under each.
void summary_print(const RunRecord *run, FILE *stream);
