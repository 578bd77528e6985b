// The kernels of one frame: their times and what they take of a compute unit.
#include "measure.h"
#include "measure/stopwatch.h"

#include "kernels/trace/profile.h"

typedef struct KernelTimes {
    trc_renderer *renderer;
    const trc_scene *scene;
    const trc_frame *frame;
    Stopwatch *watch;
    GPtrArray *launched; // the Kernel of each launch
} KernelTimes;

void trc_profile_set_shading(trc_renderer *renderer, bool on) {
    renderer->profile = on ? PROFILE_OFF : PROFILE_SEARCH;
}

static bool time_launch(void *context, const Launch *launch, trc_error *error) {
    const KernelTimes *times = context;
    g_ptr_array_add(times->launched, launch->kernel);
    return stopwatch_start(times->watch, error) &&
           stopwatch_stop(times->watch, device_launch(times->renderer->device, launch, error), error);
}

static bool queue_launches(Stopwatch *watch, void *context, trc_error *error) {
    KernelTimes *times = context;
    times->watch = watch;
    g_ptr_array_set_size(times->launched, 0);
    device_watch(times->renderer->device, (LaunchWatcher){time_launch, times});
    bool queued = queue_frame(times->renderer, times->scene, times->frame, error);
    device_watch(times->renderer->device, (LaunchWatcher){0});
    return queued;
}

static trc_kernel_profile *row_for(trc_frame_profile *profile, const Kernel *kernel) {
    const KernelSpec *spec = kernel_spec(kernel);
    for (size_t i = 0; i < profile->count; i++)
        if (g_str_equal(profile->kernels[i].name, spec->entry))
            return &profile->kernels[i];
    g_assert(profile->count < TRC_MAX_PROFILED_KERNELS);
    KernelResources resources = kernel_resources(kernel);
    profile->kernels[profile->count] = (trc_kernel_profile){.name = spec->entry,
                                                            .group_size = spec->group_size,
                                                            .registers = resources.registers,
                                                            .shared_bytes = resources.shared_bytes,
                                                            .spilled_bytes = resources.spilled_bytes,
                                                            .occupancy = resources.occupancy};
    return &profile->kernels[profile->count++];
}

bool trc_profile_kernels(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                         trc_frame_profile *profile, trc_error *error) {
    profile->count = 0;
    if (method_has(frame->method, METHOD_HAS_OWN_API))
        return true;
    g_autoptr(GPtrArray) launched = g_ptr_array_new();
    g_autoptr(GArray) seconds = g_array_new(FALSE, FALSE, sizeof(double));
    KernelTimes times = {.renderer = renderer, .scene = scene, .frame = frame, .launched = launched};
    if (!stopwatch_run(renderer, TRC_MAX_PROFILED_KERNELS, queue_launches, &times, seconds, error))
        return false;
    for (guint i = 0; i < launched->len; i++) {
        trc_kernel_profile *row = row_for(profile, launched->pdata[i]);
        row->launches++;
        row->seconds += g_array_index(seconds, double, i);
    }
    return true;
}
