#include "render/path/path.h"

#include "device/speed.h"
#include "render/light.h"
#include "render/path/detail.h"
#include "render/path/water.h"
#include "scene/camera.h"

// Samples times waves in one launch, for each compute unit. A path's shading counts as this many waves.
static const double LAUNCH_WORK = 1 << 23, SHADING_WAVES = 24;
// Lanes that take fewer samples in a launch spend much of it waiting for the last. Unfiltered paths differ
// most in length.
enum { LEAST_FILTERED_PASS = 16, LEAST_GPU_PASS = 32, LEAST_CPU_PASS = 2, MOST_PASS = 256 };
enum { GPU_GROUP = 64, RESIDENT_GROUPS = 8 };
// The most work-items that share a pixel on a GPU, for each kind of path.
enum { DRY_SHARERS = 16, WET_SHARERS = 2 };
static const float STEEP_VIEW = 0.5f; // the sine of a view down past which the water mirrors little
static const double GOLDEN_STEP = 0.6180339887498949; // spreads any run of instants evenly

static bool send_sky(const DrawJob *job, PathMemory *memory, trc_error *error) {
    Device *device = job->device;
    const PreparedFrame *prepared = job->prepared;
    SkyTables *tables = &memory->sky;
    if (memory->sky_sent && sky_tables_keep(tables, prepared->settings, &prepared->sky))
        return true;
    memory->sky_sent =
        sky_tables_build(tables, prepared->settings, &prepared->sky, error) &&
        buffer_fill(device, &memory->texels, tables->texels,
                    frame_has_baked_sky(prepared) ? sky_grid_bytes(&prepared->sky.grid)
                    : tables->texels              ? sizeof(V3)
                                                  : 0,
                    error) &&
        buffer_fill(device, &memory->cells, tables->cells,
                    (size_t)tables->sky.cell_columns * (size_t)tables->sky.cell_rows * sizeof(SkyCell),
                    error);
    return memory->sky_sent;
}

// Silent waves pad a short table, so that one kernel serves every count up to eight.
static bool load_kernels(Tracer *tracer, const Settings *settings, bool filters, trc_error *error) {
    Device *device = tracer->job.device;
    const SeaState *sea = &tracer->instant->sea;
    bool cloudy = tracer->memory->sky.sky.kind == SKY_IS_DAYLIGHT &&
                  LOOK_HAS(settings->look, TRAIT_DAY_SKY) && settings->clouds > 0;
    bool pond = settings->look == LOOK_POND, tiled = sea_is_tiled(sea);
    KernelSpec trace = {
        .file = "entry/path.cl",
        .entry = "trace",
        .group_size = device_group_size(device, GPU_GROUP),
        .defines = {{"PATHS", filters ? PATHS_DRY : PATHS_ALL},
                    {"MORE_WAVES", sea_has_table(sea)},
                    {"TILED", tiled},
                    {"CLOUDS", cloudy},
                    {"LOOK", LOOK_HAS(settings->look, TRAIT_KILN) ? LOOK_OCEAN : settings->look},
                    {"WAVES", pond && !tiled && sea_cost(sea) <= POND_WAVES ? POND_WAVES : SEA_WAVES},
                    {"RESIDENT_GROUPS", filters || !sea_has_table(sea) ? RESIDENT_GROUPS : 0}}};
    KernelSpec tonemap = {.file = "entry/tonemap.cl", .entry = "tonemap", .group_size = trace.group_size};
    KernelSpec dive = trace;
    dive.defines[0].value = PATHS_WET;
    KernelSpec photons = trace;
    photons.file = "entry/caustics.cl";
    photons.entry = "trace_photons";
    KernelSpec clear = photons;
    clear.entry = "clear_caustics";
    return (tracer->trace = device_kernel(device, &trace, error)) &&
           (!filters || (tracer->dive = device_kernel(device, &dive, error))) &&
           (tracer->tonemap = device_kernel(device, &tonemap, error)) &&
           (!pond || ((tracer->trace_photons = device_kernel(device, &photons, error)) &&
                      (tracer->clear_caustics = device_kernel(device, &clear, error))));
}

