#include "render/path/path.h"

#include "render/launch.h"
#include "render/methods.h"
#include "render/path/caustics.h"
#include "render/path/water.h"

// Keeps a band's buffer under the 128 MiB that any device allows, and its indices exact in a float.
static const int BAND_PIXELS = 1 << 21;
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
    buffer_free(memory->lights);
    buffer_free(memory->caustics.words);
    g_free(memory);
}

static int group_size(const Device *device) {
    return device_lanes(device) > 1 ? 1 : GPU_GROUP;
}

double path_launch_samples(const trc_renderer *renderer) {
    return LAUNCH_WORK * device_info(renderer->device)->compute_units /
           (renderer->state.count + SHADING_WAVES);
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
        .group_size = group_size(device),
        .defines = {{"MORE_WAVES", tracer->sea.blocks > 0},
                    {"CLOUDS", cloudy},
                    {"LOOK", settings->look == LOOK_DAYLIGHT ? LOOK_IS_DAYLIGHT
                             : pond                          ? LOOK_IS_POND
                                                             : LOOK_IS_OCEAN},
                    {"WAVES", pond && tracer->renderer->state.count <= POND_WAVES ? POND_WAVES : SEA_WAVES}}};
    KernelSpec develop = {
        .file = "entry/path_develop.cl", .entry = "develop", .group_size = group_size(device)};
    tracer->trace = device_kernel(device, &trace, error);
    tracer->develop = tracer->trace ? device_kernel(device, &develop, error) : NULL;
    return tracer->develop != NULL;
}

static bool prepare_pond(Tracer *tracer, const Settings *settings, const trc_frame *frame, trc_error *error) {
    const SkyTables *tables = &tracer->renderer->path->sky;
    if (tables->sky.kind != SKY_IS_DAYLIGHT) {
        tracer->light.day.sunlight = v3(0.0f, 0.0f, 0.0f);
        tracer->light.day.skylight = tables->skylight;
    }
    tracer->water = pond_water(settings, &tracer->light);
    // Passes divide a run of samples, so that none is split.
    while (CAUSTIC_SAMPLES % tracer->pass_samples != 0)
        tracer->pass_samples--;
    return caustics_prepare(tracer, settings, frame, error);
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
    *tracer = (Tracer){
        .renderer = renderer,
        .caustics = &renderer->path->caustics,
        .sea = path_sea(&renderer->state),
        .light = renderer->light,
        .water = path_water(settings, sky, roughnesses[ROUGHNESS_ENTRIES - 1]),
        .plan = {.seed = (U32)settings->seed, .eye_side = renderer->state.clearance > 0 ? 1.0f : -1.0f},
        .development = {.gain = (float)exp2(settings->path.exposure),
                        .clips = settings->path.tone == TONE_CLIP},
        .pass_samples =
            (int)CLAMP(path_launch_samples(renderer) / frame->width / frame->height, least, MOST_PASS)};
    if (settings->look != LOOK_OCEAN && settings->look != LOOK_DAYLIGHT)
        tracer->light.foam = 0.0f;
    tracer->caustics->ready = false;
    return load_kernels(tracer, settings, error) &&
           (settings->look != LOOK_POND || prepare_pond(tracer, settings, frame, error));
}

Strip band_under(const Strip *whole, int high_row) {
    return (Strip){whole->scene, whole->frame,
                   MAX(high_row - BAND_PIXELS / whole->frame->width, whole->low_row), high_row};
}

size_t band_pixels(const Strip *band) {
    return (size_t)band->frame->width * (size_t)(band->high_row - band->low_row);
}

