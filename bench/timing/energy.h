// What a case's frames cost in energy.
#pragma once

#include "bench/run/workload.h"

// s for which the sensor is read. Drivers update theirs as seldom as ten times a second.
#define ENERGY_SECONDS 1.0

// Draws a timed case without pause, and sets its `watts` and `joules` if the bench has a wattmeter.
bool case_energy(Bench *bench, const BenchCase *bench_case, CaseRecord *record, trc_error *error);
