#include "cli/bench_file.h"

#include "bench/results/folder.h"
#include "cli/console.h"
#include "cli/interrupt.h"
#include "measure.h"

#include <glib/gstdio.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

// NULL where the program's file does not say what runs, which also keeps a run from resuming.
static char *build_hash(void) {
    char path[4096] = "/proc/self/exe";
#ifdef __APPLE__
    _NSGetExecutablePath(path, &(uint32_t){sizeof path});
#endif
    g_autofree char *program = NULL;
    gsize size = 0;
    if (g_getenv("TROCHOID_KERNEL_DIR") || !g_file_get_contents(path, &program, &size, NULL))
        return NULL;
    return g_compute_checksum_for_data(G_CHECKSUM_SHA256, (const guchar *)program, size);
}

static void describe_plan(GString *text, const Plan *plan) {
    g_string_append_printf(text, "\n%s %s %a", plan->device.name, plan->device.uuid,
                           plan->effort.min_seconds);
    for (guint i = 0; i < plan->cases->len; i++) {
        const CaseRecord record = case_describe(&plan->device, &g_array_index(plan->cases, BenchCase, i));
        g_string_append_printf(text, "\n%s %s%s", record.name, record.scene_hash, record.shader_hash);
    }
}

// Of every API, since a device's methods do not all use the same.
static bool describe_drivers(GString *text, trc_error *error) {
    g_autoptr(trc_device_list) list = trc_devices_find(NULL, error);
    for (size_t i = 0; list && i < list->count; i++)
        g_string_append_printf(text, "\n%s %s", list->devices[i].id, list->devices[i].driver);
    return list != NULL;
}

static bool describe_machine(RunRecord *run, trc_error *error) {
    trc_topology *topology = trc_topology_open(error);
    if (!topology)
        return false;
    const trc_machine machine = trc_topology_machine(topology);
    trc_topology_close(topology);
    SET_TEXT(run->cpu, machine.cpu);
    SET_TEXT(run->system, machine.system);
    run->packages = machine.packages;
    run->numa_nodes = machine.numa_nodes;
    run->cores = machine.cores;
    run->threads = machine.threads;
    run->memory = (double)machine.memory;
    return true;
}

RunRecord *run_of_plans(const Plan *plans, size_t count, trc_error *error) {
    g_autoptr(RunRecord) run = results_new(plans->suite ? plans->suite->name : "custom");
    g_autofree char *build = build_hash();
    g_autofree char *unique = g_uuid_string_random();
    g_autoptr(GString) text = g_string_new(build ? build : unique);
    if (!describe_drivers(text, error))
        return NULL;
    for (size_t i = 0; i < count; i++)
        describe_plan(text, &plans[i]);
    g_autofree char *plan = g_compute_checksum_for_string(G_CHECKSUM_SHA256, text->str, -1);
    SET_TEXT(run->build, build ? build : "");
    SET_TEXT(run->plan, plan);
    return describe_machine(run, error) ? g_steal_pointer(&run) : NULL;
}

static bool resume(RunFile *file, const Arguments *arguments, trc_error *error) {
    g_autoptr(RunRecord) earlier = results_read(file->path, NULL);
    if (!earlier || earlier->complete)
        return trc_fail(error, TRC_ERROR_INPUT, "%s exists, and bench keeps earlier runs; give -o a new name",
                        file->path);
    if (!g_str_equal(earlier->plan, file->run->plan))
        return trc_fail(error, TRC_ERROR_INPUT,
                        "%s is an unfinished run of another build, driver or axes; give -o a new name",
                        file->path);
    for (guint i = earlier->cases->len; i-- > 0;)
        if (case_record_failed(results_case(earlier, i)))
            g_array_remove_index(earlier->cases, i);
    remark(arguments, "resuming %s, with %u of its cases done", file->path, earlier->cases->len);
    results_free(file->run);
    file->run = g_steal_pointer(&earlier);
    return true;
}

static bool open_named(RunFile *file, const char *path, const Arguments *arguments, trc_error *error) {
    if (g_str_equal(path, "-") || is_standard_output(path))
        return destination_open(&file->stream, NULL, error);
    const bool exists = g_file_test(path, G_FILE_TEST_EXISTS);
    if (!destination_open(&file->stream, path, error))
        return false;
    if (exists && !g_file_test(path, G_FILE_TEST_IS_REGULAR))
        return true;
    // That only showed that the path can be written.
    destination_discard(&file->stream);
    file->stream = (Destination){0};
    file->path = g_strdup(path);
    return !exists || resume(file, arguments, error);
}

bool run_file_open(RunFile *file, RunRecord *run, const Arguments *arguments, const char *vendor,
                   const char *device, trc_error *error) {
    *file = (RunFile){.run = run};
    if (option_given(arguments, "output"))
        return open_named(file, option_text(arguments, "output"), arguments, error);
    file->folder = results_folder(vendor, device);
    if (!results_make_folder(file->folder, error))
        return false;
    file->path = results_find_unfinished(run, file->folder);
    return !file->path || resume(file, arguments, error);
}

void run_file_clear(RunFile *file) {
    results_free(file->run);
    g_free(file->folder);
    g_free(file->path);
    destination_discard(&file->stream);
    *file = (RunFile){0};
}

bool run_file_save(RunFile *file, trc_error *error) {
    if (file->stream.stream)
        return true;
    interrupt_defer();
    const bool saved = file->path ? results_write(file->run, file->path, error)
                                  : (file->path = results_write_new(file->run, file->folder, error)) != NULL;
    interrupt_allow();
    return saved;
}

bool run_file_finish(RunFile *file, const Arguments *arguments, trc_error *error) {
    file->run->complete = true;
    if (file->stream.stream) {
        results_print(file->run, file->stream.stream);
        return destination_commit(&file->stream, error);
    }
    if (!run_file_save(file, error))
        return false;
    remark(arguments, "wrote %s", file->path);
    return true;
}
