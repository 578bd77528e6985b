// A path-traced frame that is refined step by step.
#include "trochoid/path.h"

#include "failure.h"
#include "render/path/caustics.h"
#include "render/path/film.h"
#include "render/renderer.h"

G_STATIC_ASSERT(sizeof(trc_path_pixel) == sizeof(PathPixel));

// Noise is judged against a pixel's own light plus this share of the frame's mean, so that black cannot rule.
static const double NOISE_FLOOR = 0.1;

struct trc_path {
    trc_renderer *renderer;
    trc_scene *scene;
    trc_frame frame; // with one sample, so that it is always valid
    int taken;
    Film *films; // from the top down: one, unless the frame is larger than the device's largest buffer
    int film_count;
    Caustics caustics;
};

#define FOR_FILMS(film, path)                                                                                \
    for (Film *film = (path)->films; film < (path)->films + (path)->film_count; film++)

// The renderer may have drawn something else since the last call.
static bool prepare(trc_path *path, Tracer *tracer, trc_error *error) {
    if (!renderer_prepare(path->renderer, path->scene, &path->frame, error))
        return false;
    DrawJob job = renderer_job(path->renderer, path->frame.height);
    return tracer_prepare(tracer, path->renderer->memories[TRC_METHOD_PATH], &job, error);
}

// The index of the film's first pixel in the frame.
static size_t first_pixel(const trc_path *path, const Film *film) {
    return (size_t)film->width * (size_t)(path->frame.height - film->high_row);
}

static bool reserve_films(trc_path *path, trc_error *error) {
    for (int row = path->frame.height; row > 0;) {
        path->films = g_renew(Film, path->films, (size_t)path->film_count + 1);
        Film *film = &path->films[path->film_count++];
        *film = (Film){path->frame.width, renderer_job(path->renderer, row).low_row, row, NULL};
        if (!buffer_reserve(path->renderer->device, &film->pixels, film_bytes(film), error))
            return false;
        row = film->low_row;
    }
    return true;
}

trc_path *trc_path_new(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                       trc_error *error) {
    trc_path *path = g_new0(trc_path, 1);
    *path = (trc_path){.renderer = renderer, .scene = trc_scene_copy(scene), .frame = *frame};
    path->frame.method = TRC_METHOD_PATH;
    path->frame.samples = 1;
    Tracer tracer;
    if (prepare(path, &tracer, error) && reserve_films(path, error))
        return path;
    trc_path_free(path);
    return NULL;
}

void trc_path_free(trc_path *path) {
    if (!path)
        return;
    FOR_FILMS (film, path)
        buffer_free(film->pixels);
    buffer_free(path->caustics.words);
    g_free(path->films);
    trc_scene_free(path->scene);
    g_free(path);
}

typedef struct Caller {
    bool (*progress)(void *user, double samples);
    void *user;
    int taken, samples; // before the pass, and in it
} Caller;

static bool tell_caller(void *user, double share_done, trc_error *error) {
    const Caller *caller = user;
    return caller->progress(caller->user, caller->taken + share_done * caller->samples) ||
           trc_fail(error, TRC_ERROR_CANCELLED, "the pass was cancelled");
}

bool trc_path_refine_watched(trc_path *path, int most, bool (*progress)(void *user, double samples),
                             void *user, trc_error *error) {
    if (most < 1 || path->taken >= TRC_MAX_SAMPLES)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "a pixel takes from 1 to %d samples; ask for a number in that range",
                        TRC_MAX_SAMPLES);
    Tracer tracer;
    if (!prepare(path, &tracer, error))
        return false;
    tracer.caustics = &path->caustics;
    int taken = path->taken, samples = tracer_pass(&tracer, taken, MIN(most, TRC_MAX_SAMPLES - taken));
    Caller caller = {progress, user, taken, samples};
    tracer.watcher = (PathWatcher){progress ? tell_caller : NULL, &caller,
                                   .total = (double)path->frame.width * path->frame.height * samples +
                                            caustics_photons(&tracer, taken, taken + samples)};
    path->taken = 0; // the pixels' counts differ until the pass ends
    FOR_FILMS (film, path)
        if (!film_add_samples(film, &tracer, taken, samples, error))
            return false;
    path->taken = taken + samples;
    return device_finish(path->renderer->device, error);
}

bool trc_path_refine(trc_path *path, int most, trc_error *error) {
    return trc_path_refine_watched(path, most, NULL, NULL, error);
}

trc_frame trc_path_frame(const trc_path *path) {
    trc_frame frame = path->frame;
    frame.samples = path->taken;
    return frame;
}

static bool check_begun(const trc_path *path, trc_error *error) {
    return path->taken > 0 ||
           trc_fail(error, TRC_ERROR_INPUT, "there is no picture yet; call trc_path_refine first");
}

bool trc_path_picture(trc_path *path, uint8_t *rgba, trc_error *error) {
    trc_renderer *renderer = path->renderer;
    Tracer tracer;
    if (!check_begun(path, error) || !prepare(path, &tracer, error))
        return false;
    FOR_FILMS (film, path) {
        size_t size = (size_t)film_pixel_count(film) * sizeof(U32);
        if (!buffer_reserve(renderer->device, &renderer->pixels, size, error) ||
            !film_tonemap(film, &tracer, renderer->pixels, 0, error) ||
            !buffer_read(renderer->pixels, 0, rgba + first_pixel(path, film) * sizeof(U32), size, error))
            return false;
    }
    return true;
}

bool trc_path_read(trc_path *path, trc_path_pixel *pixels, trc_error *error) {
    if (!check_begun(path, error))
        return false;
    FOR_FILMS (film, path)
        if (!buffer_read(film->pixels, 0, pixels + first_pixel(path, film), film_bytes(film), error))
            return false;
    return true;
}

bool trc_path_restore(trc_path *path, const trc_path_pixel *pixels, int samples, trc_error *error) {
    if (samples < 1 || samples > TRC_MAX_SAMPLES)
        return trc_fail(error, TRC_ERROR_INPUT, "%d samples is out of range: give from 1 to %d", samples,
                        TRC_MAX_SAMPLES);
    path->taken = 0;
    FOR_FILMS (film, path)
        if (!buffer_write(film->pixels, 0, pixels + first_pixel(path, film), film_bytes(film), error))
            return false;
    path->taken = samples;
    return true;
}

static double pixel_luminance(const trc_path_pixel *pixel) {
    return fabsf(luminance(v3(pixel->colour[0], pixel->colour[1], pixel->colour[2])));
}

double trc_path_noise(const trc_frame *frame, const trc_path_pixel *pixels) {
    if (frame->samples < 2)
        return INFINITY;
    size_t count = (size_t)frame->width * (size_t)frame->height;
    double mean = 0, sum = 0;
    for (size_t i = 0; i < count; i++)
        mean += pixel_luminance(&pixels[i]) / (double)count;
    for (size_t i = 0; i < count; i++) {
        double scale = pixel_luminance(&pixels[i]) + NOISE_FLOOR * mean + 1e-30;
        sum += pixels[i].variance / (scale * scale);
    }
    return sqrt(sum / (double)count / (frame->samples - 1));
}
