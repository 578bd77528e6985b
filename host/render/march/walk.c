#include "render/march/walk.h"

#include "render/methods.h"
#include "sea/statistics.h"

// A column is only nearly a vertical plane, so on steeper water a ray may hit nearer than the one under it.
static const float MOST_RUN_SLOPE = 1.5f;
enum { GPU_GROUP = 128, CPU_RUN = 64, CPU_LEFT_RUN = 2 };
// A compute unit holds at least this many work-items, so a launch that shares out its rays has no more.
enum { RESIDENT_ITEMS = 512 };
// The fewest rays in a group whose items share out their waves. A few folds give each compute unit about one
// such group.
enum { SLICED_RAYS = 32 };
static const double SLICE_WORTH = 0.25;
G_STATIC_ASSERT(TRC_MAX_SIDE / NARROWEST_TILE <= MOST_TILES);

// Short runs keep a GPU evenly busy where a ray starts cheaply and costs much to shade, and on the slabs that
// the sweep has left, which are too few to fill it.
static int longest_run(const DrawJob *job, bool are_left_slabs) {
    int look = job->prepared->settings->look;
    if (device_lanes(job->device) > 1)
        return are_left_slabs ? CPU_LEFT_RUN : CPU_RUN;
    if (are_left_slabs || look == LOOK_POND)
        return 1;
    return look == LOOK_DAYLIGHT ? 5 : 8;
}

Walker walker_for(const DrawJob *job, bool is_mostly_idle, trc_error *error) {
    // A GPU would spend microseconds on starting an idle group for each block.
    bool shares_rays = is_mostly_idle && device_lanes(job->device) == 1;
    int units = device_info(job->device)->compute_units;
    int slices = shares_rays ? wave_slices(job, units, SLICED_RAYS, SLICE_WORTH) : 1;
    int usual_size = (int)MIN(GPU_GROUP, device_limits(job->device)->group_size);
    int group_size = device_group_size(job->device, MAX(usual_size, slices * SLICED_RAYS));
    // Left to itself a compiler takes too few registers to load a table's waves ahead, and spills.
    int resident = sea_has_table(&job->prepared->sea) ? RESIDENT_ITEMS / MAX(group_size, GPU_GROUP) : 0;
    KernelSpec walk = {.file = "entry/walk.cl",
                       .entry = "walk",
                       .group_size = group_size,
                       .defines = {{"SHARED_ROWS", shared_rows(job)},
                                   {"SHARES_RAYS", shares_rays},
                                   {"RAY_SLICES", slices},
                                   {"RESIDENT_GROUPS", resident}},
                       .awaits = shares_rays};
    specialize_kernel(&walk, job);
    return (Walker){device_kernel(job->device, &walk, error), shares_rays};
}

bool queue_walks(const DrawJob *job, Walker walker, Canvas canvas, LeftTiles left, const Buffer *words,
                 trc_error *error) {
    // Long runs save evaluations, but a small frame needs more lanes to fill the device.
    int lanes = kernel_spec(walker.kernel)->group_size * device_lanes(job->device);
    int room = canvas.width * (canvas.high_row - canvas.low_row) /
               (8 * lanes * device_info(job->device)->compute_units);
    room = (int)MIN(room, launch_work(job) / canvas.width * WALK_COLUMNS / lanes);
    int longest = longest_run(job, words != NULL);
    int run = sea_slope_bound(&job->prepared->sea) > MOST_RUN_SLOPE ? 1 : CLAMP(room, 1, longest);
    int band = run * lanes / WALK_COLUMNS, rows = launch_rows(job, band);
    int across = walker.shares_rays ? RESIDENT_ITEMS / lanes * device_info(job->device)->compute_units
                                    : groups_for(canvas.width, WALK_COLUMNS);
    for (Canvas part = canvas; part.low_row < canvas.high_row; part.low_row = part.high_row) {
        part.high_row = MIN(part.low_row + rows, canvas.high_row);
        WalkPlan plan = {left, run, sea_bands(job, part, band), across};
        int down = walker.shares_rays ? 1 : groups_for(part.high_row - part.low_row, band);
        if (!launch_on_canvas(job, part,
                              LAUNCH(walker.kernel, (size_t)across, (size_t)down, VALUE_ARGUMENT(plan),
                                     BUFFER_ARGUMENT(words)),
                              error) ||
            (!words && !tell_progress(job, canvas, share_under(canvas, part.high_row), error)))
            return false;
    }
    return true;
}

static bool queue_sample(const DrawJob *job, void *walker, Canvas canvas, trc_error *error) {
    return queue_walks(job, *(const Walker *)walker, canvas, (LeftTiles){0}, NULL, error);
}

static bool queue(void *memory G_GNUC_UNUSED, const DrawJob *job, trc_error *error) {
    Walker walker = walker_for(job, false, error);
    return walker.kernel && queue_samples(job, queue_sample, &walker, error);
}

const Method walk_method = {"walk", METHOD_IS_EXACT | METHOD_COUNTS_WORK, .queue = queue};
