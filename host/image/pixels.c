// A frame's pixels in PNG and EXR files.
#include "failure.h"
#include "image/record.h"
#include "media/srgb_levels.h"

// One for each float of a trc_path_pixel. The first three serve any method.
static const char *const CHANNELS[] = {"R",        "G",        "B",      "variance.Y", "normal.X",
                                       "normal.Y", "normal.Z", "Z",      "albedo.R",   "albedo.G",
                                       "albedo.B", "foam.Y",   "water.Y"};
G_STATIC_ASSERT(G_N_ELEMENTS(CHANNELS) * sizeof(float) == sizeof(trc_path_pixel));

bool trc_image_write_png(trc_output *output, const trc_scene *scene, const trc_frame *frame,
                         const trc_device_info *device, const uint8_t *rgba, trc_error *error) {
    return write_recorded(output, scene, frame, device, rgba, NULL, error);
}

bool trc_image_check_exr(trc_error *error) {
    return check_exr_support(error);
}

bool trc_image_write_exr(trc_output *output, const trc_scene *scene, const trc_frame *frame,
                         const trc_device_info *device, const uint8_t *rgba, trc_error *error) {
    size_t pixels = (size_t)frame->width * (size_t)frame->height;
    g_autofree float *light = g_try_malloc_n(pixels, 3 * sizeof(float));
    if (!light)
        return trc_fail(error, TRC_ERROR_MEMORY, "not enough memory for an EXR of %dx%d; give a smaller size",
                        frame->width, frame->height);
    float levels[SRGB_LEVELS];
    srgb_linear_levels(levels);
    for (size_t i = 0; i < 3 * pixels; i++)
        light[i] = levels[rgba[i / 3 * 4 + i % 3]];
    FloatImage image = {frame->width, frame->height, CHANNELS, 3, .values = light};
    return write_recorded(output, scene, frame, device, NULL, &image, error);
}

static FloatImage layers_of(const trc_frame *frame, const trc_path_pixel *pixels) {
    return (FloatImage){frame->width, frame->height, CHANNELS, G_N_ELEMENTS(CHANNELS),
                        .values = (float *)pixels};
}

bool trc_image_write_layers(trc_output *output, const trc_scene *scene, const trc_frame *frame,
                            const trc_device_info *device, const trc_path_pixel *pixels, trc_error *error) {
    FloatImage image = layers_of(frame, pixels);
    return write_recorded(output, scene, frame, device, NULL, &image, error);
}

bool trc_image_write_checkpoint(trc_output *output, const trc_scene *scene, const trc_frame *frame,
                                const trc_device_info *device, const trc_path_pixel *pixels,
                                trc_error *error) {
    FloatImage image = layers_of(frame, pixels);
    image.uncompressed = true;
    return write_recorded(output, scene, frame, device, NULL, &image, error);
}

bool trc_image_read_layers(const char *path, const trc_frame *frame, trc_path_pixel *pixels,
                           trc_error *error) {
    FloatImage image = layers_of(frame, pixels);
    return read_exr(path, &image, error);
}
