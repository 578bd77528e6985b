#include "film/yuv.h"

#include "common/error.h"
#include "render/launch.h"

static size_t chroma_size(int width, int height) {
    return (size_t)((width + 1) / 2) * (size_t)((height + 1) / 2);
}

size_t yuv_size(const trc_frame *frame) {
    return (size_t)frame->width * (size_t)frame->height + 2 * chroma_size(frame->width, frame->height);
}

// Converts the renderer's pixels, which hold `rows` of the frame from the even row `top` down.
static bool convert(trc_renderer *renderer, Kernel *kernel, const trc_frame *frame, int top, int rows,
                    uint8_t *planes, trc_error *error) {
    Device *device = renderer->device;
    size_t width = (size_t)frame->width, luma = width * (size_t)rows,
           chroma = chroma_size(frame->width, rows);
    if (!buffer_reserve(device, &renderer->planes, luma + 2 * chroma, error))
        return false;
    KernelArgument arguments[] = {VALUE_ARGUMENT(frame->width), VALUE_ARGUMENT(rows),
                                  BUFFER_ARGUMENT(renderer->pixels), BUFFER_ARGUMENT(renderer->planes)};
    int columns = 2 * kernel_spec(kernel)->group_size * device_lanes(device);
    Launch launch = {kernel,
                     {(size_t)groups_for(frame->width, columns), (size_t)groups_for(rows, 2)},
                     arguments,
                     G_N_ELEMENTS(arguments)};
    if (!device_launch(device, &launch, error))
        return false;
    if (rows == frame->height)
        return buffer_read(renderer->planes, 0, planes, luma + 2 * chroma, error);
    uint8_t *blue = planes + width * (size_t)frame->height + chroma_size(frame->width, top);
    uint8_t *red = blue + chroma_size(frame->width, frame->height);
    return buffer_read(renderer->planes, 0, planes + width * (size_t)top, luma, error) &&
           buffer_read(renderer->planes, luma, blue, chroma, error) &&
           buffer_read(renderer->planes, luma + chroma, red, chroma, error);
}

// For the rasterizer's frames, and those of several strips.
static bool render_through_host(trc_renderer *renderer, Kernel *kernel, const trc_scene *scene,
                                const trc_frame *frame, uint8_t *planes, trc_error *error) {
    size_t line = (size_t)frame->width * sizeof(U32);
    g_autofree uint8_t *rgba = g_try_malloc(line * (size_t)frame->height);
    if (!rgba)
        return fail(error, TRC_ERROR_MEMORY, "not enough memory for a frame of %dx%d; ask for a smaller size",
                    frame->width, frame->height);
    bool done = trc_render(renderer, scene, frame, rgba, error);
    int band =
        2 * groups_for(frame->height - renderer_strip(renderer, scene, frame, frame->height).low_row, 2);
    for (int top = 0; done && top < frame->height; top += band) {
        int rows = MIN(band, frame->height - top);
        size_t size = line * (size_t)rows;
        done = buffer_reserve(renderer->device, &renderer->pixels, size, error) &&
               buffer_write(renderer->pixels, 0, rgba + line * (size_t)top, size, error) &&
               convert(renderer, kernel, frame, top, rows, planes, error);
    }
    return done;
}

bool render_yuv(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, uint8_t *planes,
                trc_error *error) {
    Device *device = renderer->device;
    if (!device_check_computes(device, error))
        return false;
    KernelSpec spec = {
        .file = "entry/yuv.cl", .entry = "yuv", .group_size = device_lanes(device) > 1 ? 1 : 64};
    Kernel *kernel = device_kernel(device, &spec, error);
    if (!kernel || !renderer_prepare(renderer, scene, frame, error))
        return false;
    Strip strip = renderer_strip(renderer, scene, frame, frame->height);
    if (renderer->rasterizing || strip.low_row > 0)
        return render_through_host(renderer, kernel, scene, frame, planes, error);
    return renderer_queue(renderer, &strip, error) &&
           convert(renderer, kernel, frame, 0, frame->height, planes, error);
}
