// What commands say: results on standard output, remarks and progress on standard error.
// Print with stdio, not g_print, which turns accents into question marks under LANG=C.
#pragma once

#include "cli/command.h"

#include <jansson.h>
#include <stdio.h>

G_DEFINE_AUTOPTR_CLEANUP_FUNC(json_t, json_decref)

// One line on standard error, unless --quiet.
void remark(const Arguments *arguments, const char *format, ...) G_GNUC_PRINTF(2, 3);

// Prints `error` and returns the exit status for it.
int report_error(const trc_error *error);

// Writes and releases `value`. A write error shows when the stream is next checked.
void print_json(FILE *stream, json_t *value);

// A JSON string from bytes that need not be UTF-8, such as a path.
json_t *json_text(const char *text);

json_t *json_device(const trc_device_info *device);

// Flushes, and fails if any write to the stream has. `name` is what the message calls it.
bool check_written(FILE *stream, const char *name, trc_error *error);

// A line that shows the share done and the time left. It appears only on a terminal, without --quiet, and
// once the job has taken half a second, even if no share has been told by then.
typedef struct Progress {
    const char *label;
    bool enabled;
    gint64 started; // µs
    double share_done;
} Progress;

Progress progress_start(const Arguments *arguments, const char *label);
// These take a Progress, and fit the library's callbacks. The second is false once Ctrl-C has been noted.
void progress_update(void *progress, double share_done);
bool progress_continue(void *progress, double share_done);
// Erases the line until the next update. Call it before printing a result.
void progress_end(Progress *progress);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Progress, progress_end)
