// What a report says, and in what order.
#pragma once

#include "bench/report/page.h"
#include "bench/report/verdict.h"

// `verdicts` may be NULL.
void report_write(Page *page, const Shelf *shelf, const GArray *verdicts);
