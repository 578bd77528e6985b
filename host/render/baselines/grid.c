#include "render/methods.h"

#include "render/launch.h"
#include "render/march/sweep_planner.h"
#include "render/mesh.h"

#include "kernels/shared/grid_plan.h"

// A group of the second stage, and log2 of the sides of its tile.
typedef struct TileShape {
    int group_size, width_shift, height_shift;
} TileShape;

typedef struct Rasterizer {
    trc_renderer *renderer;
    Mesh mesh;
    GridPlan plan;
    TileShape shape;
    int patches, batch; // patches in all, and in one batch
    int tile_rows;
    Kernel *patch_kernel, *tile_kernel;
} Rasterizer;

// The most that one batch's corners take, and likewise its bins.
static const size_t BATCH_BYTES = (size_t)128 << 20;
// The work-items that CUDA should fit on a multiprocessor, by sparing registers.
enum { RESIDENT_ITEMS = 1280 };

// A large tile shares its set-up among more pixels, but a small frame must still fill the device.
static TileShape shape_for(const Device *device, const Strip *strip) {
    if (device_lanes(device) > 1)
        return (TileShape){1, 7, 5};
    int pixels_a_unit =
        strip->frame->width * (strip->high_row - strip->low_row) / device_info(device)->compute_units;
    if (device_limits(device)->group_size < 256 || pixels_a_unit < 10000)
        return (TileShape){128, 5, 4};
    return (TileShape){256, 6, pixels_a_unit < 20000 ? 4 : 5};
}

static void plan_strip(Rasterizer *job, const Strip *strip) {
    GridPlan *plan = &job->plan;
    job->shape = shape_for(job->renderer->device, strip);
    // A finer mesh has more patches in flight, which hide the wait for the largest one that is splatted.
    plan->small_patch = CLAMP(job->mesh.columns * 4 / 3, 512, 1536);
    plan->width_shift = job->shape.width_shift;
    plan->height_shift = job->shape.height_shift;
    plan->tiles_across = groups_for(strip->frame->width, 1 << plan->width_shift);
    job->tile_rows = groups_for(strip->high_row - strip->low_row, 1 << plan->height_shift);
    plan->first_bin = 2 * splat_stride(*plan) * (job->tile_rows << plan->height_shift);
    plan->patches_across = groups_for(job->mesh.columns, PATCH_SQUARES);
    job->patches = plan->patches_across * groups_for(job->mesh.rows, PATCH_SQUARES);

    size_t room = MIN(BATCH_BYTES, device_limits(job->renderer->device)->buffer_size / 2);
    int binned = 32 * MAX((int)(room / sizeof(U32)) / (plan->tiles_across * job->tile_rows), 1);
    int held = (int)(room / (PATCH_CORNERS * sizeof(Vertex)));
    int most = (int)CLAMP(launch_work(job->renderer) / PATCH_CORNERS, 1, MIN(held, binned));
    job->batch = groups_for(job->patches, groups_for(job->patches, most));
    plan->bin_words = 1 + groups_for(job->batch, 32);
}

// Keeps a kernel from being compiled again for a value that it does not read.
static void fix_define(KernelSpec *spec, const char *name, int value) {
    for (size_t i = 0; i < KERNEL_MAX_DEFINES && spec->defines[i].name; i++)
        if (g_str_equal(spec->defines[i].name, name))
            spec->defines[i].value = value;
}

static bool load_kernels(Rasterizer *job, const Strip *strip, trc_error *error) {
    Device *device = job->renderer->device;
    // A CPU would gain less from special cases than it spends compiling them.
    bool on_cpu = device_lanes(device) > 1;
    KernelSpec patches = {
        .file = "entry/grid_patches.cl", .entry = "grid_patches", .group_size = on_cpu ? 1 : PATCH_CORNERS};
    if (job->renderer->grid.narrow_atomics)
        patches.defines[0] = (KernelDefine){"NARROW_ATOMICS", 1};
    KernelSpec tiles = {.file = "entry/grid_tiles.cl",
                        .entry = "grid_tiles",
                        .group_size = job->shape.group_size,
                        .defines = {{"TILE_WIDTH", 1 << job->shape.width_shift},
                                    {"TILE_HEIGHT", 1 << job->shape.height_shift},
                                    {"RESIDENT_GROUPS", RESIDENT_ITEMS / job->shape.group_size},
                                    {"BATCHES", on_cpu || job->batch < job->patches},
                                    {"ONE_SAMPLE", !on_cpu && strip->frame->samples == 1}}};
    specialize_for_scene(&patches, job->renderer, strip->scene);
    specialize_for_scene(&tiles, job->renderer, strip->scene);
    fix_define(&tiles, "WAVES", SEA_WAVES);
    fix_define(&tiles, "MORE_WAVES", 0);
    job->patch_kernel = device_kernel(device, &patches, error);
    job->tile_kernel = job->patch_kernel ? device_kernel(device, &tiles, error) : NULL;
    return job->tile_kernel != NULL;
}

