#include "sea/state.h"

#include "sea/breaking.h"
#include "sea/filter.h"
#include "sea/outlines.h"

#include "kernels/sea/invert.h"

// The Metal shader's sheet, around the eye.
static const float SHEET_HALF_WIDTH = 26.7313305f; // 6 tan(1.35)
static const float SHEET_NEAR = 1.0f, SHEET_FAR = 71.0f;
static const float VAST = 1e30f;
// Where the looks have blended the water into the background.
static const float SIGHT = 64.0f;
// How far rays are followed over waves that never fade.
static const float UNFADED_REACH = 1e4f;
// m. A filter may have faded waves right under the eye.
static const double LEAST_FADE = 0.1;

V2 wave_sway(Wave wave) {
    return scale2(wave.pinch, MIN(1.0f, wave.amplitude * 1e4f));
}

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
    state->filtered = g_renew(trc_wave, state->filtered, (size_t)rows);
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
                  .pinch = v2((float)pinch_x, (float)pinch_z),
                  .kxx = (float)(pinch_x * kx),
                  .kxz = (float)(pinch_x * kz),
                  .kzz = (float)(pinch_z * kz),
                  .frequency = (float)wave->frequency};
}

// Bounds on the second derivatives of height (x) and of sideways movement (z), `range` metres out.
static V2 bends_at(const SeaState *state, float range) {
    SineSum height = {0}, pinch = {0};
    for (int i = 0; i < state->count; i++) {
        Wave wave = state->waves[i];
        float presence = wave.fade_bias + wave.fade_slope * range;
        if (presence <= 0.0f)
            break;
        float weight = ease(MIN(presence, 1.0f)) * dot2(wave.k, wave.k);
        sine_sum_add(&height, weight * wave.amplitude);
        sine_sum_add(&pinch, weight * length2(wave_sway(wave)));
    }
    return v2(sine_sum_bound(height, BEND_DEVIATIONS), sine_sum_bound(pinch, BEND_DEVIATIONS));
}

static Bend widened(Bend bend, float here, float range) {
    float spread = here * (1.1f * range);
    return (Bend){bend.most, MAX(bend.spread, spread), MAX(bend.steep, spread * sqrtf(range))};
}

static void bound_bends(SeaState *state, double first_fade, double last_fade) {
    V2 most = bends_at(state, 0.0f);
    float start = isfinite(last_fade) ? 0.0f : VAST;
    Bend height = {most.x, start, start}, pinch = {most.z, start, start};
    // A spectrum's fades span many more octaves than the Metal shader's.
    int samples = !isfinite(last_fade) ? 0 : last_fade / first_fade > 100 ? 24 : 8;
    for (int i = 0; i < samples; i++) {
        float range = (float)first_fade * powf((float)(last_fade / first_fade), (float)i / (float)samples);
        V2 here = bends_at(state, range);
        height = widened(height, here.x, range);
        pinch = widened(pinch, here.z, range);
    }
    state->sea.height_bend = height;
    state->sea.pinch_bend = pinch;
}

static int count_sturdy_blocks(const SeaState *state) {
    int end = SEA_WAVES;
    while (end < state->count && pinch_share(state->waves[end], 1.0f) == 1.0f)
        end++;
    return (end - SEA_WAVES) / WAVE_BLOCK;
}

