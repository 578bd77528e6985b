// From bench's arguments to the cases that it times.
#pragma once

#include "bench/run/suites.h"
#include "cli/command.h"

typedef struct Plan {
    trc_device_info device;
    const Suite *suite; // NULL where the options give the axes
    Effort effort;
    GArray *cases;      // of BenchCase, with each family's together
    GPtrArray *scenes;  // theirs
    bool is_second_api; // of the device of the plan before it, whose file it shares
} Plan;

// One Plan for each device and API, which the array owns.
GArray *bench_plans(const Arguments *arguments, trc_error *error);

// Refuses the first of `names`, which end with NULL, that is given beside the option `other`.
bool refuse_beside(const Arguments *arguments, const char *other, const char *const *names, trc_error *error);
