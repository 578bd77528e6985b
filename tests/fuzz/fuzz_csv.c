// A table, read as `probe` and as `bench --import` read theirs.
#include "fuzz.h"

#include "bench/run/run.h"
#include "media/csv/reader.h"

#include <math.h>

static bool read_points(trc_error *error) {
    static const char *const NAMES[] = {"x", "z", "rest_x", "rest_z", "time"};
    g_autoptr(CsvReader) reader =
        csv_reader_open(FUZZ_FILE, (const char *[]){"x,z,time", "rest_x,rest_z,time", NULL}, error);
    if (!reader)
        return false;
    int columns[G_N_ELEMENTS(NAMES)];
    for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++)
        if (!csv_reader_find(reader, NAMES[i], &columns[i], error))
            return false;
    CsvStep step = CSV_STEP_ROW;
    while ((step = csv_reader_next(reader, error)) == CSV_STEP_ROW)
        for (size_t i = 0; i < G_N_ELEMENTS(NAMES); i++) {
            double value = 0;
            if (columns[i] != CSV_NO_COLUMN &&
                !csv_reader_number(reader, columns[i], -TRC_MAX_TIME, TRC_MAX_TIME, &value, error))
                return false;
            g_assert_true(fabs(value) <= TRC_MAX_TIME);
        }
    return step == CSV_STEP_END;
}

static void do_nothing(void) {}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static trc_scene *scene;
    if (!scene)
        scene = trc_scene_open("ocean", NULL);
    fuzz_write(data, size);
    trc_error error = {0};
    if (!read_points(&error))
        fuzz_check_refusal(&error);
    const Caller unsaved = {.prints = true, .defer_interrupt = do_nothing, .allow_interrupt = do_nothing};
    g_autoptr(RunRecord) run = import_timings(FUZZ_FILE, scene, &unsaved, &error);
    if (!run)
        fuzz_check_refusal(&error);
    for (guint i = 0; run && i < run->cases->len; i++)
        g_assert_true(results_case(run, i)->seconds.median > 0);
    return 0;
}
