#include "support/tracing.h"

void refine_to(trc_path *path, int samples) {
    trc_error error;
    while (trc_path_frame(path).samples < samples)
        if (!trc_path_refine(path, samples - trc_path_frame(path).samples, &error))
            fail_msg("%s", error.message);
}

trc_path *start_path(trc_renderer *renderer, const Shot *shot) {
    trc_error error;
    trc_path *path = trc_path_new(renderer, shot->scene, &shot->frame, &error);
    if (!path)
        fail_msg("%s\n%s", error.message, error.detail);
    return path;
}

trc_path_pixel *finish_path(trc_path *path, const Shot *shot, int samples) {
    refine_to(path, samples);
    trc_path_pixel *pixels = g_new(trc_path_pixel, shot_pixels(shot));
    assert_true(trc_path_read(path, pixels, NULL));
    return pixels;
}

trc_path_pixel *trace(trc_renderer *renderer, const Shot *shot, int samples) {
    g_autoptr(trc_path) path = start_path(renderer, shot);
    return finish_path(path, shot, samples);
}

double mean_channel(const Shot *shot, const trc_path_pixel *pixels, int channel) {
    double sum = 0;
    for (size_t i = 0; i < shot_pixels(shot); i++)
        sum += pixels[i].colour[channel];
    return sum / (double)shot_pixels(shot);
}

void expect_near(const Shot *shot, double actual, double expected, double share) {
    if (!(fabs(actual - expected) <= share * fabs(expected)))
        fail_msg("%s: %.6f, not %.6f", shot->words->str, actual, expected);
}

double reflectance(double outer) {
    double inner = asin(sin(outer) / INDEX);
    return (pow(sin(outer - inner) / sin(outer + inner), 2) +
            pow(tan(outer - inner) / tan(outer + inner), 2)) /
           2;
}

double rms_difference(const trc_path_pixel *one, const trc_path_pixel *other, size_t count) {
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += pow(one[i].colour[0] - other[i].colour[0], 2);
    return sqrt(sum / (double)count);
}

void expect_finite(trc_renderer *renderer, const Shot *shot, int samples) {
    g_autofree float *values = (float *)trace(renderer, shot, samples);
    for (size_t j = 0; j < shot_pixels(shot) * sizeof(trc_path_pixel) / sizeof(float); j++)
        if (!isfinite(values[j]))
            fail_msg("%s: value %zu is not finite", shot->words->str, j);
}
