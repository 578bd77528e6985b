#include "render/methods.h"

#include "render/march/sweep_shape.h"
#include "render/march/tile_march.h"
#include "render/march/walk.h"
#include "render/view.h"

#include "kernels/shared/shades.h"
#include "kernels/util/canvas.h"

// A GPU's group bakes one batch of points, in as many slices as it has warps.
enum { BAKED_POINTS = 32 };
// With few waves, a batch spans several rows, whose points are stored side by side. With many, it keeps to
// one row, whose points can all skip the same faded waves.
enum { MOST_GROUP_ROWS = 4 };
// Smaller groups take longer to start than to bake, so with one slice a group takes two batches.
enum { LEAST_BAKING_GROUP = 2 * BAKED_POINTS };
static const double SLICE_WORTH = 2;
// The work-items that should share a multiprocessor's registers.
enum { BAKING_ITEMS = 1024 };

typedef struct MarchMemory {
    Buffer *baked, *left_tiles;
    Buffer *means; // two sets of them
    Buffer *found; // on a tiled sea
} MarchMemory;

typedef struct Marcher {
    DrawJob job; // a copy, which may have other means
    MarchMemory *memory;
    SweepShape shape;
    SweepPlan plan;
    Kernel *sweep;
    Walker walker;    // only if tiles may be left to it
    int second_means; // where that set starts; 0 if one is enough
} Marcher;

static Kernel *sweep_kernel(const DrawJob *job, SweepShape shape, trc_error *error) {
    // A CPU would gain less from special cases than it spends compiling them.
    bool one_sample = device_lanes(job->device) == 1 && job->prepared->frame.samples == 1;
    int table = shape.copies_shades ? TABLE_IS_COPIED : job->shades ? TABLE_IS_GLOBAL : 0;
    KernelSpec spec = {.file = "entry/sweep.cl",
                       .entry = "sweep",
                       .group_size = shape.group_size,
                       .defines = {{"COLUMNS", shape.columns},
                                   {"STRETCH_ROWS", shape.stretch_rows},
                                   {"MAP_ROWS", shape.map_rows},
                                   {"RESIDENT_GROUPS", shape.resident},
                                   {"ONE_SAMPLE", one_sample},
                                   {"ONE_PASS", shape.is_one_pass},
                                   {"BATCHES_SAMPLES", shape.batches_samples},
                                   {"ALL_STURDY", is_all_sturdy(job)},
                                   {"PALETTE_TABLE", table}},
                       .shared_bytes = stretch_bytes(shape, shape.map_rows),
                       .awaits = sea_has_table(&job->prepared->sea)};
    specialize_kernel(&spec, job);
    return device_kernel(job->device, &spec, error);
}

static bool queue_bake(const Marcher *marcher, trc_error *error) {
    const DrawJob *job = &marcher->job;
    Rows rows = marcher->plan.rows;
    int lanes = device_lanes(job->device);
    int slices =
        wave_slices(job, rows.count * groups_for(rows.points, BAKED_POINTS), BAKED_POINTS, SLICE_WORTH);
    int group_rows = lanes > 1 ? 1 : MAX(MOST_GROUP_ROWS / slices, 1),
        shared = slices > 1 ? shared_rows(job) : 0;
    int group_size = device_group_size(job->device, MAX(slices * BAKED_POINTS, LEAST_BAKING_GROUP));
    // Left to itself a compiler takes too few registers to load a long table's waves ahead.
    int resident = slices > 1 && shared == 0 ? BAKING_ITEMS / group_size : 0;
    KernelSpec spec = {.file = "entry/bake_rows.cl",
                       .entry = "bake_rows",
                       .group_size = group_size,
                       .defines = {{"SLICES", slices},
                                   {"GROUP_ROWS", group_rows},
                                   {"SHARED_ROWS", shared},
                                   {"RESIDENT_GROUPS", resident}},
                       .awaits = true};
    specialize_kernel(&spec, job);
    Kernel *kernel = device_kernel(job->device, &spec, error);
    if (!kernel || !buffer_reserve(job->device, &marcher->memory->baked,
                                   (size_t)rows.count * (size_t)rows.points * sizeof(Knot), error))
        return false;
    int most = group_rows * (int)CLAMP(launch_work(job) / rows.points / group_rows, 1, rows.count);
    size_t across = (size_t)groups_for(rows.points, lanes > 1 ? lanes : group_size / slices / group_rows);
    for (int first = 0; first < rows.count; first += most)
        if (!device_launch(job->device,
                           LAUNCH(kernel, across, (size_t)(MIN(most, rows.count - first) / group_rows),
                                  SEA_ARGUMENTS_OF(job), VALUE_ARGUMENT(job->prepared->camera),
                                  VALUE_ARGUMENT(rows), VALUE_ARGUMENT(first),
                                  BUFFER_ARGUMENT(marcher->memory->baked), BUFFER_ARGUMENT(job->means)),
                           error))
            return false;
    return true;
}

// A later sample may leave a tile after its first stretches were drawn. Their pixels are then drawn again,
// and must find the earlier means unchanged.
static bool prepare_walks(Marcher *marcher, trc_error *error) {
    DrawJob *job = &marcher->job;
    SweepShape shape = marcher->shape;
    size_t tiles =
        (size_t)groups_for(job->prepared->frame.width, shape.columns) * (size_t)marcher->plan.bands;
    bool tries_all = marcher->plan.left <= 0 && marcher->plan.right >= job->prepared->frame.width;
    marcher->walker = walker_for(job, tries_all, error);
    if (!marcher->walker.kernel ||
        !buffer_reserve(job->device, &marcher->memory->left_tiles, tiles * sizeof(U32), error))
        return false;
    if (job->prepared->frame.samples == 1 || job->profile || marcher->plan.rows.count <= shape.stretch_rows)
        return true;
    marcher->second_means = (int)job_pixels(job);
    bool reserved =
        buffer_reserve(job->device, &marcher->memory->means, 2 * job_pixels(job) * sizeof(Mean), error);
    job->means = marcher->memory->means;
    return reserved;
}

