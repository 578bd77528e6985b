// What is said of results, on a page and in a terminal.
#pragma once

#include "bench/report/page.h"
#include "bench/report/verdict.h"

// `verdicts` may be NULL.
void report_write(Page *page, const Shelf *shelf, const GArray *verdicts);

// The table that ends a run of bench: device by device, with warnings and failures under each.
void summary_print(const RunRecord *run, FILE *stream);

// The report's plots. Each is NULL where its cases are too few to show anything.

// For a group in which only method and grid vary.
Plot *plot_of_methods(const Sheet *sheet, const GPtrArray *group);
Plot *plot_of_error(const Sheet *sheet, const GPtrArray *group);

// For a group in which method, grid and `axis` vary.
Plot *plot_of_time(const Sheet *sheet, const GPtrArray *group, Axis axis);

// One case on each sheet that has it.
Plot *plot_of_devices(const Shelf *shelf, const Sheet *home, const CaseRecord *like);