// The second stage leaves the bins and splats empty, so only new ones, or those of a failed frame, are
// cleared.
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

static bool reserve_memory(const Rasterizer *job, const Strip *strip, trc_error *error) {
    Device *device = job->renderer->device;
    GridMemory *memory = &job->renderer->grid;
    size_t corners = (size_t)job->batch * PATCH_CORNERS;
    size_t words = (size_t)job->plan.first_bin +
                   (size_t)job->plan.tiles_across * (size_t)job->tile_rows * (size_t)job->plan.bin_words;
    size_t pixels = (size_t)strip->frame->width * (size_t)(strip->high_row - strip->low_row);
    return buffer_reserve(device, &memory->vertices, corners * sizeof(Vertex), error) &&
           reserve_empty_bins(device, memory, words * sizeof(U32), error) &&
           (job->batch == job->patches ||
            buffer_reserve(device, &memory->kept, pixels * sizeof(Fragment), error));
}

static bool queue_batch(const Rasterizer *job, Canvas canvas, int first_patch, trc_error *error) {
    trc_renderer *renderer = job->renderer;
    const GridMemory *memory = &renderer->grid;
    int patches = MIN(job->batch, job->patches - first_patch);
    GridPlan plan = job->plan;
    plan.first_patch = first_patch;
    plan.follows = first_patch > 0;
    plan.precedes = first_patch + patches < job->patches;
    plan.sea_tile_rows =
        groups_for(horizon_row(renderer->camera, canvas) - canvas.low_row, 1 << plan.height_shift);
    KernelArgument first[] = {VALUE_ARGUMENT(renderer->state.sea),
                              VALUE_ARGUMENT(renderer->camera),
                              VALUE_ARGUMENT(canvas),
                              VALUE_ARGUMENT(job->mesh),
                              VALUE_ARGUMENT(plan),
                              BUFFER_ARGUMENT(renderer->table),
                              BUFFER_ARGUMENT(memory->vertices),
                              BUFFER_ARGUMENT(memory->bins),
                              BUFFER_ARGUMENT(memory->bins)};
    KernelArgument second[] = {VALUE_ARGUMENT(renderer->camera),
                               VALUE_ARGUMENT(renderer->light),
                               VALUE_ARGUMENT(canvas),
                               VALUE_ARGUMENT(job->mesh),
                               VALUE_ARGUMENT(plan),
                               BUFFER_ARGUMENT(memory->vertices),
                               BUFFER_ARGUMENT(memory->bins),
                               BUFFER_ARGUMENT(memory->bins),
                               BUFFER_ARGUMENT(memory->kept),
                               BUFFER_ARGUMENT(renderer->pixels),
                               BUFFER_ARGUMENT(renderer->means)};
    Launch bin = {job->patch_kernel, {(size_t)patches, 1}, first, G_N_ELEMENTS(first)};
    Launch draw = {
        job->tile_kernel, {(size_t)plan.tiles_across, (size_t)job->tile_rows}, second, G_N_ELEMENTS(second)};
    return device_launch(renderer->device, &bin, error) && device_launch(renderer->device, &draw, error);
}

static bool queue_samples(const Rasterizer *job, const Strip *strip, trc_error *error) {
    for (int sample = 0; sample < strip->frame->samples; sample++) {
        Canvas canvas = strip_canvas(strip, sample);
        for (int patch = 0; patch < job->patches; patch += job->batch)
            if (!queue_batch(job, canvas, patch, error) ||
                !tell_progress(job->renderer, canvas, MIN((double)(patch + job->batch) / job->patches, 1),
                               error))
                return false;
        if (!pace_samples(job->renderer, sample, error))
            return false;
    }
    return true;
}

bool grid_queue(trc_renderer *renderer, const Strip *strip, trc_error *error) {
    Rasterizer job = {.renderer = renderer,
                      .mesh = mesh_of(scene_settings(strip->scene), &renderer->state, strip->frame)};
    plan_strip(&job, strip);
    if (load_kernels(&job, strip, error) && reserve_memory(&job, strip, error) &&
        queue_samples(&job, strip, error))
        return true;
    renderer->grid.empty_bytes = 0;
    return false;
}
