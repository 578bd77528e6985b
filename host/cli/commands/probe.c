// trochoid probe
#include "cli/console.h"
#include "cli/destination.h"
#include "media/csv/reader.h"
#include "media/csv/writer.h"

#include <unistd.h>

static const char *const COLUMNS[] = {"rest_x", "rest_z", "time",    "x",  "y",  "z", "nx",
                                      "ny",     "nz",     "squeeze", "vx", "vy", "vz"};
enum { COLUMN_COUNT = G_N_ELEMENTS(COLUMNS), BATCH_POINTS = 1 << 15 };

static const char WORLD_HEADER[] = "x,z,time";
static const char REST_HEADER[] = "rest_x,rest_z,time";

typedef struct Input {
    CsvReader *reader;
    trc_probe_space space;
    int x, z, time; // columns
    bool ended;
} Input;

typedef struct Batch {
    size_t count;
    trc_probe_point points[BATCH_POINTS];
    trc_surface_point results[BATCH_POINTS];
} Batch;

typedef struct Printer {
    FILE *stream;
    bool as_json;
    GString *text; // not yet written
    size_t rows;
} Printer;

static CsvReader *open_points(const Arguments *arguments, trc_error *error) {
    const char *path = operand(arguments, 1);
    const char *from = option_text(arguments, "from");
    const char *headers[] = {WORLD_HEADER, REST_HEADER, NULL};
    if (from && !g_str_equal(from, "world") && !g_str_equal(from, "rest")) {
        trc_fail(error, TRC_ERROR_INPUT, "--from must be world or rest, not '%s'", from);
        return NULL;
    }
    if (!path && isatty(STDIN_FILENO)) {
        trc_fail(error, TRC_ERROR_INPUT, "no points; name a CSV file with columns %s, or pipe one in",
                 WORLD_HEADER);
        return NULL;
    }
    if (from) {
        headers[0] = g_str_equal(from, "rest") ? REST_HEADER : WORLD_HEADER;
        headers[1] = NULL;
    }
    return csv_reader_open(path, headers, error);
}

// A table with both kinds of point, such as probe's own output, is read by its rest points.
static bool choose_columns(const Arguments *arguments, Input *input, trc_error *error) {
    int x, z, rest_x, rest_z;
    const CsvReader *reader = input->reader;
    if (!csv_reader_find(reader, "x", &x, error) || !csv_reader_find(reader, "z", &z, error) ||
        !csv_reader_find(reader, "rest_x", &rest_x, error) ||
        !csv_reader_find(reader, "rest_z", &rest_z, error) ||
        !csv_reader_find(reader, "time", &input->time, error))
        return false;
    const char *from = option_text(arguments, "from");
    bool by_rest = from ? g_str_equal(from, "rest") : rest_x != CSV_NO_COLUMN && rest_z != CSV_NO_COLUMN;
    if (!from && by_rest && x != CSV_NO_COLUMN && z != CSV_NO_COLUMN)
        remark(arguments, "Reading rest_x,rest_z; --from world reads x,z instead.");
    input->space = by_rest ? TRC_PROBE_REST : TRC_PROBE_WORLD;
    input->x = by_rest ? rest_x : x;
    input->z = by_rest ? rest_z : z;
    return true;
}

static bool read_point(const Input *input, trc_probe_point *point, trc_error *error) {
    const double reach = TRC_MAX_COORDINATE;
    return csv_reader_number(input->reader, input->x, -reach, reach, &point->x, error) &&
           csv_reader_number(input->reader, input->z, -reach, reach, &point->z, error) &&
           csv_reader_number(input->reader, input->time, -TRC_MAX_TIME, TRC_MAX_TIME, &point->time, error);
}

// Stops short when a pipe runs dry, so that a program which sends a point and waits gets its answer.
static bool read_batch(Input *input, Batch *batch, trc_error *error) {
    batch->count = 0;
    do {
        CsvStep step = csv_reader_next(input->reader, error);
        input->ended = step == CSV_STEP_END;
        if (step != CSV_STEP_ROW)
            return input->ended;
        if (!read_point(input, &batch->points[batch->count++], error))
            return false;
    } while (batch->count < BATCH_POINTS && !csv_reader_would_wait(input->reader));
    return true;
}