static U32 packed_offset(float pixels, int sample) {
    long offset = CLAMP(lroundf(pixels * OFFSETS_A_PIXEL), -OFFSETS_A_PIXEL, OFFSETS_A_PIXEL - 1);
    return (U32)offset % (1u << OFFSET_BITS) << (OFFSET_BITS * (SAMPLE_BATCH - 1 - sample));
}

// Draws the canvas's sample, and the rest of its batch.
static bool queue_sweep(const Marcher *marcher, Canvas canvas, trc_error *error) {
    const DrawJob *job = &marcher->job;
    const PreparedFrame *prepared = job->prepared;
    SweepShape shape = marcher->shape;
    SweepPlan plan = marcher->plan;
    plan.samples = shape.batches_samples ? MIN(SAMPLE_BATCH, canvas.samples - canvas.taken) : 1;
    for (int i = 1; i < plan.samples; i++) {
        Canvas later = sample_canvas(prepared->settings, &prepared->frame, canvas.taken + i);
        plan.x_offsets |= packed_offset((later.x_first - canvas.x_first) * plan.per_pitch, i);
        plan.y_offsets |= packed_offset((later.y_first - canvas.y_first) * plan.per_pitch, i);
    }
    // Baked rows cost each column no more than one wave would.
    double columns_at_once = launch_work(job) * (plan.rows.points ? sea_cost(&prepared->sea) : 1) /
                             MAX(plan.rows.count * plan.bands * plan.samples, 1);
    int most = MOST_SKY_COLUMNS * (int)CLAMP(columns_at_once / MOST_SKY_COLUMNS, 1, TRC_MAX_SIDE);
    for (plan.first_column = 0; plan.first_column < canvas.width; plan.first_column += most) {
        int columns = MIN(canvas.width - plan.first_column, most);
        int sky_groups = plan.sky.first_row < canvas.high_row
                             ? groups_for(columns, SKY_COLUMNS(shape.columns, device_lanes(job->device)))
                             : 0;
        plan.tiles = plan.bands ? groups_for(columns, shape.columns) : 0;
        Launch *launch = LAUNCH(marcher->sweep, (size_t)(plan.tiles + sky_groups), (size_t)MAX(plan.bands, 1),
                                VALUE_ARGUMENT(plan), BUFFER_ARGUMENT(marcher->memory->baked),
                                BUFFER_ARGUMENT(marcher->memory->left_tiles));
        launch->shared_bytes = stretch_bytes(shape, plan.band_rows);
        double share = plan.samples * (double)(plan.first_column + columns) / canvas.width;
        if (!launch_on_canvas(job, canvas, launch, error) || !tell_progress(job, canvas, share, error))
            return false;
    }
    return true;
}

static bool queue_sample(const DrawJob *job, void *context, Canvas canvas, trc_error *error) {
    const Marcher *marcher = context;
    const SweepPlan *plan = &marcher->plan;
    if (canvas.taken % 2)
        canvas.later_means = marcher->second_means;
    else
        canvas.earlier_means = marcher->second_means;
    bool is_drawn = marcher->shape.batches_samples && canvas.taken % SAMPLE_BATCH > 0;
    if (!is_drawn && !queue_sweep(marcher, canvas, error))
        return false;
    LeftTiles left = {plan->bands, canvas.low_row, plan->band_rows,
                      g_bit_nth_lsf((gulong)marcher->shape.columns, -1)};
    canvas.high_row = plan->sky.first_row;
    return !marcher->walker.kernel ||
           queue_walks(job, marcher->walker, canvas, left, marcher->memory->left_tiles, error);
}

static bool can_sweep(const DrawJob *job) {
    const Settings *settings = job->prepared->settings;
    // Knots give no rest point or layers.
    if (LOOK_HAS(settings->look, TRAIT_REST_POINT) || job->has_layers)
        return false;
    // A CPU that runs a GPU's groups would take many minutes to compile their barriers.
    return !device_limits(job->device)->is_cpu || device_lanes(job->device) > 1;
}

static bool queue(void *memory, const DrawJob *job, trc_error *error) {
    if (sea_is_tiled(&job->prepared->sea))
        return queue_tile_march(job, &((MarchMemory *)memory)->found, error);
    Marcher marcher = {.job = *job, .memory = memory};
    if (!can_sweep(job) || !shape_sweep(job, &marcher.shape, &marcher.plan))
        return walk_method.queue(NULL, job, error);
    marcher.sweep = sweep_kernel(job, marcher.shape, error);
    return marcher.sweep && (marcher.plan.least_stiffness == 0.0f || prepare_walks(&marcher, error)) &&
           (marcher.plan.rows.points == 0 || queue_bake(&marcher, error)) &&
           queue_samples(&marcher.job, queue_sample, &marcher, error);
}

static void *create(Device *device G_GNUC_UNUSED, trc_error *error G_GNUC_UNUSED) {
    return g_new0(MarchMemory, 1);
}

static void destroy(void *kept) {
    MarchMemory *memory = kept;
    buffer_free(memory->baked);
    buffer_free(memory->left_tiles);
    buffer_free(memory->means);
    buffer_free(memory->found);
    g_free(memory);
}

const Method march_method = {"march", METHOD_IS_EXACT | METHOD_COUNTS_WORK | METHOD_READS_TILES,
                             .create = create, .destroy = destroy, .queue = queue};
