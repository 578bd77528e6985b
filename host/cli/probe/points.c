#include "cli/probe/points.h"

#include "cli/console.h"

#include <unistd.h>

static const char WORLD_HEADER[] = "x,z,time", REST_HEADER[] = "rest_x,rest_z,time";

// A table with both kinds of point, such as probe's own output, is read by its rest points.
static bool choose_columns(const Arguments *arguments, Points *points, trc_error *error) {
    int x, z, rest_x, rest_z;
    const CsvReader *reader = points->reader;
    if (!csv_reader_find(reader, "x", &x, error) || !csv_reader_find(reader, "z", &z, error) ||
        !csv_reader_find(reader, "rest_x", &rest_x, error) ||
        !csv_reader_find(reader, "rest_z", &rest_z, error) ||
        !csv_reader_find(reader, "time", &points->time, error))
        return false;
    const char *from = option_text(arguments, "from");
    bool by_rest = from ? g_str_equal(from, "rest") : rest_x != CSV_NO_COLUMN && rest_z != CSV_NO_COLUMN;
    if (!from && by_rest && x != CSV_NO_COLUMN && z != CSV_NO_COLUMN)
        remark(arguments, "Reading rest_x,rest_z; --from world reads x,z instead.");
    points->space = by_rest ? TRC_PROBE_REST : TRC_PROBE_WORLD;
    points->x = by_rest ? rest_x : x;
    points->z = by_rest ? rest_z : z;
    return true;
}

static bool read_point(const Points *points, trc_probe_point *point, trc_error *error) {
    const double reach = TRC_MAX_COORDINATE;
    return csv_reader_number(points->reader, points->x, -reach, reach, &point->x, error) &&
           csv_reader_number(points->reader, points->z, -reach, reach, &point->z, error) &&
           csv_reader_number(points->reader, points->time, -TRC_MAX_TIME, TRC_MAX_TIME, &point->time, error);
}

bool points_open(Points *points, const char *path, const Arguments *arguments, trc_error *error) {
    const char *from = option_text(arguments, "from");
    const char *headers[] = {g_strcmp0(from, "rest") == 0 ? REST_HEADER : WORLD_HEADER,
                             from ? NULL : REST_HEADER, NULL};
    if (from && !g_str_equal(from, "world") && !g_str_equal(from, "rest"))
        return trc_fail(error, TRC_ERROR_INPUT, "--from must be world or rest, not '%s'", from);
    if (!path && isatty(STDIN_FILENO))
        return trc_fail(error, TRC_ERROR_INPUT, "no points; name a CSV file with columns %s, or pipe one in",
                        WORLD_HEADER);
    points->batch = g_new(trc_probe_point, BATCH_POINTS);
    points->reader = csv_reader_open(path, headers, error);
    return points->reader && choose_columns(arguments, points, error);
}

bool points_read(Points *points, trc_error *error) {
    points->count = 0;
    do {
        CsvStep step = csv_reader_next(points->reader, error);
        points->ended = step == CSV_STEP_END;
        if (step != CSV_STEP_ROW)
            return points->ended;
        if (!read_point(points, &points->batch[points->count++], error))
            return false;
    } while (points->count < BATCH_POINTS && !csv_reader_would_wait(points->reader));
    return true;
}

void points_clear(Points *points) {
    g_clear_pointer(&points->reader, csv_reader_close);
    g_free(points->batch);
}
