// Where a parameter's values lie along its slider, from 0 to 1.
#pragma once

#include "trochoid.h"

// A value beyond the slider's reach lies at its end.
double travel_of(const trc_parameter *parameter, double value);

// Rounded to about three digits, and within the parameter's range.
double travel_value(const trc_parameter *parameter, double travel);
