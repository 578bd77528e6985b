#include "measure/stopwatch.h"

#include "measure.h"

static const double HOLD_SECONDS = 200e-6, HOLD_A_PIECE = 25e-6, LONGEST_HOLD = 10e-3;
static const double FASTEST_STEP = 4 / 3e9; // s for a dependent multiply-add: four cycles at 3 GHz
static const double LONG_PIECE = 1e-3;      // s, beside which the host's delay is nothing
static const double PEAK_SECONDS = 5e-3;

enum { ROUND_STEPS = 32, PEAK_CHAINS = 8, PEAK_GROUPS = 16, PEAK_TRIES = 5 };
// The first timer is the hold's, and the next few time nothing.
enum { EMPTY_TIMERS = 4, FIRST_PIECE = 1 + EMPTY_TIMERS };

struct Stopwatch {
    trc_renderer *renderer;
    gint64 started;    // µs
    GArray *queued_at; // for each timer so far, the host's seconds until it was stopped
};

static Timer *timer_at(const Stopwatch *watch, size_t index) {
    return watch->renderer->timers->pdata[index];
}

bool stopwatch_start(Stopwatch *watch, trc_error *error) {
    if (watch->renderer->timers->len == watch->queued_at->len) {
        Timer *timer = timer_new(watch->renderer->device, error);
        if (!timer)
            return false;
        g_ptr_array_add(watch->renderer->timers, timer);
    }
    return timer_start(timer_at(watch, watch->queued_at->len), error);
}

bool stopwatch_stop(Stopwatch *watch, bool queued, trc_error *error) {
    bool stopped = timer_stop(timer_at(watch, watch->queued_at->len), queued ? error : NULL);
    double now = (double)(g_get_monotonic_time() - watch->started) / G_USEC_PER_SEC;
    g_array_append_val(watch->queued_at, now);
    return queued && stopped;
}

// A launch of peak.cl.
typedef struct Spin {
    Device *device;
    Kernel *kernel;
    size_t groups;
    int rounds;
} Spin;

static Kernel *spin_kernel(Device *device, int group_size, int chains, trc_error *error) {
    KernelSpec spec = {.file = "entry/peak.cl",
                       .entry = "peak",
                       .group_size = group_size,
                       .defines = {{"CHAINS", chains}, {"ROUND_STEPS", ROUND_STEPS}}};
    return device_kernel(device, &spec, error);
}

static bool queue_spin(Stopwatch *watch, void *context, trc_error *error) {
    const Spin *spin = context;
    float factor = 0.5f;
    KernelArgument arguments[] = {VALUE_ARGUMENT(spin->rounds), VALUE_ARGUMENT(factor),
                                  BUFFER_ARGUMENT(NULL)};
    Launch launch = {spin->kernel, {spin->groups, 1}, arguments, G_N_ELEMENTS(arguments)};
    return stopwatch_start(watch, error) &&
           stopwatch_stop(watch, !spin->kernel || device_launch(spin->device, &launch, error), error);
}

// A CPU's clock is the host's, and starts with the work.
static bool queue_hold(Stopwatch *watch, double seconds, trc_error *error) {
    Spin spin = {watch->renderer->device, NULL, 1,
                 (int)(MIN(seconds, LONGEST_HOLD) / FASTEST_STEP / ROUND_STEPS)};
    if (device_info(spin.device)->is_gpu) {
        spin.kernel = spin_kernel(spin.device, 1, 1, error);
        if (!spin.kernel)
            return false;
    }
    watch->started = g_get_monotonic_time();
    bool queued = queue_spin(watch, &spin, error);
    for (int i = 0; queued && i < EMPTY_TIMERS; i++)
        queued = stopwatch_start(watch, error) && stopwatch_stop(watch, true, error);
    return queued;
}

// Sets `starved` if the device may have reached a short piece before the host had queued it.
static bool read_timers(const Stopwatch *watch, GArray *seconds, bool *starved, trc_error *error) {
    double elapsed = 0, cost = INFINITY;
    g_array_set_size(seconds, 0);
    *starved = false;
    for (size_t i = 0; i < watch->queued_at->len; i++) {
        double reading = 0;
        if (!timer_seconds(timer_at(watch, i), &reading, error))
            return false;
        if (i >= FIRST_PIECE) {
            *starved |= reading < LONG_PIECE && g_array_index(watch->queued_at, double, i) > elapsed;
            double piece = reading > cost ? reading - cost : reading;
            g_array_append_val(seconds, piece);
        } else if (i > 0) {
            cost = MIN(cost, reading);
        }
        elapsed += reading;
    }
    return true;
}

bool stopwatch_run(trc_renderer *renderer, size_t pieces, QueuePieces queue, void *context, GArray *seconds,
                   trc_error *error) {
    double hold = HOLD_SECONDS + HOLD_A_PIECE * (double)pieces;
    bool starved = true;
    for (int tries = device_info(renderer->device)->is_gpu ? 2 : 1; starved && tries > 0; tries--) {
        g_autoptr(GArray) queued_at = g_array_new(FALSE, FALSE, sizeof(double));
        Stopwatch watch = {.renderer = renderer, .queued_at = queued_at};
        if (!queue_hold(&watch, hold, error) || !queue(&watch, context, error) ||
            !read_timers(&watch, seconds, &starved, error))
            return false;
        hold += 2 * g_array_index(queued_at, double, queued_at->len - 1);
    }
    return true;
}

bool trc_measure_peak(trc_renderer *renderer, double *flops, trc_error *error) {
    Device *device = renderer->device;
    int group_size = device_info(device)->is_gpu ? (int)MIN(256, device_limits(device)->group_size) : 1;
    Spin spin = {device, spin_kernel(device, group_size, PEAK_CHAINS, error),
                 (size_t)device_info(device)->compute_units * PEAK_GROUPS, 16};
    double a_round =
        2.0 * ROUND_STEPS * PEAK_CHAINS * device_lanes(device) * group_size * (double)spin.groups;
    g_autoptr(GArray) seconds = g_array_new(FALSE, FALSE, sizeof(double));
    *flops = 0;
    // Each try sizes the next, by the wall clock, so that a faulty timer cannot make a launch too long.
    for (int i = 0; spin.kernel && i < PEAK_TRIES; i++) {
        gint64 started = g_get_monotonic_time();
        if (!stopwatch_run(renderer, 1, queue_spin, &spin, seconds, error))
            return false;
        double wall = (double)(g_get_monotonic_time() - started + 1) / G_USEC_PER_SEC;
        *flops = MAX(*flops, a_round * spin.rounds / g_array_index(seconds, double, 0));
        spin.rounds = (int)CLAMP(spin.rounds * PEAK_SECONDS / wall, 16, 1 << 20);
    }
    return spin.kernel != NULL;
}
