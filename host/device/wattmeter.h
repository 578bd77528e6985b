// What the wattmeter reads, and makes of it.
#pragma once

#include "measure.h"

// A sensor gives one of the two.
typedef struct PowerReading {
    double seconds;
    double joules; // since some earlier time, or NAN
    double watts;  // or NAN
} PowerReading;

// Leaves `seconds` at 0.
PowerReading monitor_power(const trc_monitor *monitor);

double readings_watts(const PowerReading *readings, size_t count);
