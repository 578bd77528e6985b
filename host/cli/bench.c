// trochoid bench
#include "console.h"
#include "destination.h"
#include "interrupt.h"
#include "results.h"

#include <glib/gstdio.h>

static const char SUITE[] = "custom"; // what a run is called whose axes come from the options

// The axes, whose product is timed.
typedef struct Plan {
    GArray *devices;   // of trc_device_info
    GPtrArray *scenes; // one for each wave count
    GArray *frames;    // of trc_frame, one for each method and size
    double min_seconds;
} Plan;

// Where the results go.
typedef struct Record {
    json_t *all;
    GHashTable *by_folder; // a device's folder to its results; empty with -o
    Destination named;     // by -o
    bool prints_table;
} Record;

static void plan_clear(Plan *plan) {
    g_array_unref(plan->devices);
    g_ptr_array_unref(plan->scenes);
    g_array_unref(plan->frames);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Plan, plan_clear)

static void record_clear(Record *record) {
    json_decref(record->all);
    g_hash_table_unref(record->by_folder);
    destination_discard(&record->named);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Record, record_clear)

static void free_scene(gpointer scene) {
    trc_scene_free(scene);
}

static void free_results(gpointer results) {
    json_decref(results);
}

static bool plan_scenes(Plan *plan, const Arguments *arguments, trc_error *error) {
    const char *source = operand(arguments, 0);
    g_autoptr(trc_scene) scene = arguments_scene(arguments, source ? source : "ocean", error);
    g_auto(GStrv) counts = scene ? option_list(arguments, "waves", NULL, error) : NULL;
    if (!counts)
        return false;
    for (char **count = counts; *count; count++) {
        if (!trc_scene_set(scene, "waves", *count, error))
            return false;
        g_ptr_array_add(plan->scenes, trc_scene_copy(scene));
    }
    if (plan->scenes->len == 0)
        g_ptr_array_add(plan->scenes, g_steal_pointer(&scene));
    return true;
}

static bool plan_frames(Plan *plan, const Arguments *arguments, trc_error *error) {
    trc_frame frame = trc_frame_defaults();
    g_autofree char *usual_size = g_strdup_printf("%dx%d", frame.width, frame.height);
    g_auto(GStrv) sizes = option_list(arguments, "size", usual_size, error);
    g_auto(GStrv) methods =
        sizes ? option_list(arguments, "method", trc_method_name(frame.method), error) : NULL;
    if (!methods || !arguments_frame(arguments, &frame, error))
        return false;
    for (char **size = sizes; *size; size++)
        for (char **method = methods; *method; method++) {
            if (!parse_size(*size, &frame.width, &frame.height, error) ||
                !trc_method_parse(*method, &frame.method, error))
                return false;
            for (guint i = 0; i < plan->scenes->len; i++)
                if (!trc_frame_check(plan->scenes->pdata[i], &frame, error))
                    return false;
            g_array_append_val(plan->frames, frame);
        }
    return true;
}

static void add_device(Plan *plan, const trc_device_info *device) {
    for (guint i = 0; i < plan->devices->len; i++)
        if (g_str_equal(g_array_index(plan->devices, trc_device_info, i).id, device->id))
            return;
    g_array_append_vals(plan->devices, device, 1);
}

static bool plan_devices(Plan *plan, const Arguments *arguments, trc_error *error) {
    g_auto(GStrv) selectors = option_list(arguments, "device", "all", error);
    if (!selectors)
        return false;
    for (char **selector = selectors; *selector; selector++) {
        g_autoptr(trc_device_list) found = trc_devices_find(*selector, error);
        if (!found)
            return false;
        for (size_t i = 0; i < found->count; i++)
            add_device(plan, &found->devices[i]);
    }
    return true;
}

static bool record_open(Record *record, const Plan *plan, const char *path, trc_error *error) {
    if (path && g_file_test(path, G_FILE_TEST_IS_REGULAR) && !g_str_has_prefix(path, "/dev/"))
        return trc_fail(error, TRC_ERROR_INPUT, "%s exists, and bench keeps earlier runs; give -o a new name",
                        path);
    if (path)
        return destination_open(&record->named, path, error);
    for (guint i = 0; i < plan->devices->len; i++) {
        char *folder = results_folder(&g_array_index(plan->devices, trc_device_info, i));
        const bool made = results_make_folder(folder, error);
        g_hash_table_insert(record->by_folder, folder, results_new(SUITE));
        if (!made)
            return false;
    }
    return true;
}

static void print_heading(const trc_device_info *device) {
    printf("%s  %s  (%s)\n", device->id, device->name, device->driver);
    printf("  %-8s %11s %5s %7s %7s %11s %11s %11s %9s\n", "method", "size", "waves", "samples", "frames",
           "median ms", "p95 ms", "p99 ms", "Mrays/s");
}

