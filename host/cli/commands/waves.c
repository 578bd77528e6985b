// trochoid waves
#include "cli/console.h"
#include "cli/destination.h"
#include "media/csv/writer.h"
#include "metal_table.h"

#include <math.h>

static const char *const COLUMNS[] = {"heading_x", "heading_z", "wavelength", "wavenumber", "amplitude",
                                      "pinch",     "frequency", "phase",      "fade_start", "fade_end"};
enum { COLUMN_COUNT = G_N_ELEMENTS(COLUMNS) };

typedef struct Cells {
    double values[COLUMN_COUNT];
} Cells;

static Cells cells_of(const trc_wave *wave) {
    return (Cells){{wave->heading_x, wave->heading_z, 2 * G_PI / wave->wavenumber, wave->wavenumber,
                    wave->amplitude, wave->pinch, wave->frequency, wave->phase, wave->fade_start,
                    wave->fade_end}};
}

static void print_as_csv(FILE *stream, const trc_wave *waves, size_t count) {
    g_autoptr(GString) table = g_string_new(NULL);
    csv_add_header(table, COLUMNS, COLUMN_COUNT);
    for (size_t i = 0; i < count; i++) {
        Cells cells = cells_of(&waves[i]);
        for (size_t column = 0; column < COLUMN_COUNT; column++) {
            if (isfinite(cells.values[column]))
                csv_add_number(table, cells.values[column]);
            else
                csv_add_text(table, "");
        }
        csv_end_row(table);
    }
    fputs(table->str, stream);
}

static void print_as_json(FILE *stream, const trc_wave *waves, size_t count) {
    json_t *rows = json_array();
    for (size_t i = 0; i < count; i++) {
        Cells cells = cells_of(&waves[i]);
        json_t *row = json_object();
        for (size_t column = 0; column < COLUMN_COUNT; column++) {
            double value = cells.values[column];
            json_object_set_new(row, COLUMNS[column], isfinite(value) ? json_real(value) : json_null());
        }
        json_array_append_new(rows, row);
    }
    print_json(stream, rows);
}

static bool print_as_metal(FILE *stream, const trc_scene *scene, trc_error *error) {
    g_autofree char *source = metal_table_source(scene, error);
    if (source)
        fputs(source, stream);
    return source != NULL;
}

static bool run(const Arguments *arguments, trc_error *error) {
    bool metal = option_given(arguments, "metal");
    bool json = option_given(arguments, "json");
    if (metal && json)
        return trc_fail(error, TRC_ERROR_INPUT, "--metal and --json are different formats; give one of them");
    g_autoptr(trc_scene) scene = arguments_scene(arguments, operand(arguments, 0), error);
    g_auto(Destination) out = {0};
    if (!scene || !destination_open_result(&out, arguments, error))
        return false;
    if (metal)
        return print_as_metal(out.stream, scene, error) && destination_commit(&out, error);
    size_t count = 0;
    const trc_wave *waves = trc_scene_waves(scene, &count);
    (json ? print_as_json : print_as_csv)(out.stream, waves, count);
    return destination_commit(&out, error);
}

const Command waves_command = {
    .name = "waves",
    .operands = "SCENE",
    .summary = "Print a scene's wave table as CSV, or as Metal source",
    .details = "Units are metres, seconds and radians. A wave that never fades has empty fade cells.",
    .shared = OPTION_OUTPUT | OPTION_JSON | OPTIONS_SCENE,
    .own = (const Option[]){{.name = "metal", .help = "Print source to paste into the Metal shader"}, {0}},
    .run = run,
};
