#include "render/methods.h"

#include "render/march/sweep_planner.h"
#include "render/march/walk.h"

// With room for more than four groups, an H100 spreads a frame's water unevenly and takes 15 % longer.
enum { BALLAST_WORDS = 3200 };

// How the two kernels are laid out on a device.
typedef struct Shape {
    int sweep_group, columns, knots, run; // as in trace/skyline.h
    int sky_rows;
    int ballast;
} Shape;

typedef struct Marcher {
    const DrawJob *job;
    Shape shape;
    Kernel *sweep, *walk;
} Marcher;

static Shape shape_for(const Device *device) {
    int lanes = device_lanes(device);
    if (lanes > 1)
        return (Shape){.sweep_group = 1, .columns = lanes, .knots = 128, .run = lanes, .sky_rows = 256};
    const DeviceLimits *limits = device_limits(device);
    if (limits->local_memory < (size_t)40 * 1024 || limits->group_size < 256)
        return (Shape){.sweep_group = 128, .columns = 8, .knots = 64, .run = 4, .sky_rows = 256};
    int ballast = limits->crowds_groups ? BALLAST_WORDS : 0;
    return (Shape){
        .sweep_group = 256, .columns = 4, .knots = 256, .run = 4, .sky_rows = 1024, .ballast = ballast};
}

// Both are compiled at once, so that moving a slider or the camera never waits for the other.
static bool load_kernels(Marcher *marcher, trc_error *error) {
    const DrawJob *job = marcher->job;
    Shape shape = marcher->shape;
    // A CPU would gain less from this than it spends compiling.
    bool one_sample = job->prepared->frame.samples == 1 && device_lanes(job->device) == 1;
    KernelSpec sweep = {.file = "entry/sweep.cl",
                        .entry = "sweep",
                        .group_size = shape.sweep_group,
                        .defines = {{"COLUMNS", shape.columns},
                                    {"KNOTS", shape.knots},
                                    {"RUN", shape.run},
                                    {"BALLAST", shape.ballast},
                                    {"ONE_SAMPLE", one_sample}}};
    specialize_kernel(&sweep, job);
    marcher->walk = walk_kernel(job, error);
    // Knots give no rest point, and too rough a normal for the looks that want the exact one.
    if (!marcher->walk || LOOK_HAS(job->prepared->settings->look, TRAIT_EXACT_NORMAL | TRAIT_REST_POINT))
        return marcher->walk != NULL;
    marcher->sweep = device_kernel(job->device, &sweep, error);
    return marcher->sweep != NULL;
}

static bool queue_sweep(const Marcher *marcher, Canvas canvas, SweepPlan plan, trc_error *error) {
    int sky = canvas.high_row - plan.sky_row, sky_groups = groups_for(sky, marcher->shape.sky_rows);
    plan.sky_rows = groups_for(sky, MAX(sky_groups, 1));
    int knots = MAX(plan.end_knot - plan.first_knot, 1);
    int most = SKY_COLUMNS * (int)CLAMP(launch_work(marcher->job) / knots / SKY_COLUMNS, 1, TRC_MAX_SIDE);
    for (plan.first_column = 0; plan.first_column < canvas.width; plan.first_column += most) {
        int columns = MIN(canvas.width - plan.first_column, most);
        int groups = groups_for(columns, SKY_COLUMNS) * (SKY_COLUMNS / marcher->shape.columns);
        if (!launch_on_canvas(marcher->job, marcher->sweep, canvas, VALUE_ARGUMENT(plan), groups,
                              1 + sky_groups, error) ||
            !tell_progress(marcher->job, canvas, (double)(plan.first_column + columns) / canvas.width, error))
            return false;
    }
    return true;
}

static bool queue_sample(const void *context, Canvas canvas, trc_error *error) {
    const Marcher *marcher = context;
    const PreparedFrame *prepared = marcher->job->prepared;
    SweepPlan plan;
    return marcher->sweep && plan_sweep(&prepared->sea, prepared->camera, canvas, &plan)
               ? queue_sweep(marcher, canvas, plan, error)
               : queue_walks(marcher->job, marcher->walk, canvas, error);
}

static bool queue(void *memory G_GNUC_UNUSED, const DrawJob *job, trc_error *error) {
    Marcher marcher = {.job = job, .shape = shape_for(job->device)};
    return load_kernels(&marcher, error) && queue_samples(job, queue_sample, &marcher, error);
}

const Method march_method = {"march", METHOD_IS_EXACT | METHOD_COUNTS_WORK, .queue = queue};
