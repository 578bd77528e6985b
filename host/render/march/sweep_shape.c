#include "render/march/sweep_shape.h"

#include "kernels/shared/shades.h"

#define SHAPE(width, stretch, map, group, groups)                                                            \
    { .columns = width, .stretch_rows = stretch, .map_rows = map, .group_size = group, .resident = groups }

// A device takes the first that fits. A CPU's columns are its lanes.
static const SweepShape GPU_SHAPES[] = {SHAPE(16, 256, 1280, 1024, 1), SHAPE(4, 256, 864, 256, 3),
                                        SHAPE(4, 128, 768, 128, 6)};
static const SweepShape CPU_SHAPES[] = {SHAPE(0, 256, 1280, 1, 1), SHAPE(0, 128, 512, 1, 1),
                                        SHAPE(0, 32, 224, 1, 1)};
G_STATIC_ASSERT(G_N_ELEMENTS(CPU_SHAPES) == G_N_ELEMENTS(GPU_SHAPES));
// Bytes that a driver may keep of each group's local memory.
enum { RESERVED_BYTES = 1024 };

int stretch_bytes(SweepShape shape, int map_rows) {
    return STRETCH_BYTES(shape.columns, shape.stretch_rows, map_rows, MAX(shape.group_size, shape.columns)) +
           (shape.copies_shades ? (MIRRORED_STEPS + 1) * (int)sizeof(Shade) : 0);
}

static bool has_room(const DeviceLimits *limits, SweepShape shape, int map_rows, int groups) {
    return (size_t)groups * (size_t)(stretch_bytes(shape, map_rows) + RESERVED_BYTES) <= limits->local_memory;
}

static SweepShape largest_shape(const DrawJob *job) {
    const DeviceLimits *limits = device_limits(job->device);
    SweepShape shape = {0};
    // A narrow frame has too few wide tiles to fill a GPU.
    bool narrow = limits->lanes == 1 && 2 * job->prepared->frame.width <
                                            GPU_SHAPES[0].columns * device_info(job->device)->compute_units;
    for (size_t i = narrow ? 1 : 0; i < G_N_ELEMENTS(GPU_SHAPES); i++) {
        shape = limits->lanes > 1 ? CPU_SHAPES[i] : GPU_SHAPES[i];
        shape.columns = MAX(shape.columns, limits->lanes);
        if (has_room(limits, shape, shape.map_rows, 1) && (size_t)shape.group_size <= limits->group_size)
            break;
    }
    return shape;
}

static bool takes_one_pass(SweepShape shape, SweepPlan plan) {
    return plan.rows.count <= shape.stretch_rows &&
           plan.run * shape.group_size >= shape.columns * shape.stretch_rows;
}

// A kernel is light if it has one pass and one of the Metal shader's looks. Others need twice the registers.
static SweepShape wide_shape(bool is_kiln, SweepPlan plan) {
    // Two narrow tiles hide each other's waits, unless their rows fill the local memory.
    static const SweepShape LIGHT[] = {SHAPE(8, 256, 1280, 512, 2), SHAPE(4, 256, 1280, 512, 2),
                                       SHAPE(8, 512, 1280, 1024, 1), SHAPE(4, 512, 1280, 1024, 1)};
    // A pond's tiles differ so much in cost that they are better taken one at a time.
    static const SweepShape HEAVY = SHAPE(8, 256, 1280, 256, 2), POND = SHAPE(8, 256, 1280, 512, 1);
    if (!is_kiln)
        return POND;
    // The widest tile gains only by sharing one crossing of each row.
    if (plan.run == GPU_SHAPES[0].columns && takes_one_pass(GPU_SHAPES[0], plan))
        return GPU_SHAPES[0];
    for (size_t i = 0; i < G_N_ELEMENTS(LIGHT); i++)
        if (takes_one_pass(LIGHT[i], plan))
            return LIGHT[i];
    return HEAVY;
}

// For a GPU.
static SweepShape fitted_to_plan(const DrawJob *job, SweepShape shape, SweepPlan plan) {
    bool is_wide = shape.columns == GPU_SHAPES[0].columns,
         is_kiln = LOOK_HAS(job->prepared->settings->look, TRAIT_KILN);
    if (is_wide)
        shape = wide_shape(is_kiln, plan);
    shape.is_one_pass = takes_one_pass(shape, plan);
    bool is_light = is_kiln && shape.is_one_pass;
    if (!is_wide && !is_light)
        shape.resident = (shape.resident + 1) / 2;
    SweepShape batching = shape;
    // Baked crossings leave no registers for a loop over samples, unless there are fewer lanes. The widest
    // tile gains by those registers even with one sample.
    if (is_wide && is_light && plan.rows.points > 0)
        batching.group_size = shape.group_size / 4 * 3;
    if (shape.columns == GPU_SHAPES[0].columns)
        shape.group_size = batching.group_size;
    batching.batches_samples = true;
    if (job->prepared->frame.samples > 1 && !job->profile && plan.run >= SHIFTED_RUN &&
        takes_one_pass(batching, plan))
        shape = batching;
    // A smaller tile has too few pixels to repay a copy of the shades.
    SweepShape copying = shape;
    copying.copies_shades = true;
    const DeviceLimits *limits = device_limits(job->device);
    shape.copies_shades = is_wide && is_kiln && has_room(limits, copying, shape.map_rows, 1) &&
                          has_room(limits, copying, plan.band_rows, shape.resident);
    return shape;
}

bool shape_sweep(const DrawJob *job, SweepShape *shape, SweepPlan *plan) {
    *shape = largest_shape(job);
    if (!plan_sweep(job, *shape, plan))
        return false;
    if (device_lanes(job->device) == 1)
        *shape = fitted_to_plan(job, *shape, *plan);
    plan->run = MIN(plan->run, shape->columns);
    return true;
}
