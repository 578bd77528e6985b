#include "render/path/film.h"

#include "render/launch.h"
#include "render/methods.h"
#include "render/path/caustics.h"

// The kernel finds a pixel's row in floats.
static const int EXACT_PIXELS = 1 << 21;
// A frame that is drawn at once goes band by band if its film would take more than a share of the device's
// memory. A band's film is under the 128 MiB that any device allows.
static const double MOST_MEMORY_SHARE = 1.0 / 16;
static const int BAND_PIXELS = 1 << 21;
// For each core of a CPU, in a launch that somebody waits for. In murky water a path costs ten times the
// usual.
static const int MOST_WATCHED_GROUPS = 64;

Film film_over(Strip strip, int most_pixels) {
    strip.low_row = MAX(strip.high_row - MIN(most_pixels, EXACT_PIXELS) / strip.frame->width, strip.low_row);
    return (Film){.rows = strip};
}

int film_pixel_count(const Film *film) {
    return film->rows.frame->width * (film->rows.high_row - film->rows.low_row);
}

size_t film_bytes(const Film *film) {
    return (size_t)film_pixel_count(film) * sizeof(PathPixel);
}

bool film_add_samples(const Film *film, Tracer *tracer, int taken, int samples, trc_error *error) {
    if (!caustics_queue(tracer, taken, error))
        return false;
    trc_renderer *renderer = tracer->renderer;
    PathMemory *memory = renderer->path;
    trc_frame centred = *film->rows.frame;
    centred.samples = 1;
    Canvas canvas =
        strip_canvas(&(Strip){film->rows.scene, &centred, film->rows.low_row, film->rows.high_row}, 0);
    canvas.taken = taken;
    canvas.samples = samples;

    int pixels = film_pixel_count(film);
    int group = kernel_spec(tracer->trace)->group_size * PATH_TILE(device_lanes(renderer->device));
    int launches = (int)ceil(pixels * (double)samples / tracer->launch_paths);
    int part = group * groups_for(groups_for(pixels, launches), group);
    const trc_device_info *device = device_info(renderer->device);
    if (tracer->watcher.tell && !device->is_gpu)
        part = MIN(part, group * MOST_WATCHED_GROUPS * device->compute_units);
    for (PathPlan plan = tracer->plan; plan.first_pixel < pixels; plan.first_pixel += part) {
        int count = MIN(part, pixels - plan.first_pixel);
        plan.end_pixel = plan.first_pixel + count;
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
                                      BUFFER_ARGUMENT(film->pixels),
                                      VALUE_ARGUMENT(tracer->map),
                                      BUFFER_ARGUMENT(tracer->caustics->words)};
        Launch launch = {
            tracer->trace, {(size_t)groups_for(count, group), 1}, arguments, G_N_ELEMENTS(arguments)};
        if (!tracer_launch(tracer, &launch, (double)count * samples, error))
            return false;
    }
    return true;
}

bool film_tonemap(const Film *film, const Tracer *tracer, int first, trc_error *error) {
    Device *device = tracer->renderer->device;
    Development development = tracer->development;
    development.pixels = film_pixel_count(film);
    development.first_output = first;
    KernelArgument arguments[] = {VALUE_ARGUMENT(development), BUFFER_ARGUMENT(film->pixels),
                                  BUFFER_ARGUMENT(tracer->renderer->pixels)};
    size_t groups = (size_t)groups_for(development.pixels,
                                       kernel_spec(tracer->tonemap)->group_size * device_lanes(device));
    return device_launch(device, &(Launch){tracer->tonemap, {groups, 1}, arguments, G_N_ELEMENTS(arguments)},
                         error);
}

// Lays the renderer's own film over all of `rows`, or else over their top band.
static bool borrow_film(trc_renderer *renderer, Strip rows, Film *film, trc_error *error) {
    Device *device = renderer->device;
    Buffer **kept = &renderer->path->film;
    *film = film_over(rows, G_MAXINT);
    if ((double)film_bytes(film) > MOST_MEMORY_SHARE * (double)device_info(device)->memory ||
        !buffer_reserve(device, kept, film_bytes(film), NULL))
        *film = film_over(rows, BAND_PIXELS);
    return buffer_reserve(device, kept, film_bytes(film), error) && (film->pixels = *kept);
}

static bool tell_renderer(void *user, double share_done, trc_error *error) {
    trc_renderer *renderer = user;
    renderer->onlooker.interval = 1; // quick launches of sky say nothing of the water's that follow
    return tell_progress(renderer, (Canvas){.samples = 1}, share_done, error);
}

bool path_queue(trc_renderer *renderer, const Strip *strip, trc_error *error) {
    Tracer tracer;
    if (!tracer_prepare(&tracer, renderer, strip->scene, strip->frame, error))
        return false;
    int width = strip->frame->width, goal = strip->frame->samples;
    tracer.watcher = (PathWatcher){.tell = renderer->onlooker.tell ? tell_renderer : NULL, .user = renderer};
    Film film;
    for (Strip rest = *strip; rest.high_row > rest.low_row; rest.high_row = film.rows.low_row) {
        if (!borrow_film(renderer, rest, &film, error))
            return false;
        int above = width * (strip->high_row - rest.high_row);
        double paths_a_pixel = goal + caustics_photons(&tracer, 0, goal) / film_pixel_count(&film);
        tracer.watcher.done = paths_a_pixel * above;
        tracer.watcher.total = paths_a_pixel * width * (strip->high_row - strip->low_row);
        for (int taken = 0, samples = 0, pass = 0; taken < goal; taken += samples, pass++) {
            samples = tracer_pass(&tracer, taken, goal - taken);
            if (!film_add_samples(&film, &tracer, taken, samples, error) ||
                !pace_samples(renderer, pass, error))
                return false;
        }
        if (!film_tonemap(&film, &tracer, above, error))
            return false;
    }
    return true;
}