static void print_row(const BenchCase *bench_case, const Measurement *measurement) {
    const trc_frame *frame = &bench_case->frame;
    const Statistics *seconds = &measurement->frames;
    const double rays = (double)frame->width * frame->height * frame->samples;
    g_autofree char *size = g_strdup_printf("%dx%d", frame->width, frame->height);
    printf("  %-8s %11s %5zu %7d %7zu %11.4f %11.4f %11.4f %9.1f\n", trc_method_name(frame->method), size,
           case_wave_count(bench_case), frame->samples, measurement->timing.iterations, seconds->median * 1e3,
           seconds->p95 * 1e3, seconds->p99 * 1e3, rays / seconds->median / 1e6);
    fflush(stdout);
}

static void record_case(Record *record, const BenchCase *bench_case, const Measurement *measurement) {
    g_autofree char *folder = results_folder(bench_case->device);
    json_t *of_device = g_hash_table_lookup(record->by_folder, folder);
    if (of_device)
        results_add(of_device, bench_case, measurement);
    results_add(record->all, bench_case, measurement);
    if (record->prints_table)
        print_row(bench_case, measurement);
}

static bool time_device(const Plan *plan, const trc_device_info *device, Record *record, trc_error *error) {
    g_autoptr(trc_renderer) renderer = trc_renderer_open(device->id, error);
    if (!renderer)
        return false;
    if (record->prints_table)
        print_heading(device);
    for (guint scene = 0; scene < plan->scenes->len; scene++)
        for (guint frame = 0; frame < plan->frames->len; frame++) {
            const BenchCase bench_case = {device, plan->scenes->pdata[scene],
                                          g_array_index(plan->frames, trc_frame, frame)};
            Measurement measurement;
            if (!case_measure(&bench_case, (FrameTimer){trc_measure_frames, renderer}, plan->min_seconds,
                              &measurement, error))
                return false;
            record_case(record, &bench_case, &measurement);
        }
    return true;
}

static bool save_in_folder(const Arguments *arguments, const json_t *results, const char *folder,
                           trc_error *error) {
    g_autofree char *path = results_claim_path(results, folder, error);
    if (!path)
        return false;
    g_auto(Destination) file = {0};
    if (destination_open(&file, path, error)) {
        results_print(results, file.stream);
        if (destination_commit(&file, error)) {
            remark(arguments, "wrote %s", path);
            return true;
        }
    }
    g_unlink(path);
    return false;
}

static bool record_save(Record *record, const Arguments *arguments, trc_error *error) {
    if (results_count(record->all) == 0)
        return true;
    if (option_given(arguments, "json") && record->named.stream != stdout)
        results_print(record->all, stdout);
    if (record->named.stream) {
        results_print(record->all, record->named.stream);
        return destination_commit(&record->named, error);
    }
    GHashTableIter each;
    gpointer folder = NULL;
    gpointer results = NULL;
    bool saved = true;
    interrupt_defer(); // a claimed name is an empty file until it is written
    g_hash_table_iter_init(&each, record->by_folder);
    while (saved && g_hash_table_iter_next(&each, &folder, &results))
        saved = results_count(results) == 0 || save_in_folder(arguments, results, folder, error);
    interrupt_allow();
    return saved;
}

static bool run(const Arguments *arguments, trc_error *error) {
    g_auto(Plan) plan = {.devices = g_array_new(FALSE, FALSE, sizeof(trc_device_info)),
                         .scenes = g_ptr_array_new_with_free_func(free_scene),
                         .frames = g_array_new(FALSE, FALSE, sizeof(trc_frame)),
                         .min_seconds = 0.5};
    g_auto(Record)
        record = {.all = results_new(SUITE),
                  .by_folder = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_results)};
    if (!option_number(arguments, "min-time", 0.001, 60, &plan.min_seconds, error) ||
        !plan_scenes(&plan, arguments, error) || !plan_frames(&plan, arguments, error) ||
        !plan_devices(&plan, arguments, error) ||
        !record_open(&record, &plan, option_text(arguments, "output"), error))
        return false;
    record.prints_table = !option_given(arguments, "json") && record.named.stream != stdout;

    bool timed = true;
    for (guint i = 0; timed && i < plan.devices->len; i++)
        timed = time_device(&plan, &g_array_index(plan.devices, trc_device_info, i), &record, error);
    // The cases that ended are kept, even when a later one failed.
    return record_save(&record, arguments, timed ? error : NULL) && timed;
}

static const Option OWN_OPTIONS[] = {
    {.name = "min-time", .value = "SECONDS", .help = "Least device time to spend on each case (default 0.5)"},
    {0},
};

const Command bench_command = {
    .name = "bench",
    .operands = "[SCENE]",
    .summary = "Time frames on the device, by size, wave count and device",
    .details =
        "SCENE is ocean, and --device is all, unless given. Every frame is at a different time.\n"
        "Each run writes a new results/<vendor>/<device>/<date>-<suite>.json, or the new file that -o names.",
    .max_operands = 1,
    .shared = OPTION_OUTPUT | OPTION_JSON | OPTION_SET | OPTION_WAVES | OPTION_SIZE | OPTION_METHOD |
              OPTION_SAMPLES | OPTION_DEVICE,
    .lists = OPTION_WAVES | OPTION_SIZE | OPTION_METHOD | OPTION_DEVICE,
    .own = OWN_OPTIONS,
    .run = run,
};
