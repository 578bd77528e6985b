#include "render/methods.h"

#include "render/tile_shading.h"

#include "kernels/shared/grid_plan.h"
#include "kernels/util/canvas.h"

// A group of the second stage, and log2 of the sides of its tile.
typedef struct TileShape {
    int group_size, width_shift, height_shift;
} TileShape;

// What is kept between the stages, as shared/grid_plan.h describes it.
typedef struct GridMemory {
    Buffer *vertices, *bins, *kept;
    Buffer *found;      // on a tiled sea, for its shading
    size_t empty_bytes; // of the bins, known to be zero once the queued work ends
} GridMemory;

typedef struct Rasterizer {
    GridMemory *memory;
    Mesh mesh;
    GridPlan plan;
    TileShape shape;
    int patches, batch; // patches in all, and in one batch
    int tile_rows;
    bool tiled; // whether the sea is
    Kernel *patch_kernel, *tile_kernel;
} Rasterizer;

// The most that one batch's corners take, and likewise its bins.
static const size_t BATCH_BYTES = (size_t)128 << 20;
// The work-items that CUDA should fit on a multiprocessor, by sparing registers. A pond's shading needs more
// of them.
enum { RESIDENT_ITEMS = 1280, RESIDENT_POND_ITEMS = 768 };
static const double SLICE_WORTH = 0.75;

// A large tile shares its set-up among more pixels, but a small frame must still fill the device.
static TileShape shape_for(const DrawJob *job) {
    const Device *device = job->device;
    if (device_lanes(device) > 1)
        return (TileShape){1, 7, 5};
    int pixels_a_unit = (int)job_pixels(job) / device_info(device)->compute_units;
    if (device_limits(device)->group_size < 256 || pixels_a_unit < 10000)
        return (TileShape){128, 5, 4};
    return (TileShape){256, 6, pixels_a_unit < 20000 ? 4 : 5};
}

// They lie a pixel outside the job's rows, and so hold for every sample.
static void bound_view(const DrawJob *job, ViewSide sides[VIEW_SIDES]) {
    Camera camera = job->prepared->camera;
    Canvas canvas = job->prepared->canvas;
    SeaBounds sea = job->prepared->sea.constants.bounds;
    V3 normals[VIEW_SIDES] = {
        along(camera.right, camera.forward, -screen_x(canvas, -2)),
        along(scale(camera.right, -1.0f), camera.forward, screen_x(canvas, canvas.width + 1)),
        along(camera.up, camera.forward, -screen_y(canvas, job->low_row - 2)),
        along(scale(camera.up, -1.0f), camera.forward, screen_y(canvas, job->high_row + 1))};
    for (int i = 0; i < VIEW_SIDES; i++) {
        V2 inward = level_part(normals[i]);
        sides[i] = (ViewSide){inward, normals[i].y * camera.height - fabsf(normals[i].y) * sea.crest -
                                          length2(inward) * sea.reach};
    }
}

static void plan_job(Rasterizer *grid, const DrawJob *job) {
    GridPlan *plan = &grid->plan;
    grid->shape = shape_for(job);
    bound_view(job, plan->sides);
    // A finer mesh has more patches in flight, which hide the wait for the largest one that is splatted.
    plan->small_patch =
        CLAMP(grid->mesh.columns * 4 / 3, grid->mesh.shape == MESH_IS_RINGS ? 1024 : 512, 1536);
    plan->width_shift = grid->shape.width_shift;
    plan->height_shift = grid->shape.height_shift;
    plan->tiles_across = groups_for(job->prepared->frame.width, 1 << plan->width_shift);
    grid->tile_rows = groups_for(job->high_row - job->low_row, 1 << plan->height_shift);
    plan->sky = plan_sky(job);
    plan->wet_tile_rows = groups_for(plan->sky.first_row - job->low_row, 1 << plan->height_shift);
    plan->first_bin = 2 * splat_stride(*plan) * (grid->tile_rows << plan->height_shift);
    plan->patches_across = groups_for(grid->mesh.columns, PATCH_SQUARES);
    grid->patches = plan->patches_across * groups_for(grid->mesh.rows, PATCH_SQUARES);

    size_t room = MIN(BATCH_BYTES, device_limits(job->device)->buffer_size / 2);
    int binned = 32 * MAX((int)(room / sizeof(U32)) / (plan->tiles_across * grid->tile_rows), 1);
    int held = (int)(room / (PATCH_CORNERS * sizeof(Vertex)));
    int most = (int)CLAMP(launch_work(job) / PATCH_CORNERS, 1, MIN(held, binned));
    grid->batch = groups_for(grid->patches, groups_for(grid->patches, most));
    plan->bin_words = 1 + groups_for(grid->batch, 32);
}

