// The points of a CSV table, a batch at a time.
#pragma once

#include "cli/command.h"
#include "media/csv/reader.h"

enum { BATCH_POINTS = 1 << 15 };

// Start it as zeros.
typedef struct Points {
    CsvReader *reader;
    trc_probe_space space;
    int x, z, time;         // columns
    trc_probe_point *batch; // the `count` that were read last
    size_t count;
    bool ended; // no more follow them
} Points;

// Follows --from. `path` is as for csv_reader_open.
bool points_open(Points *points, const char *path, const Arguments *arguments, trc_error *error);

// Stops short when a pipe runs dry, so that a program which sends a point and waits gets its answer.
bool points_read(Points *points, trc_error *error);

void points_clear(Points *points);
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Points, points_clear)
