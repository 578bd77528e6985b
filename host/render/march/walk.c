#include "render/march/walk.h"

#include "render/methods.h"
#include "sea/statistics.h"

// A column is only nearly a vertical plane, so on steeper water a ray may hit nearer than the one under it.
static const float MOST_RUN_SLOPE = 1.5f;
enum { GPU_GROUP = 128, CPU_RUN = 64, CPU_LEFT_RUN = 2 };
// A compute unit holds at least this many groups, so a launch that shares out its blocks has no more.
enum { RESIDENT_GROUPS = 4 };
G_STATIC_ASSERT(MOST_WALK_BLOCKS *WALK_COLUMNS >= TRC_MAX_SIDE);

// Short runs keep a GPU evenly busy where a ray starts cheaply and costs much to shade, and on the tiles that
// the sweep has left, which are too few to fill it.
static int longest_run(const DrawJob *job, bool are_left_tiles) {
    int look = job->prepared->settings->look;
    if (device_lanes(job->device) > 1)
        return are_left_tiles ? CPU_LEFT_RUN : CPU_RUN;
    if (are_left_tiles || look == LOOK_POND)
        return 1;
    return look == LOOK_DAYLIGHT ? 5 : 8;
}

Walker walker_for(const DrawJob *job, bool is_mostly_idle, trc_error *error) {
    // A GPU would spend microseconds on starting an idle group for each block.
    bool shares_blocks = is_mostly_idle && device_lanes(job->device) == 1;
    int group_size =
        device_group_size(job->device, (int)MIN(GPU_GROUP, device_limits(job->device)->group_size));
    // Left to itself a compiler takes too few registers to load a table's waves ahead, and spills.
    int resident = sea_has_table(&job->prepared->sea) ? RESIDENT_GROUPS : 0;
    KernelSpec walk = {.file = "entry/walk.cl",
                       .entry = "walk",
                       .group_size = group_size,
                       .defines = {{"SHARED_ROWS", shared_rows(job)},
                                   {"SHARES_BLOCKS", shares_blocks},
                                   {"RESIDENT_GROUPS", resident}},
                       .awaits = shares_blocks};
    specialize_kernel(&walk, job);
    return (Walker){device_kernel(job->device, &walk, error), shares_blocks};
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
    int across = walker.shares_blocks ? RESIDENT_GROUPS * device_info(job->device)->compute_units
                                      : groups_for(canvas.width, WALK_COLUMNS);
    for (Canvas part = canvas; part.low_row < canvas.high_row; part.low_row = part.high_row) {
        part.high_row = MIN(part.low_row + rows, canvas.high_row);
        WalkPlan plan = {left, run, sea_bands(job, part, band),
                         groups_for(part.high_row - part.low_row, band), across};
        if (!launch_on_canvas(job, part,
                              LAUNCH(walker.kernel, (size_t)across,
                                     walker.shares_blocks ? 1 : (size_t)plan.bands, VALUE_ARGUMENT(plan),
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
