// A path-traced frame that is refined step by step.
#include "trochoid/path.h"

#include "common/error.h"
#include "render/path/path.h"

G_STATIC_ASSERT(sizeof(trc_path_pixel) == sizeof(PathPixel));

typedef struct Band {
    Strip rows;
    size_t first; // of the frame's pixels
    Buffer *lights;
} Band;

struct trc_path {
    trc_renderer *renderer;
    trc_scene *scene;
    trc_frame frame; // with one sample, so that it is always valid
    int taken;
    GArray *bands;
    Caustics caustics;
};

#define FOR_BANDS(band, path)                                                                                \
    for (Band *band = (Band *)(void *)(path)->bands->data, *end = band + (path)->bands->len; band < end;     \
         band++)

// The renderer may have drawn something else since the last call.
static bool prepare(trc_path *path, Tracer *tracer, trc_error *error) {
    return renderer_prepare(path->renderer, path->scene, &path->frame, error) &&
           tracer_prepare(tracer, path->renderer, path->scene, &path->frame, error);
}

static size_t band_bytes(const Band *band) {
    return band_pixels(&band->rows) * sizeof(PathPixel);
}

static bool reserve_bands(trc_path *path, trc_error *error) {
    Strip whole = {path->scene, &path->frame, 0, path->frame.height};
    size_t first = 0;
    for (int row = whole.high_row; row > 0;) {
        Band band = {band_under(&whole, row), first, NULL};
        if (!buffer_reserve(path->renderer->device, &band.lights, band_bytes(&band), error))
            return false;
        g_array_append_val(path->bands, band);
        first += band_pixels(&band.rows);
        row = band.rows.low_row;
    }
    return true;
}

trc_path *trc_path_new(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                       trc_error *error) {
    trc_path *path = g_new0(trc_path, 1);
    *path =
        (trc_path){renderer, trc_scene_copy(scene), *frame, 0, g_array_new(FALSE, FALSE, sizeof(Band)), {0}};
    path->frame.method = TRC_METHOD_PATH;
    path->frame.samples = 1;
    Tracer tracer;
    if (prepare(path, &tracer, error) && reserve_bands(path, error))
        return path;
    trc_path_free(path);
    return NULL;
}

void trc_path_free(trc_path *path) {
    if (!path)
        return;
    FOR_BANDS(band, path)
    buffer_free(band->lights);
    buffer_free(path->caustics.words);
    g_array_unref(path->bands);
    trc_scene_free(path->scene);
    g_free(path);
}

bool trc_path_refine(trc_path *path, int most, trc_error *error) {
    if (most < 1 || path->taken >= TRC_MAX_SAMPLES)
        return fail(error, TRC_ERROR_INPUT,
                    "a pixel takes from 1 to %d samples; ask for a number in that range", TRC_MAX_SAMPLES);
    Tracer tracer;
    if (!prepare(path, &tracer, error))
        return false;
    tracer.caustics = &path->caustics;
    int samples = MIN(MIN(most, tracer.pass_samples), TRC_MAX_SAMPLES - path->taken);
    FOR_BANDS(band, path)
    if (!tracer_queue(&tracer, &band->rows, band->lights, path->taken, samples, error))
        return false;
    path->taken += samples;
    return device_finish(path->renderer->device, error);
}

trc_frame trc_path_frame(const trc_path *path) {
    trc_frame frame = path->frame;
    frame.samples = path->taken;
    return frame;
}

static bool check_begun(const trc_path *path, trc_error *error) {
    return path->taken > 0 ||
           fail(error, TRC_ERROR_INPUT, "there is no picture yet; call trc_path_refine first");
}

bool trc_path_picture(trc_path *path, uint8_t *rgba, trc_error *error) {
    trc_renderer *renderer = path->renderer;
    Tracer tracer;
    if (!check_begun(path, error) || !prepare(path, &tracer, error))
        return false;
    FOR_BANDS(band, path) {
        size_t size = band_pixels(&band->rows) * sizeof(U32);
        if (!buffer_reserve(renderer->device, &renderer->pixels, size, error) ||
            !tracer_develop(&tracer, &band->rows, band->lights, 0, error) ||
            !buffer_read(renderer->pixels, 0, rgba + band->first * sizeof(U32), size, error))
            return false;
    }
    return true;
}

bool trc_path_read(trc_path *path, trc_path_pixel *pixels, trc_error *error) {
    if (!check_begun(path, error))
        return false;
    FOR_BANDS(band, path)
    if (!buffer_read(band->lights, 0, pixels + band->first, band_bytes(band), error))
        return false;
    return true;
}

bool trc_path_restore(trc_path *path, const trc_path_pixel *pixels, int samples, trc_error *error) {
    if (samples < 1 || samples > TRC_MAX_SAMPLES)
        return fail(error, TRC_ERROR_INPUT, "%d samples is out of range: give from 1 to %d", samples,
                    TRC_MAX_SAMPLES);
    path->taken = 0;
    FOR_BANDS(band, path)
    if (!buffer_write(band->lights, 0, pixels + band->first, band_bytes(band), error))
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
        double scale = pixel_luminance(&pixels[i]) + 0.1 * mean + 1e-30;
        sum += pixels[i].variance / (scale * scale);
    }
    return sqrt(sum / (double)count / (frame->samples - 1));
}
