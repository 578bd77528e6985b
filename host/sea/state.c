#include "sea/state.h"

#include "sea/bounds.h"
#include "sea/breaking.h"
#include "sea/outlines.h"

static bool comes_before(const trc_wave *waves, int a, int b) {
    if (waves[a].fade_end != waves[b].fade_end)
        return waves[a].fade_end > waves[b].fade_end;
    return waves[a].wavenumber != waves[b].wavenumber ? waves[a].wavenumber < waves[b].wavenumber : a < b;
}

static void reserve_waves(SeaState *state, int count) {
    int rows = count + SEA_WAVES + WHITECAP_WAVES;
    if (rows <= state->capacity)
        return;
    state->capacity = rows;
    state->waves = g_renew(Wave, state->waves, (size_t)rows);
    state->faded = g_renew(trc_wave, state->faded, (size_t)rows);
    state->order = g_renew(int, state->order, (size_t)rows);
}

// An insertion sort, since the last frame's order is nearly always right.
static void sort_waves(SeaState *state, const trc_wave *waves, int count) {
    for (int i = 0; i < count; i++) {
        int index = count == state->count ? state->order[i] : i, place = i;
        for (; place > 0 && comes_before(waves, index, state->order[place - 1]); place--)
            state->order[place] = state->order[place - 1];
        state->order[place] = index;
    }
    state->count = count;
}

static Squash squash_of(const trc_wave *wave) {
    double pinch_x = wave->pinch * wave->heading_x, pinch_z = wave->pinch * wave->heading_z;
    double kx = wave->wavenumber * wave->heading_x, kz = wave->wavenumber * wave->heading_z;
    return (Squash){(float)(pinch_x * kx), (float)(pinch_x * kz), (float)(pinch_z * kz)};
}

static Wave kernel_wave(const trc_wave *wave, const double eye[3], double time) {
    double kx = wave->wavenumber * wave->heading_x, kz = wave->wavenumber * wave->heading_z;
    double pinch_x = wave->pinch * wave->heading_x, pinch_z = wave->pinch * wave->heading_z;
    double turns = (kx * eye[0] + kz * eye[2] - wave->frequency * time + wave->phase) / (2 * G_PI);
    double fade_length = wave->fade_end - wave->fade_start;
    bool fades = isfinite(wave->fade_end);
    return (Wave){.k = v2((float)kx, (float)kz),
                  .phase = (float)((turns - rint(turns)) * 2 * G_PI),
                  .amplitude = (float)wave->amplitude,
                  .fade_bias = fades ? (float)(wave->fade_end / fade_length) : 1.0f,
                  .fade_slope = fades ? (float)(-1 / fade_length) : 0.0f,
                  .pinch = v2((float)pinch_x, (float)pinch_z)};
}

static int count_sturdy_blocks(const SeaState *state) {
    int end = SEA_WAVES;
    while (end < state->count && pinch_share(state->waves[end], 1.0f) == 1.0f)
        end++;
    return (end - SEA_WAVES) / WAVE_BLOCK;
}

void sea_state_update(SeaState *state, const trc_scene *scene, double time, const SeaView *view) {
    size_t size = 0;
    const trc_wave *whole = trc_scene_waves(scene, &size);
    int count = (int)size;
    reserve_waves(state, count);
    trc_wave *waves = state->faded;
    for (int i = 0; i < count; i++)
        waves[i] = faded_wave(view, whole[i]);
    sort_waves(state, waves, count);
    for (int i = 0; i < count + SEA_WAVES; i++)
        state->waves[i] = i < count ? kernel_wave(&waves[state->order[i]], view->eye, time) : (Wave){0};

    WaveSum *sum = &state->constants.sum;
    G_STATIC_ASSERT(sizeof *sum == offsetof(WaveSum, whitecap_onset) + sizeof(float));
    *sum = (WaveSum){.blocks = (MAX(count - SEA_WAVES, 0) + WAVE_BLOCK - 1) / WAVE_BLOCK,
                     .sturdy_blocks = count_sturdy_blocks(state)};
    for (int i = 0; i < MIN(count, SEA_WAVES); i++) {
        sum->longest[i] = state->waves[i];
        sum->squashes[i] = squash_of(&waves[state->order[i]]);
    }
    state->rows = sum->blocks * WAVE_BLOCK;
    bounds_update(state, scene_settings(scene), view);
}

void sea_state_for_picture(SeaState *state, const trc_scene *scene, double time, const SeaView *view) {
    sea_state_update(state, scene, time, view);
    V2Lanes under_eye = {0}, rest = {0};
    SurfaceLanes surface;
    sea_invert(host_sea(state), &under_eye, INVERT_EXACTLY, &rest, &surface);
    state->constants.bounds.eye_rest = get_v2(&rest, 0);
    state->clearance = view->eye[1] - get_surface(&surface, 0).height;
    if (state->rows > 0)
        outlines_update(state);
    if (LOOK_HAS(scene_settings(scene)->look, TRAIT_WHITECAPS))
        whitecaps_update(state, scene_settings(scene), time);
}

int sea_cost_at(const SeaState *state, float range) {
    int present = 0;
    for (int absent = state->count; present < absent;) {
        int middle = (present + absent) / 2;
        if (wave_presence(state->waves[middle], range) > 0)
            present = middle + 1;
        else
            absent = middle;
    }
    return present;
}

static U64 fixed_rate(double radians) {
    return (U64)llrint(ldexp(radians / (2 * G_PI), 64 - FIXED_PLACES));
}

void sea_timed_waves(const SeaState *state, TimedWave *rows) {
    for (int i = 0; i < state->count; i++) {
        const trc_wave *wave = &state->faded[state->order[i]];
        rows[i] = (TimedWave){state->waves[i],
                              squash_of(wave),
                              (float)wave->frequency,
                              {fixed_rate(wave->wavenumber * wave->heading_x),
                               fixed_rate(wave->wavenumber * wave->heading_z), fixed_rate(-wave->frequency)}};
    }
}

void sea_state_clear(SeaState *state) {
    g_free(state->faded);
    g_free(state->waves);
    g_free(state->order);
    *state = (SeaState){0};
}
