#include "render/path/caustics.h"

#include "render/launch.h"

#include "kernels/path/pond.h"

// Texels along the map's side. Every group's lanes divide the step.
enum { SIDE_STEP = 64, LEAST_SIDE = 256, MOST_SIDE = 2048 };

// At the middle of the view, a texel is about as wide as a pixel.
static CausticMap map_of(const Tracer *tracer, const Settings *settings, const trc_frame *frame) {
    Camera camera = tracer->renderer->camera;
    float depth = tracer->water.depth, zoom = (float)settings->zoom;
    int pixels = MAX(frame->width, frame->height);
    // A view of the horizon has its nearest water below its middle.
    float fall = CLAMP(-camera.forward.y, MIN(0.5f / zoom, 0.7f), 1.0f);
    V2 heading = v2(-camera.right.z, camera.right.x), level = scale2(heading, sine_of(fall));
    V3 look = v3(level.x, -fall, level.z);
    V3 sunk = camera.height > 0.0f ? bend_into_pond(look, v3(0.0f, 1.0f, 0.0f)) : look;
    float in_air = MAX(camera.height, 0.0f) / fall;
    float in_water = MAX(depth + MIN(camera.height, 0.0f), 0.0f) / -sunk.y;
    float half_view = (in_air + in_water) * (float)pixels / (float)frame->height / zoom;
    float shortest = MAX(depth - tracer->sea.crest, 0.0f);
    return (CausticMap){
        .centre = along2(scale2(level, in_air), level_part(sunk), in_water),
        // Photons stray by a share of the depth, and must start about as densely as where they land.
        .reach = MAX(half_view, 0.5f * depth + tracer->sea.crest),
        .side = CLAMP(SIDE_STEP * groups_for(pixels, SIDE_STEP), LEAST_SIDE, MOST_SIDE),
        .shortest = shortest,
        .sunlight = tint(tracer->light.day.sunlight, transmitted(extinction_of(tracer->water), shortest))};
}

bool caustics_prepare(Tracer *tracer, const Settings *settings, const trc_frame *frame, trc_error *error) {
    tracer->map = map_of(tracer, settings, frame);
    KernelSpec spec = *kernel_spec(tracer->trace);
    spec.file = "entry/caustics.cl";
    spec.entry = "shine";
    tracer->shine = device_kernel(tracer->renderer->device, &spec, error);
    spec.entry = "darken";
    tracer->darken = tracer->shine ? device_kernel(tracer->renderer->device, &spec, error) : NULL;
    return tracer->darken != NULL;
}

static size_t groups_in_row(const Tracer *tracer) {
    return (size_t)(tracer->map.side / kernel_spec(tracer->shine)->group_size /
                    device_lanes(tracer->renderer->device));
}

static bool queue_layer(const Tracer *tracer, int layer, trc_error *error) {
    trc_renderer *renderer = tracer->renderer;
    int side = tracer->map.side, rows = (int)CLAMP(path_launch_samples(renderer) / side, 1, side);
    for (PhotonPlan plan = {tracer->plan.seed, (U32)layer, 0}; plan.first_row < side;
         plan.first_row += rows) {
        KernelArgument arguments[] = {VALUE_ARGUMENT(tracer->sea),
                                      VALUE_ARGUMENT(tracer->light),
                                      VALUE_ARGUMENT(tracer->water),
                                      VALUE_ARGUMENT(tracer->map),
                                      VALUE_ARGUMENT(plan),
                                      BUFFER_ARGUMENT(renderer->table),
                                      BUFFER_ARGUMENT(renderer->path->roughnesses),
                                      BUFFER_ARGUMENT(tracer->caustics->words)};
        Launch launch = {tracer->shine,
                         {groups_in_row(tracer), (size_t)MIN(rows, side - plan.first_row)},
                         arguments,
                         G_N_ELEMENTS(arguments)};
        if (!device_launch(renderer->device, &launch, error))
            return false;
    }
    return true;
}

bool caustics_queue(const Tracer *tracer, int sample, trc_error *error) {
    Caustics *caustics = tracer->caustics;
    Device *device = tracer->renderer->device;
    int run = sample / CAUSTIC_SAMPLES;
    if (caustics->ready && caustics->run == run)
        return true;
    caustics->ready = false;
    size_t side = (size_t)tracer->map.side;
    if (!buffer_reserve(device, &caustics->words, 3 * side * side * sizeof(U32), error))
        return false;
    KernelArgument arguments[] = {VALUE_ARGUMENT(tracer->map), BUFFER_ARGUMENT(caustics->words)};
    Launch darken = {tracer->darken, {3 * groups_in_row(tracer), side}, arguments, G_N_ELEMENTS(arguments)};
    bool queued = device_launch(device, &darken, error);
    for (int i = 0; queued && i < CAUSTIC_LAYERS; i++)
        queued = queue_layer(tracer, run * CAUSTIC_LAYERS + i, error);
    caustics->run = run;
    caustics->ready = queued;
    return queued;
}