// Keeps a kernel from being compiled again for a value that it does not read.
static void fix_define(KernelSpec *spec, const char *name, int value) {
    for (size_t i = 0; i < KERNEL_MAX_DEFINES && spec->defines[i].name; i++)
        if (g_str_equal(spec->defines[i].name, name))
            spec->defines[i].value = value;
}

static bool load_kernels(Rasterizer *grid, const DrawJob *job, trc_error *error) {
    Device *device = job->device;
    // A CPU would gain less from special cases than it spends compiling them.
    bool on_cpu = device_lanes(device) > 1;
    int slices = wave_slices(job, grid->patches, PATCH_CORNERS, SLICE_WORTH);
    KernelSpec patches = {.file = "entry/grid_patches.cl",
                          .entry = "grid_patches",
                          .group_size = on_cpu ? 1 : slices * PATCH_CORNERS,
                          .defines = {{"WIDE_ATOMICS", device_limits(device)->wide_atomics},
                                      {"ALL_STURDY", is_all_sturdy(job)},
                                      {"SLICES", slices},
                                      {"SHARED_ROWS", slices > 1 ? shared_rows(job) : 0}},
                          // The loads of a sea's tiles could pass the wait.
                          .awaits = !grid->tiled};
    int resident = job->prepared->settings->look == LOOK_POND ? RESIDENT_POND_ITEMS : RESIDENT_ITEMS;
    KernelSpec tiles = {.file = "entry/grid_tiles.cl",
                        .entry = "grid_tiles",
                        .group_size = grid->shape.group_size,
                        .defines = {{"TILE_WIDTH", 1 << grid->shape.width_shift},
                                    {"TILE_HEIGHT", 1 << grid->shape.height_shift},
                                    {"RESIDENT_GROUPS", resident / grid->shape.group_size},
                                    {"BATCHES", on_cpu || grid->batch < grid->patches},
                                    {"ONE_SAMPLE", !on_cpu && job->prepared->frame.samples == 1},
                                    {"PALETTE_TABLE", job->shades != NULL}},
                        .awaits = true};
    specialize_kernel(&patches, job);
    specialize_kernel(&tiles, job);
    fix_define(&tiles, "WAVES", SEA_WAVES);
    fix_define(&tiles, "MORE_WAVES", 0);
    if (grid->tiled) {
        fix_define(&patches, "LOOK", LOOK_LIT);
        fix_define(&tiles, "LOOK", LOOK_LIT);
    }
    grid->patch_kernel = device_kernel(device, &patches, error);
    grid->tile_kernel = grid->patch_kernel ? device_kernel(device, &tiles, error) : NULL;
    return grid->tile_kernel != NULL;
}

// The second stage leaves the bins and splats empty, so only new ones, or a failed frame's, are cleared.
static bool reserve_empty_bins(Device *device, GridMemory *memory, size_t size, trc_error *error) {
    if (size <= memory->empty_bytes)
        return buffer_reserve(device, &memory->bins, size, error); // which then only notes the size
    memory->empty_bytes = 0;
    g_autofree void *zeros = g_malloc0(size);
    if (!buffer_reserve(device, &memory->bins, size, error) ||
        !buffer_write(memory->bins, 0, zeros, size, error))
        return false;
    memory->empty_bytes = size;
    return true;
}

static bool reserve_memory(const Rasterizer *grid, const DrawJob *job, trc_error *error) {
    Device *device = job->device;
    GridMemory *memory = grid->memory;
    size_t corners = (size_t)grid->batch * PATCH_CORNERS;
    size_t words = (size_t)grid->plan.first_bin +
                   (size_t)grid->plan.tiles_across * (size_t)grid->tile_rows * (size_t)grid->plan.bin_words;
    size_t pixels = job_pixels(job);
    return buffer_reserve(device, &memory->vertices, corners * sizeof(Vertex), error) &&
           reserve_empty_bins(device, memory, words * sizeof(U32), error) &&
           (!grid->tiled || buffer_reserve(device, &memory->found, found_bytes(job), error)) &&
           (grid->batch == grid->patches ||
            buffer_reserve(device, &memory->kept, pixels * sizeof(Fragment), error));
}

