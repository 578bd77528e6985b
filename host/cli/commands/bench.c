// trochoid bench
#include "bench/results/import.h"
#include "cli/bench_device.h"
#include "cli/bench_table.h"
#include "cli/console.h"

static bool prints_file(const Arguments *arguments) {
    const char *path = option_text(arguments, "output");
    return path && (g_str_equal(path, "-") || is_standard_output(path));
}

// Shows every case of the command, and fails if one did.
static bool conclude(const RunRecord *all, const Arguments *arguments, trc_error *error) {
    if (option_given(arguments, "json") && !prints_file(arguments))
        results_print(all, stdout);
    else if (!prints_file(arguments))
        print_bench_table(all);
    const CaseRecord *first = NULL;
    unsigned failed = 0;
    for (size_t i = all->cases->len; i-- > 0;)
        if (case_record_failed(results_case(all, i))) {
            first = results_case(all, i);
            failed++;
        }
    return !first || trc_fail(error, TRC_ERROR_DEVICE, "%u of %u cases failed, first %s: %s", failed,
                              all->cases->len, first->name, first->failure);
}

// Runs plans that share a file, and adds their cases to `*all`, which starts as NULL.
static bool run_plans(const Plan *plans, size_t count, const Arguments *arguments, RunRecord **all,
                      trc_error *error) {
    g_auto(RunFile) file = {0};
    RunRecord *run = run_of_plans(plans, count, error);
    if (!run || !run_file_open(&file, run, arguments, plans->device.vendor, plans->device.name, error))
        return false;
    for (size_t i = 0; i < count; i++)
        if (!bench_device(&plans[i], &file, arguments, error))
            return false;
    if (!run_file_finish(&file, arguments, error))
        return false;
    if (*all)
        g_array_append_vals((*all)->cases, file.run->cases->data, file.run->cases->len);
    else
        *all = g_steal_pointer(&file.run);
    return true;
}

static bool measure(const Arguments *arguments, trc_error *error) {
    g_autoptr(GArray) plans = bench_plans(arguments, error);
    if (!plans)
        return false;
    g_autoptr(RunRecord) all = NULL;
    for (size_t i = 0, together = 0; i < plans->len; i += together) {
        const bool has_second = i + 1 < plans->len && g_array_index(plans, Plan, i + 1).is_second_api;
        together = option_given(arguments, "output") ? plans->len : 1U + has_second;
        if (!run_plans(&g_array_index(plans, Plan, i), together, arguments, &all, error))
            return false;
    }
    return all && conclude(all, arguments, error);
}

// Saves the cases of one device, or with -o all of them, and takes them out of `left`.
static bool save_imported(GArray *left, const Arguments *arguments, trc_error *error) {
    const CaseRecord first = g_array_index(left, CaseRecord, 0);
    g_auto(RunFile) file = {0};
    if (!run_file_open(&file, results_new("imported"), arguments, first.vendor, first.device, error))
        return false;
    guint kept = 0;
    for (guint i = 0; i < left->len; i++) {
        const CaseRecord record = g_array_index(left, CaseRecord, i);
        if (option_given(arguments, "output") || g_str_equal(record.device, first.device))
            g_array_append_val(file.run->cases, record);
        else
            g_array_index(left, CaseRecord, kept++) = record;
    }
    g_array_set_size(left, kept);
    return run_file_finish(&file, arguments, error);
}

static bool import(const Arguments *arguments, trc_error *error) {
    static const char *const MEASURING[] = {"suite",   "method", "size",     "waves",  "grid",
                                            "samples", "device", "min-time", "shader", NULL};
    const char *source = operand(arguments, 0);
    if (!refuse_beside(arguments, "import", MEASURING, error))
        return false;
    g_autoptr(trc_scene) scene = arguments_scene(arguments, source ? source : "ocean", error);
    g_autoptr(RunRecord) all = scene ? import_timings(option_text(arguments, "import"), scene, error) : NULL;
    if (!all)
        return false;
    g_autoptr(GArray) left = g_array_copy(all->cases);
    while (left->len > 0)
        if (!save_imported(left, arguments, error))
            return false;
    return conclude(all, arguments, error);
}

static bool run(const Arguments *arguments, trc_error *error) {
    return option_given(arguments, "import") ? import(arguments, error) : measure(arguments, error);
}

static const Option OWN_OPTIONS[] = {
    {.name = "suite",
     .value = "NAME",
     .help = "quick, standard, scaling or film; --method picks among its cases"},
    {.name = "import",
     .value = "CSV",
     .help = "Record your own timings: device, width, height, waves, grid, ms"},
    {.name = "min-time", .value = "SECONDS", .help = "Least time to spend timing each case"},
    {0},
};

enum { AXES = OPTION_WAVES | OPTION_GRID | OPTION_SIZE | OPTION_METHOD | OPTION_SAMPLES | OPTION_DEVICE };

const Command bench_command = {
    .name = "bench",
    .operands = "[SCENE]",
    .summary = "Check and time frames, by method, size, waves, grid and device",
    .details =
        "With no SCENE and no axis, it runs the standard suite on every GPU, or the quick one on the CPU.\n"
        "Each run writes a new results/<vendor>/<device>/<date>-<suite>.json, or the new file that -o\n"
        "names. After an interruption, the same command resumes it.",
    .max_operands = 1,
    .shared = OPTION_OUTPUT | OPTION_JSON | OPTION_SET | OPTION_SEED | OPTION_SHADER | AXES,
    .lists = AXES,
    .own = OWN_OPTIONS,
    .run = run,
};
