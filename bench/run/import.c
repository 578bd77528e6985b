#include "bench/run/run.h"

#include "failure.h"
#include "media/csv/reader.h"

#include <math.h>

enum { DEVICE, WIDTH, HEIGHT, WAVES, GRID, MS, COLUMNS };

static const char *const NAMES[COLUMNS] = {"device", "width", "height", "waves", "grid", "ms"};
static const double LEAST_MS = 1e-6, MOST_MS = 1e7;

typedef struct Importer {
    CsvReader *reader;
    int columns[COLUMNS];
    CaseRecord pattern; // what all cases share
    RunRecord *run;
    GHashTable *frames; // a case's name to an array of its frames' seconds
} Importer;

static bool read_count(const Importer *importer, int which, int most, int *count, trc_error *error) {
    const int column = importer->columns[which];
    double value = 0;
    if (!csv_reader_number(importer->reader, column, 1, most, &value, error))
        return false;
    *count = (int)value;
    return value == floor(value) || csv_reader_fail(importer->reader, column, error,
                                                    "must be a whole number, with no thousands separator");
}

// Spreadsheets put no-break spaces in names, which would make two devices of one. The caller frees it.
static char *plain_name(const char *cell) {
    g_auto(GStrv) words = g_strsplit(cell, "\u00a0", -1);
    return g_strstrip(g_strjoinv(" ", words));
}

static bool read_device(const Importer *importer, CaseRecord *record, trc_error *error) {
    const int column = importer->columns[DEVICE];
    g_autofree char *name = plain_name(csv_reader_text(importer->reader, column));
    if (!g_utf8_validate(name, -1, NULL))
        return csv_reader_fail(importer->reader, column, error, "is not UTF-8; save the file as CSV UTF-8");
    bool plain = *name && strlen(name) < sizeof record->device;
    for (const char *at = name; *at; at = g_utf8_next_char(at))
        plain = plain && !g_unichar_iscntrl(g_utf8_get_char(at));
    SET_TEXT(record->device, name);
    return plain ||
           csv_reader_fail(importer->reader, column, error,
                           "must name the GPU, in one line of 1 to %zu bytes", sizeof record->device - 1);
}

static bool read_row(Importer *importer, trc_error *error) {
    CaseRecord record = importer->pattern;
    double ms = 0;
    if (!read_device(importer, &record, error) ||
        !read_count(importer, WIDTH, TRC_MAX_SIDE, &record.width, error) ||
        !read_count(importer, HEIGHT, TRC_MAX_SIDE, &record.height, error) ||
        !read_count(importer, WAVES, TRC_MAX_WAVES, &record.waves, error) ||
        !read_count(importer, GRID, TRC_MAX_GRID, &record.grid, error) ||
        !csv_reader_number(importer->reader, importer->columns[MS], LEAST_MS, MOST_MS, &ms, error))
        return false;
    case_record_name(&record);
    GArray *frames = g_hash_table_lookup(importer->frames, record.name);
    if (!frames) {
        if (importer->run->cases->len == MOST_CASES)
            return trc_fail(error, TRC_ERROR_INPUT, "the table has over %d different cases; split it",
                            MOST_CASES);
        frames = g_array_new(FALSE, FALSE, sizeof(double));
        g_hash_table_insert(importer->frames, g_strdup(record.name), frames);
        g_array_append_val(importer->run->cases, record);
    }
    const double seconds = ms / 1e3;
    g_array_append_val(frames, seconds);
    return true;
}

static bool read_rows(Importer *importer, const char *path, trc_error *error) {
    for (int i = 0; i < COLUMNS; i++)
        if (!csv_reader_find(importer->reader, NAMES[i], &importer->columns[i], error))
            return false;
    CsvStep step = CSV_STEP_ROW;
    while ((step = csv_reader_next(importer->reader, error)) == CSV_STEP_ROW)
        if (!read_row(importer, error))
            return false;
    return step == CSV_STEP_END &&
           (importer->run->cases->len > 0 ||
            trc_fail(error, TRC_ERROR_INPUT, "%s has no timings; add a row under its header", path));
}

static void summarize(CaseRecord *record, GArray *frames) {
    record->frames = (int)frames->len;
    record->seconds = statistics_of(&g_array_index(frames, double, 0), frames->len);
    record->items_per_second = (double)record->width * record->height / record->seconds.median;
    if (frames->len == 1)
        record->seconds.spread = record->seconds.noise = NAN;
}

static CaseRecord pattern_for(const trc_scene *scene) {
    const trc_device_info device = {.vendor = "imported", .is_gpu = true};
    CaseRecord record = case_describe(&device, &(BenchCase){.scene = scene, .frame = trc_frame_defaults()});
    SET_TEXT(record.method, "raster");
    record.imported = true;
    return record;
}

// In one file for each device, unless the caller wants one for all.
static bool save(const RunRecord *all, const Caller *caller, trc_error *error) {
    const bool together = caller->path || caller->prints;
    g_autoptr(GHashTable) saved = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint first = 0; first < (together ? 1 : all->cases->len); first++) {
        const CaseRecord *lead = results_case(all, first);
        if (!g_hash_table_add(saved, (void *)lead->device))
            continue;
        g_auto(RunFile) file = {0};
        if (!run_file_open(&file, results_new(all->suite), caller, lead->vendor, lead->device, error))
            return false;
        for (guint i = first; i < all->cases->len; i++)
            if (together || g_str_equal(results_case(all, i)->device, lead->device))
                g_array_append_vals(file.run->cases, results_case(all, i), 1);
        if (!run_file_finish(&file, error))
            return false;
    }
    return true;
}

RunRecord *import_timings(const char *path, const trc_scene *scene, const Caller *caller, trc_error *error) {
    g_autoptr(CsvReader) reader =
        csv_reader_open(path, (const char *[]){"device,width,height,waves,grid,ms", NULL}, error);
    if (!reader)
        return NULL;
    g_autoptr(RunRecord) run = results_new("imported");
    g_autoptr(GHashTable) frames =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_array_unref);
    Importer importer = {.reader = reader, .pattern = pattern_for(scene), .run = run, .frames = frames};
    if (!read_rows(&importer, path, error))
        return NULL;
    for (guint i = 0; i < run->cases->len; i++) {
        CaseRecord *record = &g_array_index(run->cases, CaseRecord, i);
        summarize(record, g_hash_table_lookup(frames, record->name));
    }
    SET_TEXT(run->label, caller->label ? caller->label : "");
    run->complete = true;
    return save(run, caller, error) ? g_steal_pointer(&run) : NULL;
}