static bool queue_batch(const Rasterizer *grid, const DrawJob *job, Canvas canvas, int first_patch,
                        trc_error *error) {
    const GridMemory *memory = grid->memory;
    int patches = MIN(grid->batch, grid->patches - first_patch);
    GridPlan plan = grid->plan;
    plan.first_patch = first_patch;
    plan.follows = first_patch > 0;
    plan.precedes = first_patch + patches < grid->patches;
    plan.sea_tile_rows = sea_bands(job, canvas, 1 << plan.height_shift);
    int sky_groups =
        plan.precedes || grid->tiled ? 0 : groups_for(grid->tile_rows - plan.wet_tile_rows, SKY_TILE_ROWS);
    // Nothing may be binned where no group will empty the bin.
    Canvas wet = canvas;
    wet.high_row = MIN(canvas.high_row, canvas.low_row + (plan.wet_tile_rows << plan.height_shift));
    return device_launch(job->device,
                         LAUNCH(grid->patch_kernel, (size_t)patches, 1, SEA_ARGUMENTS_OF(job),
                                VALUE_ARGUMENT(job->prepared->camera), VALUE_ARGUMENT(wet),
                                VALUE_ARGUMENT(grid->mesh), VALUE_ARGUMENT(plan),
                                BUFFER_ARGUMENT(memory->vertices), BUFFER_ARGUMENT(memory->bins),
                                BUFFER_ARGUMENT(memory->bins)),
                         error) &&
           device_launch(job->device,
                         LAUNCH(grid->tile_kernel, (size_t)plan.tiles_across,
                                (size_t)(plan.wet_tile_rows + sky_groups),
                                VALUE_ARGUMENT(job->prepared->camera), SHADING_ARGUMENTS_OF(job),
                                VALUE_ARGUMENT(canvas), VALUE_ARGUMENT(grid->mesh), VALUE_ARGUMENT(plan),
                                BUFFER_ARGUMENT(memory->vertices), BUFFER_ARGUMENT(memory->bins),
                                BUFFER_ARGUMENT(memory->bins), BUFFER_ARGUMENT(memory->kept),
                                BUFFER_ARGUMENT(grid->tiled ? memory->found : job->pixels),
                                BUFFER_ARGUMENT(job->means)),
                         error);
}

static bool queue_sample(const DrawJob *job, void *context, Canvas canvas, trc_error *error) {
    const Rasterizer *grid = context;
    bool shows = !grid->tiled || grid->plan.wet_tile_rows > 0;
    for (int patch = 0; shows && patch < grid->patches; patch += grid->batch)
        if (!queue_batch(grid, job, canvas, patch, error) ||
            !tell_progress(job, canvas, MIN((double)(patch + grid->batch) / grid->patches, 1), error))
            return false;
    return !grid->tiled || queue_tile_shading(job, canvas, grid->memory->found, error);
}

static bool queue(void *memory, const DrawJob *job, trc_error *error) {
    Rasterizer grid = {
        .memory = memory, .mesh = job->prepared->mesh, .tiled = sea_is_tiled(&job->prepared->sea)};
    plan_job(&grid, job);
    if (load_kernels(&grid, job, error) && reserve_memory(&grid, job, error) &&
        queue_samples(job, queue_sample, &grid, error))
        return true;
    grid.memory->empty_bytes = 0;
    return false;
}

static void *create(Device *device G_GNUC_UNUSED, trc_error *error G_GNUC_UNUSED) {
    return g_new0(GridMemory, 1);
}

static void destroy(void *kept) {
    GridMemory *memory = kept;
    buffer_free(memory->vertices);
    buffer_free(memory->bins);
    buffer_free(memory->kept);
    buffer_free(memory->found);
    g_free(memory);
}

const Method grid_method = {"grid", METHOD_DRAWS_TRIANGLES | METHOD_READS_TILES, .create = create,
                            .destroy = destroy, .queue = queue};
