// Measures any job by standing between it and its launches.
#include "measure.h"
#include "measure/stopwatch.h"

typedef struct Repeater {
    trc_renderer *renderer;
    size_t count;
    double *seconds;
    const Launch *launch; // the one being repeated
} Repeater;

static bool run_watched(trc_renderer *renderer, trc_job job, LaunchWatcher watcher, trc_error *error) {
    device_watch(renderer->device, watcher);
    bool ran = job.run(job.context, error);
    device_watch(renderer->device, (LaunchWatcher){0});
    return ran;
}

static bool queue_repeats(Stopwatch *watch, void *context, trc_error *error) {
    const Repeater *repeater = context;
    for (size_t i = 0; i < repeater->count; i++)
        if (!stopwatch_start(watch, error) ||
            !stopwatch_stop(watch, device_launch(repeater->renderer->device, repeater->launch, error), error))
            return false;
    return true;
}

static bool repeat_launch(void *context, const Launch *launch, trc_error *error) {
    Repeater *repeater = context;
    g_autoptr(GArray) seconds = g_array_new(FALSE, FALSE, sizeof(double));
    repeater->launch = launch;
    if (!stopwatch_run(repeater->renderer, repeater->count, queue_repeats, repeater, seconds, error))
        return false;
    for (size_t i = 0; i < repeater->count; i++)
        repeater->seconds[i] += g_array_index(seconds, double, i);
    return true;
}

bool trc_measure_job(trc_renderer *renderer, trc_job job, size_t count, double *seconds, trc_error *error) {
    memset(seconds, 0, count * sizeof *seconds);
    Repeater repeater = {.renderer = renderer, .count = count, .seconds = seconds};
    return run_watched(renderer, job, (LaunchWatcher){repeat_launch, &repeater}, error);
}

typedef struct Census {
    Device *device;
    GHashTable *sizes; // each buffer to the most bytes asked of it
    size_t total;
} Census;

static bool count_buffers(void *context, const Launch *launch, trc_error *error) {
    Census *census = context;
    for (size_t i = 0; i < launch->argument_count; i++) {
        const Buffer *buffer = launch->arguments[i].buffer;
        size_t before = GPOINTER_TO_SIZE(g_hash_table_lookup(census->sizes, buffer));
        size_t most = buffer ? MAX(before, buffer_asked(buffer)) : 0;
        g_hash_table_insert(census->sizes, (void *)buffer, GSIZE_TO_POINTER(most));
        census->total += most - before;
    }
    return device_launch(census->device, launch, error);
}

bool trc_measure_memory(trc_renderer *renderer, trc_job job, size_t *bytes, trc_error *error) {
    g_autoptr(GHashTable) sizes = g_hash_table_new(NULL, NULL);
    Census census = {renderer->device, sizes, 0};
    bool ran = run_watched(renderer, job, (LaunchWatcher){count_buffers, &census}, error);
    *bytes = census.total;
    return ran;
}
