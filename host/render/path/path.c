#include "render/path/path.h"

#include "render/path/water.h"

// Samples times waves in one launch, for each compute unit. A path's shading counts as this many waves.
static const double LAUNCH_WORK = 1 << 23, SHADING_WAVES = 24;
// Lanes that take fewer samples in a launch spend much of it waiting for the last.
enum { LEAST_GPU_PASS = 16, LEAST_CPU_PASS = 2, MOST_PASS = 256 };
enum { GPU_GROUP = 64 };

void path_memory_free(PathMemory *memory) {
    if (!memory)
        return;
    sky_tables_clear(&memory->sky);
    buffer_free(memory->texels);
    buffer_free(memory->cells);
    buffer_free(memory->roughnesses);
    buffer_free(memory->film);
    buffer_free(memory->caustics.words);
    g_free(memory);
}

static bool send(Device *device, Buffer **buffer, const void *data, size_t size, trc_error *error) {
    return size == 0 ||
           (buffer_reserve(device, buffer, size, error) && buffer_write(*buffer, 0, data, size, error));
}

static bool send_sky(trc_renderer *renderer, const Settings *settings, trc_error *error) {
    PathMemory *memory = renderer->path;
    SkyTables *tables = &memory->sky;
    if (memory->sky_sent && sky_tables_match(tables, settings))
        return true;
    memory->sky_sent =
        sky_tables_build(tables, settings, &renderer->light, error) &&
        send(renderer->device, &memory->texels, tables->texels,
             (size_t)tables->sky.map_width * (size_t)tables->sky.map_height * sizeof(V3), error) &&
        send(renderer->device, &memory->cells, tables->cells,
             (size_t)tables->sky.cell_columns * (size_t)tables->sky.cell_rows * sizeof(SkyCell), error);
    return memory->sky_sent;
}

// Silent waves pad a short table, so that one kernel serves every count up to eight.
static bool load_kernels(Tracer *tracer, const Settings *settings, trc_error *error) {
    Device *device = tracer->renderer->device;
    bool cloudy = tracer->renderer->path->sky.sky.kind == SKY_IS_DAYLIGHT && settings->look >= LOOK_POND &&
                  settings->clouds > 0;
    bool pond = settings->look == LOOK_POND;
    KernelSpec trace = {
        .file = "entry/path.cl",
        .entry = "trace",
        .group_size = device_lanes(device) > 1 ? 1 : GPU_GROUP,
        .defines = {{"MORE_WAVES", tracer->sea.blocks > 0},
                    {"CLOUDS", cloudy},
                    {"LOOK", settings->look == LOOK_DAYLIGHT ? LOOK_IS_DAYLIGHT
                             : pond                          ? LOOK_IS_POND
                                                             : LOOK_IS_OCEAN},
                    {"WAVES", pond && tracer->renderer->state.count <= POND_WAVES ? POND_WAVES : SEA_WAVES}}};
    KernelSpec tonemap = {
        .file = "entry/path_develop.cl", .entry = "develop", .group_size = trace.group_size};
    KernelSpec photons = trace;
    photons.file = "entry/caustics.cl";
    photons.entry = "shine";
    KernelSpec clear = photons;
    clear.entry = "darken";
    return (tracer->trace = device_kernel(device, &trace, error)) &&
           (tracer->tonemap = device_kernel(device, &tonemap, error)) &&
           (!pond || ((tracer->trace_photons = device_kernel(device, &photons, error)) &&
                      (tracer->clear_caustics = device_kernel(device, &clear, error))));
}

static void prepare_pond(Tracer *tracer, const Settings *settings, const trc_frame *frame) {
    const SkyTables *tables = &tracer->renderer->path->sky;
    if (tables->sky.kind != SKY_IS_DAYLIGHT) {
        tracer->light.day.sunlight = v3(0.0f, 0.0f, 0.0f);
        tracer->light.day.skylight = tables->skylight;
    }
    tracer->water = pond_water(settings, &tracer->light);
    // Passes divide a run of samples, so that none is split.
    while (CAUSTIC_SAMPLES % tracer->pass_samples != 0)
        tracer->pass_samples--;
    tracer->map = pond_caustic_map(settings, frame, tracer->renderer->camera, tracer->water,
                                   tracer->sea.crest, tracer->light.day.sunlight);
}

bool tracer_prepare(Tracer *tracer, trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                    trc_error *error) {
    const Settings *settings = scene_settings(scene);
    if (!renderer->path)
        renderer->path = g_new0(PathMemory, 1);
    float roughnesses[ROUGHNESS_ENTRIES];
    path_roughnesses(settings, &renderer->state, roughnesses);
    if (!send_sky(renderer, settings, error) ||
        !send(renderer->device, &renderer->path->roughnesses, roughnesses, sizeof roughnesses, error))
        return false;
    Sky sky = renderer->path->sky.sky;
    int least = device_lanes(renderer->device) > 1 ? LEAST_CPU_PASS : LEAST_GPU_PASS;
    double launch_paths =
        LAUNCH_WORK * device_info(renderer->device)->compute_units / (renderer->state.count + SHADING_WAVES);
    *tracer = (Tracer){
        .renderer = renderer,
        .caustics = &renderer->path->caustics,
        .sea = path_sea(&renderer->state),
        .light = renderer->light,
        .water = path_water(settings, sky, roughnesses[ROUGHNESS_ENTRIES - 1]),
        .plan = {.seed = (U32)settings->seed, .eye_side = renderer->state.clearance > 0 ? 1.0f : -1.0f},
        .development = {.gain = (float)exp2(settings->path.exposure),
                        .clips = settings->path.tone == TONE_CLIP},
        .launch_paths = launch_paths,
        .pass_samples = (int)CLAMP(launch_paths / frame->width / frame->height, least, MOST_PASS)};
    if (settings->look != LOOK_OCEAN && settings->look != LOOK_DAYLIGHT)
        tracer->light.foam = 0.0f;
    tracer->caustics->ready = false;
    if (settings->look == LOOK_POND)
        prepare_pond(tracer, settings, frame);
    return load_kernels(tracer, settings, error);
}

int tracer_pass(const Tracer *tracer, int taken, int most) {
    int samples = MIN(most, tracer->pass_samples);
    return tracer->trace_photons ? MIN(samples, CAUSTIC_SAMPLES - taken % CAUSTIC_SAMPLES) : samples;
}

bool tracer_launch(Tracer *tracer, const Launch *launch, double paths, trc_error *error) {
    Device *device = tracer->renderer->device;
    PathWatcher *watcher = &tracer->watcher;
    watcher->done += paths;
    return device_launch(device, launch, error) &&
           (!watcher->tell || (device_finish(device, error) &&
                               watcher->tell(watcher->user, watcher->done / watcher->total, error)));
}
