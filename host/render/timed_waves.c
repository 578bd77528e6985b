#include "render/timed_waves.h"

#include "kernels/sea/clock.h"

static U64 fixed_rate(double radians) {
    return (U64)llrint(ldexp(radians / (2 * G_PI), 64 - FIXED_PLACES));
}

bool upload_timed_waves(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame,
                        trc_error *error) {
    SeaState *state = &renderer->state;
    if (frame)
        sea_state_for_frame(state, scene,
                            &(trc_frame){frame->width, frame->height, 0, frame->method, frame->samples});
    else
        sea_state_update(state, scene, 0);
    size_t count = 0;
    const trc_wave *waves = trc_scene_waves(scene, &count);
    g_autofree WaveRates *rates = g_new(WaveRates, count);
    for (size_t i = 0; i < count; i++) {
        const trc_wave *wave = &waves[state->order[i]];
        rates[i] = (WaveRates){fixed_rate(wave->wavenumber * wave->heading_x),
                               fixed_rate(wave->wavenumber * wave->heading_z), fixed_rate(-wave->frequency)};
    }
    return buffer_reserve(renderer->device, &renderer->timed_waves, count * sizeof(Wave), error) &&
           buffer_reserve(renderer->device, &renderer->wave_rates, count * sizeof *rates, error) &&
           buffer_write(renderer->timed_waves, 0, state->waves, count * sizeof(Wave), error) &&
           buffer_write(renderer->wave_rates, 0, rates, count * sizeof *rates, error);
}
