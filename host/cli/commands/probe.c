// trochoid probe
#include "cli/console.h"
#include "cli/destination.h"
#include "cli/probe/points.h"
#include "cli/vouch.h"
#include "media/csv/writer.h"

#include <math.h>
#include <unistd.h>

static const char *const COLUMNS[] = {"rest_x", "rest_z", "time",    "x",  "y",  "z", "nx",
                                      "ny",     "nz",     "squeeze", "vx", "vy", "vz"};
enum { COLUMN_COUNT = G_N_ELEMENTS(COLUMNS) };

typedef struct Printer {
    FILE *stream;
    bool as_json;
    GString *text; // not yet written
    size_t rows;
} Printer;

// The array is streamed, one element a line.
static void print_json_row(const Printer *printer, const double cells[COLUMN_COUNT]) {
    g_autoptr(json_t) row = json_object();
    for (size_t i = 0; i < COLUMN_COUNT; i++)
        json_object_set_new(row, COLUMNS[i], json_real(cells[i]));
    fputs(printer->rows ? ",\n" : "\n", printer->stream);
    json_dumpf(row, printer->stream, JSON_REAL_PRECISION(15));
}

static void print_batch(Printer *printer, const Points *points, const trc_surface_point *results) {
    for (size_t i = 0; i < points->count; i++, printer->rows++) {
        const trc_surface_point *at = &results[i];
        const double cells[COLUMN_COUNT] = {
            at->rest_x,      at->rest_z,      points->batch[i].time, at->x,         at->y,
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

// `frame` is NULL for the sea itself.
static bool probe_all(const Arguments *arguments, const trc_scene *scene, const trc_frame *frame,
                      Points *points, const Destination *out, trc_error *error) {
    bool shows_progress = !isatty(fileno(out->stream)) && !isnan(csv_reader_share_read(points->reader));
    g_auto(Progress) progress = shows_progress ? progress_start(arguments, "Probing") : (Progress){0};
    // The first batch comes before the device, so that most bad input is refused at once.
    if (!points_read(points, error))
        return false;
    g_autoptr(trc_renderer) renderer =
        renderer_open_vouched(arguments, option_text(arguments, "device"), "probe", error);
    if (!renderer)
        return false;
    g_autofree trc_surface_point *results = g_new(trc_surface_point, BATCH_POINTS);
    g_autoptr(GString) text = g_string_new(NULL);
    Printer printer = {.stream = out->stream, .as_json = option_given(arguments, "json"), .text = text};
    if (printer.as_json)
        fputc('[', out->stream);
    else
        csv_add_header(text, COLUMNS, COLUMN_COUNT);
    for (;;) {
        if (!(frame
                  ? trc_probe_as_drawn(renderer, scene, frame, points->space, points->batch, points->count,
                                       results, error)
                  : trc_probe(renderer, scene, points->space, points->batch, points->count, results, error)))
            return false;
        print_batch(&printer, points, results);
        if (points->ended)
            break;
        progress_update(&progress, csv_reader_share_read(points->reader));
        if (!destination_check(out, error) || !points_read(points, error))
            return false;
    }
    if (printer.as_json)
        fputs("\n]\n", out->stream);
    return true;
}

static bool run(const Arguments *arguments, trc_error *error) {
    bool as_drawn = option_given(arguments, "as-drawn");
    if (!as_drawn && (option_given(arguments, "size") || option_given(arguments, "samples") ||
                      option_given(arguments, "method")))
        return trc_fail(error, TRC_ERROR_INPUT,
                        "the sea itself has no --size, --samples or --method; add --as-drawn");
    g_autoptr(trc_scene) scene = arguments_scene(arguments, operand(arguments, 0), error);
    trc_frame frame;
    g_auto(Destination) out = {0};
    g_auto(Points) points = {0};
    if (!scene || !recorded_frame(operand(arguments, 0), &frame, error))
        return false;
    take_shader_time(scene, &frame);
    return arguments_frame(arguments, &frame, error) && destination_open_result(&out, arguments, error) &&
           points_open(&points, operand(arguments, 1), arguments, error) &&
           probe_all(arguments, scene, as_drawn ? &frame : NULL, &points, &out, error) &&
           destination_commit(&out, error);
}

const Command probe_command = {
    .name = "probe",
    .operands = "SCENE [CSV]",
    .summary = "Give the surface's height, normal and velocity at points",
    .details = "Reads CSV, or standard input, with columns x,z,time (the water that is there now) or\n"
               "rest_x,rest_z,time (the water that would be there in a calm), in metres and seconds.\n"
               "Writes rest_x,rest_z,time,x,y,z,nx,ny,nz,squeeze,vx,vy,vz.",
    .shared = OPTION_OUTPUT | OPTION_JSON | OPTIONS_SCENE | (OPTIONS_FRAME & ~OPTION_TIME) | OPTION_DEVICE,
    .own = (const Option[]){{.name = "from",
                             .value = "world|rest",
                             .help = "Which points to read, if the table has both (default rest)"},
                            {.name = "as-drawn",
                             .help = "Give the water that render draws, faded and filtered for --size"},
                            {0}},
    .run = run,
};
