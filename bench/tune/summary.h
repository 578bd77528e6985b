// What the search found, as text and as data.
#pragma once

#include "bench/report/table.h"
#include "bench/tune/meter.h"

#include <jansson.h>

Words tune_describe(const TuneFigures *figures); // "raster, 8 waves, grid 384: p99 1.20 ms, FLIP 0.0071"

// The winner whose numbers go into the Metal shader: the hardware rasterizer's, or else another with a grid.
const TuneFigures *winner_for_metal(const Tuning *tuning);

// `takes_table` is false for a shader that keeps its own waves at any count, or whose copy gets the table.
void tuning_print(const Tuning *tuning, const Gauge *gauge, bool takes_table, FILE *stream);

// At the top is the recommendation, or if nothing fits, the nearest row.
json_t *tuning_json(const Tuning *tuning, const Gauge *gauge);
