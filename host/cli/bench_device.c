#include "cli/bench_device.h"

#include "cli/console.h"
#include "measure.h"

// Cases that take turns; a larger family goes in several heats.
enum { LARGEST_HEAT = 32 };

typedef struct DeviceRun {
    const Plan *plan;
    RunFile *file;
    const Arguments *arguments;
    Bench *bench;     // NULL if the device did not open
    trc_error closed; // why
    GArray *cases;    // of BenchCase: those still to do
    size_t ended;
    bool lacks_raster;
    Progress progress;
    trc_error *error;
} DeviceRun;

// A suite leaves out `raster` where the device has no rasterizer, and says so. Asked for by name, it fails.
static bool is_left_out(DeviceRun *run, const Entrant *entrant) {
    const trc_method method = entrant->bench_case->frame.method;
    if (!run->bench || !run->plan->suite || option_given(run->arguments, "method") ||
        method != TRC_METHOD_RASTER || entrant->error.status != TRC_ERROR_NO_DEVICE)
        return false;
    progress_end(&run->progress);
    if (!run->lacks_raster)
        fprintf(stderr, "leaving out %s: %s\n", trc_method_name(method), entrant->error.message);
    run->lacks_raster = true;
    return true;
}

static bool save_case(Entrant *entrant, void *context) {
    DeviceRun *run = context;
    progress_update(&run->progress, (double)++run->ended / run->cases->len);
    if (is_left_out(run, entrant))
        return true;
    if (run->bench && entrant->error.status == TRC_ERROR_DEVICE && bench_is_lost(run->bench))
        return trc_fail(run->error, TRC_ERROR_DEVICE, "%s; the same command resumes this run",
                        entrant->error.message);
    g_array_append_val(run->file->run->cases, entrant->record);
    return run_file_save(run->file, run->error);
}

static bool run_heat(DeviceRun *run, const BenchCase *cases, size_t count) {
    g_autofree Entrant *entrants = g_new0(Entrant, count);
    for (size_t i = 0; i < count; i++) {
        Entrant *entrant = &entrants[i];
        entrant->bench_case = &cases[i];
        entrant->record = case_describe(&run->plan->device, &cases[i]);
        if (!run->bench) {
            SET_TEXT(entrant->record.failure, run->closed.message);
            if (!save_case(entrant, run))
                return false;
        } else if (case_check(run->bench, &cases[i], 1, &entrant->record, &entrant->error)) {
            entrant->error.status = TRC_OK; // a check may fail with foam and then pass
        } else if (entrant->record.shader[0] && entrant->error.status == TRC_ERROR_INPUT) {
            *run->error = entrant->error; // the user's to mend, such as a shader that does not compile
            return false;
        }
    }
    return !run->bench || cases_time(run->bench, entrants, count, run->plan->effort, save_case, run);
}

static size_t heat_size(const BenchCase *cases, size_t count) {
    g_autofree char *family = case_family(cases);
    for (size_t size = 1; size < MIN(count, LARGEST_HEAT); size++) {
        g_autofree char *next = case_family(&cases[size]);
        if (!g_str_equal(family, next))
            return size;
    }
    return MIN(count, LARGEST_HEAT);
}

static bool run_cases(DeviceRun *run) {
    const BenchCase *cases = &g_array_index(run->cases, BenchCase, 0);
    if (run->bench)
        bench_precompile(run->bench, cases, run->cases->len);
    for (size_t first = 0, size = 0; first < run->cases->len; first += size) {
        size = heat_size(&cases[first], run->cases->len - first);
        if (!run_heat(run, &cases[first], size))
            return false;
    }
    return true;
}

// Cases end in any order, and are kept in the plan's.
static void put_in_order(const Plan *plan, RunRecord *run) {
    for (guint i = 0; i < plan->cases->len; i++) {
        const CaseRecord *found =
            results_find(run, case_describe(&plan->device, &g_array_index(plan->cases, BenchCase, i)).name);
        if (!found)
            continue;
        const CaseRecord record = *found;
        g_array_remove_index(run->cases, (guint)(found - results_case(run, 0)));
        g_array_append_val(run->cases, record);
    }
}

bool bench_device(const Plan *plan, RunFile *file, const Arguments *arguments, trc_error *error) {
    g_autoptr(GArray) cases = g_array_new(FALSE, FALSE, sizeof(BenchCase));
    for (guint i = 0; i < plan->cases->len; i++) {
        const BenchCase *bench_case = &g_array_index(plan->cases, BenchCase, i);
        if (!results_find(file->run, case_describe(&plan->device, bench_case).name))
            g_array_append_vals(cases, bench_case, 1);
    }
    trc_topology *topology = trc_topology_open(error);
    if (!topology)
        return false;
    trc_topology_bind(topology, &plan->device, file->run->binding, sizeof file->run->binding);
    remark(arguments, "timing %u case%s on %s (%s)", cases->len, cases->len == 1 ? "" : "s",
           plan->device.name, plan->device.id);
    DeviceRun run = {.plan = plan, .file = file, .arguments = arguments, .cases = cases, .error = error};
    run.progress = progress_start(arguments, "bench");
    run.bench = bench_open(plan->device.id, &run.closed);
    const bool saved = cases->len == 0 || run_cases(&run);
    progress_end(&run.progress);
    bench_close(run.bench);
    trc_topology_close(topology);
    put_in_order(plan, file->run);
    return saved;
}