static bool queue_samples(const Tracer *tracer, const Strip *band, Buffer *lights, int taken, int samples,
                          trc_error *error) {
    trc_renderer *renderer = tracer->renderer;
    PathMemory *memory = renderer->path;
    trc_frame centred = *band->frame;
    centred.samples = 1;
    Canvas canvas = strip_canvas(&(Strip){band->scene, &centred, band->low_row, band->high_row}, 0);
    canvas.taken = taken;
    canvas.samples = samples;

    int pixels = (int)band_pixels(band);
    int group = group_size(renderer->device) * PATH_TILE(device_lanes(renderer->device));
    int launches = (int)ceil(pixels * (double)samples / path_launch_samples(renderer));
    int part = group * groups_for(groups_for(pixels, launches), group);
    for (PathPlan plan = tracer->plan; plan.first_pixel < pixels; plan.first_pixel += part) {
        plan.end_pixel = MIN(plan.first_pixel + part, pixels);
        KernelArgument arguments[] = {VALUE_ARGUMENT(tracer->sea),
                                      VALUE_ARGUMENT(renderer->camera),
                                      VALUE_ARGUMENT(tracer->light),
                                      VALUE_ARGUMENT(memory->sky.sky),
                                      VALUE_ARGUMENT(tracer->water),
                                      VALUE_ARGUMENT(canvas),
                                      VALUE_ARGUMENT(plan),
                                      BUFFER_ARGUMENT(renderer->table),
                                      BUFFER_ARGUMENT(memory->roughnesses),
                                      BUFFER_ARGUMENT(memory->texels),
                                      BUFFER_ARGUMENT(memory->cells),
                                      BUFFER_ARGUMENT(lights),
                                      VALUE_ARGUMENT(tracer->map),
                                      BUFFER_ARGUMENT(tracer->caustics->words)};
        size_t groups = (size_t)groups_for(plan.end_pixel - plan.first_pixel, group);
        if (!device_launch(renderer->device,
                           &(Launch){tracer->trace, {groups, 1}, arguments, G_N_ELEMENTS(arguments)}, error))
            return false;
    }
    return true;
}

bool tracer_queue(const Tracer *tracer, const Strip *band, Buffer *lights, int taken, int samples,
                  trc_error *error) {
    if (!tracer->shine)
        return queue_samples(tracer, band, lights, taken, samples, error);
    for (int end = taken + samples, part = 0; taken < end; taken += part) {
        part = MIN(end - taken, CAUSTIC_SAMPLES - taken % CAUSTIC_SAMPLES);
        if (!caustics_queue(tracer, taken, error) || !queue_samples(tracer, band, lights, taken, part, error))
            return false;
    }
    return true;
}

bool tracer_develop(const Tracer *tracer, const Strip *band, Buffer *lights, size_t first, trc_error *error) {
    Device *device = tracer->renderer->device;
    Development development = tracer->development;
    development.pixels = (int)band_pixels(band);
    development.first_output = (int)first;
    KernelArgument arguments[] = {VALUE_ARGUMENT(development), BUFFER_ARGUMENT(lights),
                                  BUFFER_ARGUMENT(tracer->renderer->pixels)};
    size_t groups = (size_t)groups_for(development.pixels, group_size(device) * device_lanes(device));
    return device_launch(device, &(Launch){tracer->develop, {groups, 1}, arguments, G_N_ELEMENTS(arguments)},
                         error);
}

static bool queue_band(const Tracer *tracer, const Strip *band, size_t first, trc_error *error) {
    trc_renderer *renderer = tracer->renderer;
    Buffer **lights = &renderer->path->lights;
    if (!buffer_reserve(renderer->device, lights, band_pixels(band) * sizeof(PathPixel), error))
        return false;
    for (int taken = 0, pass = 0; taken < band->frame->samples; taken += tracer->pass_samples, pass++)
        if (!tracer_queue(tracer, band, *lights, taken,
                          MIN(tracer->pass_samples, band->frame->samples - taken), error) ||
            !pace_samples(renderer, pass, error))
            return false;
    return tracer_develop(tracer, band, *lights, first, error);
}

bool path_queue(trc_renderer *renderer, const Strip *strip, trc_error *error) {
    Tracer tracer;
    if (!tracer_prepare(&tracer, renderer, strip->scene, strip->frame, error))
        return false;
    size_t first = 0;
    for (int row = strip->high_row; row > strip->low_row;) {
        Strip band = band_under(strip, row);
        if (!queue_band(&tracer, &band, first, error))
            return false;
        first += band_pixels(&band);
        row = band.low_row;
    }
    return true;
}
