#include "render/film_yuv.h"

#include "common/error.h"
#include "render/methods.h"

size_t yuv_size(const trc_frame *frame) {
    size_t width = (size_t)frame->width, height = (size_t)frame->height;
    return width * height + 2 * ((width + 1) / 2) * ((height + 1) / 2);
}

// For the rasterizer's frames, and those of several strips.
static bool draw_through_host(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                              trc_error *error) {
    size_t size = (size_t)frame->width * (size_t)frame->height * sizeof(U32);
    g_autofree uint8_t *rgba = g_try_malloc(size);
    if (!rgba)
        return fail(error, TRC_ERROR_MEMORY, "not enough memory for a frame of %dx%d; ask for a smaller size",
                    frame->width, frame->height);
    return trc_render(renderer, scene, frame, rgba, error) &&
           buffer_reserve(renderer->device, &renderer->pixels, size, error) &&
           buffer_write(renderer->pixels, 0, rgba, size, error);
}

// Leaves the whole frame in the renderer's pixels.
static bool draw(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, trc_error *error) {
    if (!method_of(frame->method)->queue)
        return draw_through_host(renderer, scene, frame, error);
    if (!renderer_prepare(renderer, scene, frame, error))
        return false;
    Strip strip = renderer_strip(renderer, scene, frame, frame->height);
    return strip.low_row == 0 ? renderer_queue(renderer, &strip, error)
                              : draw_through_host(renderer, scene, frame, error);
}

bool render_yuv(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, uint8_t *planes,
                trc_error *error) {
    Device *device = renderer->device;
    if (!device_check_computes(device, error))
        return false;
    KernelSpec spec = {.file = "yuv.cl", .entry = "yuv", .group_size = device_lanes(device) > 1 ? 1 : 64};
    Kernel *kernel = device_kernel(device, &spec, error);
    if (!kernel || !draw(renderer, scene, frame, error) ||
        !buffer_reserve(device, &renderer->planes, yuv_size(frame), error))
        return false;
    KernelArgument arguments[] = {VALUE_ARGUMENT(frame->width), VALUE_ARGUMENT(frame->height),
                                  BUFFER_ARGUMENT(renderer->pixels), BUFFER_ARGUMENT(renderer->planes)};
    int columns = 2 * spec.group_size * device_lanes(device);
    Launch launch = {kernel,
                     {(size_t)((frame->width + columns - 1) / columns), (size_t)(frame->height + 1) / 2},
                     arguments,
                     G_N_ELEMENTS(arguments)};
    return device_launch(device, &launch, error) &&
           buffer_read(renderer->planes, 0, planes, yuv_size(frame), error);
}