// The array is streamed, one element a line.
static void print_json_row(const Printer *printer, const double cells[COLUMN_COUNT]) {
    g_autoptr(json_t) row = json_object();
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        json_object_set_new(row, COLUMNS[i], json_real(cells[i]));
    fputs(printer->rows ? ",\n" : "\n", printer->stream);
    json_dumpf(row, printer->stream, JSON_REAL_PRECISION(15));
}

static void print_batch(Printer *printer, const Batch *batch) {
    for (size_t i = 0; i < batch->count; i++, printer->rows++) {
        const trc_surface_point *at = &batch->results[i];
        const double cells[COLUMN_COUNT] = {
            at->rest_x,      at->rest_z,      batch->points[i].time, at->x,         at->y,
            at->z,           at->normal[0],   at->normal[1],         at->normal[2], at->squeeze,
            at->velocity[0], at->velocity[1], at->velocity[2]};
        if (printer->as_json) {
            print_json_row(printer, cells);
        } else {
            csv_add_fixed(printer->text, cells, COLUMN_COUNT);
            csv_end_row(printer->text);
        }
    }
    fwrite(printer->text->str, 1, printer->text->len, printer->stream);
    g_string_truncate(printer->text, 0);
}

static bool probe_all(const Arguments *arguments, const trc_scene *scene, Input *input,
                      const Destination *out, trc_error *error) {
    trc_frame frame;
    if (!recorded_frame(operand(arguments, 0), &frame, error) || !arguments_frame(arguments, &frame, error))
        return false;
    // The first batch comes before the device, so that most bad input is refused at once.
    g_autofree Batch *batch = g_new(Batch, 1);
    if (!read_batch(input, batch, error))
        return false;
    g_autoptr(trc_renderer) renderer = trc_renderer_open(option_text(arguments, "device"), error);
    if (!renderer)
        return false;
    g_autoptr(GString) text = g_string_new(NULL);
    Printer printer = {.stream = out->stream, .as_json = option_given(arguments, "json"), .text = text};
    if (printer.as_json)
        fputc('[', out->stream);
    else
        csv_add_header(text, COLUMNS, COLUMN_COUNT);
    g_auto(Progress) progress = progress_start(arguments, "Probing");
    progress.enabled &= !isatty(fileno(out->stream));
    for (;;) {
        if (batch->count && !(option_given(arguments, "as-drawn")
                                  ? trc_probe_as_drawn(renderer, scene, &frame, input->space, batch->points,
                                                       batch->count, batch->results, error)
                                  : trc_probe(renderer, scene, input->space, batch->points, batch->count,
                                              batch->results, error)))
            return false;
        print_batch(&printer, batch);
        if (input->ended)
            break;
        progress_update(&progress, csv_reader_share_read(input->reader));
        if (!destination_check(out, error) || !read_batch(input, batch, error))
            return false;
    }
    if (printer.as_json)
        fputs("\n]\n", out->stream);
    return true;
}

static bool run(const Arguments *arguments, trc_error *error) {
    g_autoptr(trc_scene) scene = arguments_scene(arguments, operand(arguments, 0), error);
    g_auto(Destination) out = {0};
    if (!scene || !destination_open_result(&out, arguments, error))
        return false;
    g_autoptr(CsvReader) reader = open_points(arguments, error);
    Input input = {.reader = reader};
    return reader && choose_columns(arguments, &input, error) &&
           probe_all(arguments, scene, &input, &out, error) && destination_commit(&out, error);
}

const Command probe_command = {
    .name = "probe",
    .operands = "SCENE [CSV]",
    .summary = "Give the surface's height, normal and velocity at points",
    .details = "Reads CSV, or standard input, with columns x,z,time (the water that is there now) or\n"
               "rest_x,rest_z,time (the water that would be there in a calm), in metres and seconds.\n"
               "Writes rest_x,rest_z,time,x,y,z,nx,ny,nz,squeeze,vx,vy,vz.",
    .min_operands = 1,
    .max_operands = 2,
    .shared = OPTION_OUTPUT | OPTION_JSON | OPTIONS_SCENE | (OPTIONS_FRAME & ~OPTION_TIME) | OPTION_DEVICE,
    .own = (const Option[]){{.name = "from",
                             .value = "world|rest",
                             .help = "Which points to read, if the table has both (default rest)"},
                            {.name = "as-drawn",
                             .help = "Give the water that render draws, faded and filtered for --size"},
                            {0}},
    .run = run,
};