static void bound_extent(SeaState *state, const Settings *settings, double last_fade) {
    SineSum height = {0}, sway = {0};
    for (int i = 0; i < state->count; i++) {
        sine_sum_add(&height, state->waves[i].amplitude);
        sine_sum_add(&sway, length2(wave_sway(state->waves[i])));
    }
    Sea *sea = &state->sea;
    sea->crest = sine_sum_bound(height, NEVER_DEVIATIONS);
    sea->reach = sine_sum_bound(sway, NEVER_DEVIATIONS);
    sea->calm = isfinite(last_fade) ? (float)last_fade : UNFADED_REACH;
    // The other looks have no haze to hide the waves in, and show them all.
    float far = isfinite(last_fade) ? 2.0f * sea->calm : sea->calm;
    sea->sight = settings->look <= LOOK_OCEAN ? SIGHT : hypotf(far, 2.0f * (float)settings->eye[1]);
    if (settings->extent == EXTENT_BASIN) {
        sea->centre = v2((float)-settings->eye[0], (float)-settings->eye[2]);
        sea->half_side = v2((float)(settings->basin[0] / 2), (float)(settings->basin[1] / 2));
        return;
    }
    bool open = settings->extent == EXTENT_OPEN;
    sea->centre = v2(0.0f, open ? 0.0f : 0.5f * (SHEET_NEAR + SHEET_FAR));
    sea->half_side = open ? v2(VAST, VAST) : v2(SHEET_HALF_WIDTH, 0.5f * (SHEET_FAR - SHEET_NEAR));
}

Surface sea_state_surface(const SeaState *state, V2 rest) {
    Surface surface = calm_surface();
    for (int i = 0; i < state->count; i++)
        surface = add_wave(surface, state->waves[i], wave_angle(state->waves[i], rest), length2(rest));
    return surface;
}

static void find_water_under_eye(SeaState *state, double eye_height) {
    V2 rest = v2(0.0f, 0.0f);
    Surface surface;
    for (int step = 0;; step++) {
        surface = sea_state_surface(state, rest);
        V2 miss = add2(rest, surface.shift);
        if (length2(miss) <= INVERT_TOLERANCE || step == INVERT_STEPS)
            break;
        rest = add2(rest, invert_step(surface, miss, state->sea.pinch_bend.most));
    }
    state->sea.eye_rest = rest;
    state->clearance = eye_height - surface.height;
}

static void update(SeaState *state, const trc_scene *scene, double time, Filter filter) {
    const Settings *settings = scene_settings(scene);
    size_t size = 0;
    const trc_wave *whole = trc_scene_waves(scene, &size);
    int count = (int)size;
    reserve_waves(state, count);
    trc_wave *waves = state->filtered;
    for (int i = 0; i < count; i++)
        waves[i] = filtered_wave(filter, whole[i]);
    sort_waves(state, waves, count);
    for (int i = 0; i < count + SEA_WAVES; i++)
        state->waves[i] = i < count ? kernel_wave(&waves[state->order[i]], settings->eye, time) : (Wave){0};
    memcpy(state->sea.waves, state->waves, sizeof state->sea.waves);
    state->sea.blocks = (MAX(count - SEA_WAVES, 0) + WAVE_BLOCK - 1) / WAVE_BLOCK;
    state->sea.rows = state->sea.blocks * WAVE_BLOCK;
    state->sea.sturdy_blocks = count_sturdy_blocks(state);
    // Several waves seldom all bend one way at once.
    state->sea.caution = count < 4 ? 1.0f : 0.5f;

    double last_fade = MAX(waves[state->order[0]].fade_end, LEAST_FADE);
    bound_bends(state, MAX(waves[state->order[count - 1]].fade_start, LEAST_FADE), last_fade);
    bound_extent(state, settings, last_fade);
    find_water_under_eye(state, settings->eye[1]);
}

void sea_state_update(SeaState *state, const trc_scene *scene, double time) {
    update(state, scene, time, (Filter){0});
}

void sea_state_for_frame(SeaState *state, const trc_scene *scene, const trc_frame *frame) {
    const Settings *settings = scene_settings(scene);
    update(state, scene, frame->time, filter_of(settings, frame));
    if (settings->look != LOOK_DAYLIGHT)
        return;
    // Rays from the eye skim a spectrum, whose waves bend every way, and so meet little of its bending.
    if (frame->method == TRC_METHOD_MARCH && settings->model == MODEL_SPECTRUM && state->count >= 64)
        state->sea.caution = 0.3f;
    outlines_update(state);
    whitecaps_update(state, settings, frame->time);
}

void sea_state_clear(SeaState *state) {
    g_free(state->filtered);
    g_free(state->waves);
    g_free(state->order);
    *state = (SeaState){0};
}
