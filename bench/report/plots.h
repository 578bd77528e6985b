// The report's plots. Each is NULL where its cases are too few to show anything.
#pragma once

#include "bench/report/data.h"
#include "bench/report/plot.h"

// For a group in which only method and grid vary.
Plot *plot_of_methods(const Sheet *sheet, const GPtrArray *group);
Plot *plot_of_error(const Sheet *sheet, const GPtrArray *group);

// For a group in which method, grid and `axis` vary.
Plot *plot_of_time(const Sheet *sheet, const GPtrArray *group, Axis axis);

// One case on each sheet that has it.
Plot *plot_of_devices(const Shelf *shelf, const Sheet *home, const CaseRecord *like);
