// Running one device's plan.
#pragma once

#include "cli/bench_file.h"

// Checks and times the cases that the file's run lacks, saving each as it ends. A case that fails is
// recorded; this fails only if the file cannot be saved, or the machine not described.
bool bench_device(const Plan *plan, RunFile *file, const Arguments *arguments, trc_error *error);
