// The result file of a run, which is saved as each case ends and may resume an interrupted one.
#pragma once

#include "cli/bench_plan.h"
#include "cli/destination.h"

typedef struct RunFile {
    RunRecord *run;
    char *folder;       // where a name is claimed at the first save; NULL with -o
    char *path;         // NULL until then, and for a stream
    Destination stream; // for an -o that can be written only once, such as a pipe
} RunFile;

// Takes `run`. It goes to -o, or else to a new file in the device's folder. If an unfinished run there has
// the same plan, that run takes its place, less its failures.
bool run_file_open(RunFile *file, RunRecord *run, const Arguments *arguments, const char *vendor,
                   const char *device, trc_error *error);
void run_file_clear(RunFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunFile, run_file_clear)

bool run_file_save(RunFile *file, trc_error *error);
// Saves the run as complete, and says where.
bool run_file_finish(RunFile *file, const Arguments *arguments, trc_error *error);

// A run of these plans on this machine, with no cases yet.
RunRecord *run_of_plans(const Plan *plans, size_t count, trc_error *error);
