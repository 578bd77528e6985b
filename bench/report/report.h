// What is said of results, on a page and in a terminal.
#pragma once

#include "bench/report/pace.h"
#include "bench/report/page.h"
#include "bench/report/verdict.h"

// `verdicts` may be NULL.
void report_write(Page *page, const Field *field, const GArray *verdicts);

// Its parts: the opening sentences, and a device's runs, case by case.
void findings_write(Page *page, const Field *field);
void details_write(Page *page, const Contender *contender);

Words words_for_fit(const Sheet *sheet, double fps); // "128 waves at 1920×1080, or 8 waves at 3840×2160"

// An array with an object for each case, or for each verdict. Every object has the same keys.
json_t *report_json(const Shelf *shelf, const Field *field, const GArray *verdicts);
// That array as a table. The caller frees it.
char *report_csv(const json_t *cases);

// The table that ends a run of bench: device by device, with warnings and failures under each. Then the
// scores.
void summary_print(const RunRecord *run, FILE *stream);

// The report's plots. Each is NULL where its cases are too few to show anything.

// For a group in which only method and grid vary.
Plot *plot_of_methods(const Sheet *sheet, const GPtrArray *group);
Plot *plot_of_error(const Sheet *sheet, const GPtrArray *group);

// For a group in which method, grid and `axis` vary.
Plot *plot_of_time(const Sheet *sheet, const GPtrArray *group, Axis axis);

Plot *plot_of_scores(const Field *field, const GArray *ranking);
// Each device's speed over the reference's, on the frames that they share.
Plot *plot_of_paces(const Field *field);
// A line for each of the first few devices: march's time against waves.
Plot *plot_of_devices(const Field *field);
