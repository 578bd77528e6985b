#include "render/path/film.h"

#include "render/path/caustics.h"

// For each core of a CPU, in a launch that somebody waits for. In murky water a path costs ten times the
// usual.
static const int MOST_WATCHED_GROUPS = 64;

int film_pixel_count(const Film *film) {
    return film->width * (film->high_row - film->low_row);
}

size_t film_bytes(const Film *film) {
    return (size_t)film_pixel_count(film) * sizeof(PathPixel);
}

bool film_add_samples(const Film *film, Tracer *tracer, int taken, int samples, trc_error *error) {
    if (!caustics_queue(tracer, taken, error))
        return false;
    PathMemory *memory = tracer->memory;
    Canvas canvas = tracer->job.prepared->canvas;
    canvas.first_line_row = film->high_row - 1;
    canvas.taken = taken;
    canvas.samples = samples;

    int pixels = film_pixel_count(film);
    int group = kernel_spec(tracer->trace)->group_size * PATH_TILE(device_lanes(tracer->job.device));
    int launches = (int)ceil(pixels * (double)samples / tracer->launch_paths);
    int part = group * groups_for(groups_for(pixels, launches), group);
    const trc_device_info *device = device_info(tracer->job.device);
    if (tracer->watcher.tell && !device->is_gpu)
        part = MIN(part, group * MOST_WATCHED_GROUPS * device->compute_units);
    for (PathPlan plan = tracer->plan; plan.first_pixel < pixels; plan.first_pixel += part) {
        int count = MIN(part, pixels - plan.first_pixel);
        plan.end_pixel = plan.first_pixel + count;
        const Launch *launch =
            LAUNCH(tracer->trace, (size_t)groups_for(count, group), 1, VALUE_ARGUMENT(tracer->sea),
                   BUFFER_ARGUMENT(tracer->job.table), VALUE_ARGUMENT(tracer->job.prepared->camera),
                   VALUE_ARGUMENT(canvas), VALUE_ARGUMENT(tracer->scene), VALUE_ARGUMENT(plan),
                   BUFFER_ARGUMENT(memory->roughnesses), BUFFER_ARGUMENT(memory->texels),
                   BUFFER_ARGUMENT(memory->cells), BUFFER_ARGUMENT(tracer->caustics->words),
                   BUFFER_ARGUMENT(film->pixels));
        if (!tracer_launch(tracer, launch, (double)count * samples, error))
            return false;
    }
    return true;
}

bool film_tonemap(const Film *film, const Tracer *tracer, Buffer *rgba, int first, trc_error *error) {
    Tonemap tonemapping = tracer->tonemapping;
    tonemapping.pixels = film_pixel_count(film);
    tonemapping.first_output = first;
    return device_launch(tracer->job.device,
                         LAUNCH(tracer->tonemap, kernel_groups(tracer->tonemap, tonemapping.pixels), 1,
                                VALUE_ARGUMENT(tonemapping), BUFFER_ARGUMENT(film->pixels),
                                BUFFER_ARGUMENT(rgba)),
                         error);
}