static void prepare_pond(Tracer *tracer, const PreparedFrame *prepared, V3 sunlight) {
    PathScene *scene = &tracer->scene;
    const PondLight *light = &prepared->light.pond;
    scene->water = pond_water(prepared->settings, light);
    scene->look.pond.map = pond_caustic_map(prepared->settings, &prepared->frame, prepared->camera,
                                            scene->water, tracer->open_sum.bounds.crest, sunlight);
    tracer->map_centre = scene->look.pond.map.centre;
    // Passes divide a run of samples, so that none is split.
    while (CAUSTIC_SAMPLES % tracer->pass_samples != 0)
        tracer->pass_samples--;
}

static Lens lens_of(const PreparedFrame *prepared) {
    const Settings *settings = prepared->settings;
    const double *eye = settings->eye, *aim = settings->aim;
    double to_aim = hypot(hypot(aim[0] - eye[0], aim[1] - eye[1]), aim[2] - eye[2]);
    return (Lens){.pitch = prepared->canvas.pitch,
                  .radius = (float)(settings->path.aperture / 2),
                  .focus = (float)(settings->path.focus > 0 ? settings->path.focus : to_aim)};
}

// Takes all that changes with the time.
static void take_instant(Tracer *tracer, const PreparedFrame *prepared) {
    const Settings *settings = prepared->settings;
    tracer->instant = prepared;
    tracer->scene.scenery = scenery_of(prepared);
    tracer->open_sum = prepared->sea.constants;
    tracer->open_sum.bounds.centre = v2(0.0f, 0.0f);
    tracer->open_sum.bounds.half_side = v2(VAST, VAST);
    tracer->plan.eye_side = prepared->sea.clearance > 0 ? 1.0f : -1.0f;
    tracer->plan.lens = lens_of(prepared);
    if (LOOK_HAS(settings->look, TRAIT_FOAM))
        tracer->scene.look.foam = foam_of(settings, prepared->frame.time);
    if (settings->look == LOOK_POND)
        tracer->scene.look.pond.ripples = prepared->light.pond.pond.ripples;
}

static void size_passes(Tracer *tracer, bool filters) {
    const PreparedFrame *prepared = tracer->job.prepared;
    bool on_cpu = device_lanes(tracer->job.device) > 1;
    // A path's mean length goes as the root of the longest ones'.
    double length = MAX(sqrt(light_lifetime(prepared->settings)) / 4, 1);
    tracer->launch_paths =
        LAUNCH_WORK * device_units(tracer->job.device) / (sea_cost(&prepared->sea) + SHADING_WAVES) / length;
    double samples = tracer->launch_paths / prepared->frame.width / prepared->frame.height;
    int served = tracer->plan.dive_samples, most_runs = MOST_PASS / served;
    int least = on_cpu ? LEAST_CPU_PASS : filters ? LEAST_FILTERED_PASS : LEAST_GPU_PASS;
    tracer->pass_samples = served * (int)CLAMP(samples, least, most_runs);
    tracer->trace_sharers = on_cpu || !filters ? 1 : DRY_SHARERS;
    tracer->dive_sharers = on_cpu ? 1 : WET_SHARERS;
}

// A sun is hard to find, but the pond has its photons. Under an overcast, a deep sea still gains from paths
// that always reflect.
static bool filtering_pays(const PreparedFrame *prepared, Sky sky, bool shows_depths) {
    const Settings *settings = prepared->settings;
    return !settings->path.exact && settings->look != LOOK_POND &&
           (sky.sun_share > 0.0f ||
            (settings->look == LOOK_DAYLIGHT && frame_has_baked_sky(prepared) && !shows_depths));
}

