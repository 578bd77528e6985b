#include "render/timed_waves.h"

static void destroy(void *kept) {
    TimedWaves *waves = kept;
    sea_state_clear(&waves->state);
    buffer_free(waves->rows);
    g_free(waves);
}

const TimedWaves *send_timed_waves(trc_renderer *renderer, const trc_scene *scene, const SeaView *view,
                                   trc_error *error) {
    TimedWaves *waves = renderer_guest(renderer, "timed waves", sizeof *waves, destroy);
    sea_state_update(&waves->state, scene, 0, view);
    size_t size = (size_t)sea_cost(&waves->state) * sizeof(TimedWave);
    g_autofree TimedWave *rows = g_malloc(size);
    sea_timed_waves(&waves->state, rows);
    return buffer_fill(renderer->device, &waves->rows, rows, size, error) ? waves : NULL;
}
