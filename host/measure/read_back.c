#include "measure.h"

#include "render/renderer.h"

bool trc_measure_read_back(trc_renderer *renderer, size_t size, int count, double *seconds,
                           trc_error *error) {
    Pinned *pinned = NULL;
    bool read =
        pinned_reserve(renderer->device, &pinned, size, error) &&
        buffer_fill(renderer->device, &renderer->pixels, memset(pinned_bytes(pinned), 1, size), size, error);
    gint64 started = g_get_monotonic_time();
    for (int i = 0; read && i < count; i++)
        read = buffer_read(renderer->pixels, 0, pinned_bytes(pinned), size, error);
    *seconds = (double)(g_get_monotonic_time() - started) / G_USEC_PER_SEC;
    pinned_free(pinned);
    return read;
}
