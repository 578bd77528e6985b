// The result file of a run, which is saved as each case ends and may resume an interrupted one. Unless it is
// named, it is results/<vendor>/<device>/<date>-<suite>.json, with "-2" and so on for later runs.
#pragma once

#include "bench/results/results.h"

// The program that runs the cases: where it wants them saved, and how it is told what happens.
typedef struct Caller {
    const char *path; // of one file for all devices, or NULL
    bool prints;      // the one file itself, so that nothing is saved
    void (*remark)(void *user, const char *line);
    void (*warn)(void *user, const char *line);
    void (*progress)(void *user, double share_done);         // of one device's cases, from 0
    void (*defer_interrupt)(void), (*allow_interrupt)(void); // around each save
    void *user;
    const char *label; // of the run, or NULL
} Caller;

// Declare it `g_auto(RunFile) file = {0}`.
typedef struct RunFile {
    const Caller *caller;
    RunRecord *run;
    char *folder; // where a name is claimed at the first save; NULL if the caller has named one
    char *path;
    FILE *lock; // the file as last saved or resumed, which tells other runs that it is in use
} RunFile;

// "results/<vendor>/<device>", in lower-case letters, digits and dashes. The caller frees it.
char *results_folder(const char *vendor, const char *device);

// Takes `run`. An unfinished run with the same plan, which no process is writing, takes its place, less its
// failures.
bool run_file_open(RunFile *file, RunRecord *run, const Caller *caller, const char *vendor,
                   const char *device, trc_error *error);
void run_file_clear(RunFile *file);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(RunFile, run_file_clear)

bool run_file_save(RunFile *file, trc_error *error);
// Saves the run as complete, and says where.
bool run_file_finish(RunFile *file, trc_error *error);