bool tracer_prepare(Tracer *tracer, PathMemory *memory, const DrawJob *job, trc_error *error) {
    const PreparedFrame *prepared = job->prepared;
    const Settings *settings = prepared->settings;
    if (!send_sky(job, memory, error))
        return false;
    PathTables tables = {.sky = memory->sky.sky};
    detail_tables_fill(&tables, prepared);
    if (!buffer_fill(job->device, &memory->tables, &tables, sizeof tables, error))
        return false;
    bool caustics = shows_caustics(settings, prepared->sea.clearance <= 0);
    bool filters = filtering_pays(prepared, tables.sky, caustics);
    bool mostly_mirrors = !caustics && !glows_brightly(settings) && -prepared->camera.forward.y < STEEP_VIEW;
    float foam_cover =
        LOOK_HAS(settings->look, TRAIT_WHITECAPS) ? prepared->sea.constants.whitecaps.mean : 0.0f;
    Water water = path_water(settings, tables.sky, whole_slope(&tables));
    *tracer = (Tracer){
        .job = *job,
        .memory = memory,
        .caustics = &memory->caustics,
        .scene = {.water = filters
                               ? filtered_water(settings, water, whole_slope(&tables), foam_cover, caustics)
                               : water},
        .plan = {.seed = (U32)settings->seed, .dive_samples = filters && mostly_mirrors ? RUN_SAMPLES : 1},
        .tonemapping = {.gain = (float)exp2(settings->path.exposure),
                        .clips = settings->path.tone == TONE_CLIP}};
    tracer->caustics->ready = false;
    take_instant(tracer, prepared);
    size_passes(tracer, filters);
    if (settings->look == LOOK_POND)
        prepare_pond(tracer, prepared, tables.sky.day.sunlight);
    return load_kernels(tracer, settings, filters, error);
}

static const trc_scene *scene_after(PathMemory *memory, const PreparedFrame *prepared, double seconds) {
    trc_scene_free(memory->moved);
    memory->moved = trc_scene_copy(prepared->scene);
    Settings settings = *scene_settings(memory->moved);
    camera_advance(&settings, seconds);
    scene_adopt(memory->moved, &settings, NULL); // only waves can be refused
    return memory->moved;
}

// The kernels measure everything from the eye, and filter by its pixels.
static bool follow_camera(Tracer *tracer, trc_error *error) {
    const Settings *frame = tracer->job.prepared->settings, *now = tracer->instant->settings;
    if (frame->look == LOOK_POND)
        tracer->scene.look.pond.map.centre =
            add2(tracer->map_centre,
                 v2((float)(frame->eye[0] - now->eye[0]), (float)(frame->eye[2] - now->eye[2])));
    PathTables tables = {.sky = tracer->memory->sky.sky};
    detail_tables_fill(&tables, tracer->instant);
    return buffer_fill(tracer->job.device, &tracer->memory->tables, &tables, sizeof tables, error);
}

bool tracer_expose(Tracer *tracer, int sample, trc_error *error) {
    const PreparedFrame *prepared = tracer->job.prepared;
    PathMemory *memory = tracer->memory;
    double shutter = prepared->settings->path.shutter;
    if (shutter == 0)
        return true;
    trc_frame frame = prepared->frame;
    int run = sample / RUN_SAMPLES;
    double seconds = shutter * remainder((run + 0.5) * GOLDEN_STEP, 1);
    bool moves = camera_blurs(prepared->settings);
    frame.time += seconds;
    frame_prepare_unchecked(&memory->instant,
                            moves ? scene_after(memory, prepared, seconds) : prepared->scene, &frame);
    take_instant(tracer, &memory->instant);
    if ((moves && !follow_camera(tracer, error)) ||
        !device_table_update(&memory->instant_sea, tracer->job.device, &memory->instant.sea, error))
        return false;
    tracer->job.table = memory->instant_sea.waves;
    return true;
}

int tracer_pass(const Tracer *tracer, int taken, int most) {
    int samples = MIN(most, tracer->pass_samples);
    if (tracer->job.prepared->settings->path.shutter > 0)
        return MIN(samples, RUN_SAMPLES - taken % RUN_SAMPLES);
    return tracer->trace_photons ? MIN(samples, CAUSTIC_SAMPLES - taken % CAUSTIC_SAMPLES) : samples;
}

bool tracer_launch(Tracer *tracer, const Launch *launch, double paths, trc_error *error) {
    Device *device = tracer->job.device;
    PathWatcher *watcher = &tracer->watcher;
    watcher->done += paths;
    return device_launch(device, launch, error) &&
           (!watcher->tell || (device_finish(device, error) &&
                               watcher->tell(watcher->user, watcher->done / watcher->total, error)));
}
