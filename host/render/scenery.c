#include "render/scenery.h"

#include "render/mesh.h"
#include "render/view.h"
#include "scene/wave_recipe.h"

// m. Patterns on open water repeat after this, so that their coordinates stay sharp in a float.
static const double PATTERN_PERIOD = 8192;
static const double RIPPLE_FREQUENCY = 1; // rad/s; each ripple's is a multiple
// The slope variance, along one axis, of ripples too short for any table.
static const float CALM_VARIANCE = 0.0005f;

static Scenery scenery_of(const Settings *settings, const SeaState *state, const trc_frame *frame,
                          Mesh mesh) {
    double period = settings->extent == EXTENT_BASIN ? (double)INFINITY : PATTERN_PERIOD;
    return (Scenery){
        .origin = v2((float)remainder(settings->eye[0], period), (float)remainder(settings->eye[2], period)),
        .half_side = settings->extent == EXTENT_BASIN ? state->sea.half_side : v2(1e18f, 1e18f),
        .shape = mesh.shape,
        .eye_height = (float)settings->eye[1],
        .pixel = view_canvas(settings, frame, 0).pitch,
        .sight = state->sea.sight,
        .clouds = (float)settings->clouds};
}

// Along one axis.
static float slope_variance(Wave wave) {
    return 0.25f * dot2(wave.k, wave.k) * wave.amplitude * wave.amplitude;
}

// A sea has about as much slope in each octave, so what has faded grows evenly with the range's logarithm.
// The ramp has the mean and the spread of the waves' own places on that axis.
static Roughness roughness_of(const SeaState *state) {
    Roughness roughness = {.least = CALM_VARIANCE};
    double mean = 0, square = 0;
    for (const Wave *wave = state->waves; wave < state->waves + state->count; wave++) {
        float half_gone = wave->fade_slope < 0.0f ? (0.65f - wave->fade_bias) / wave->fade_slope : INFINITY;
        if (half_gone <= 0.0f) {
            roughness.least += slope_variance(*wave);
        } else if (isfinite(half_gone)) {
            double place = log2f(half_gone);
            roughness.added += slope_variance(*wave);
            mean += slope_variance(*wave) * place;
            square += slope_variance(*wave) * place * place;
        }
    }
    if (roughness.added > 0.0f) {
        mean /= roughness.added;
        double width = sqrt(12 * MAX(square / roughness.added - mean * mean, 0) + 1);
        roughness.slope = (float)(1 / width);
        roughness.bias = (float)(0.5 - mean / width);
    }
    return roughness;
}

static Pond pond_of(const Settings *settings, const SeaState *state, double time) {
    double angle = looped(RIPPLE_FREQUENCY * settings->speed, settings->loop) * time +
                   RIPPLE_FREQUENCY * settings->time_offset;
    Pond pond = {.depth = (float)settings->depth,
                 .murk = (float)(2 * pow(1 - settings->clarity, 2)),
                 .ripples = (float)settings->ripples,
                 .clock = (float)remainder(angle, 2 * G_PI)};
    float variance = 0.0f;
    for (int i = 0; i < POND_WAVES; i++) {
        Wave wave = state->waves[i];
        pond.waves[i] = (PondWave){wave.k, wave.phase, wave.amplitude};
        variance += slope_variance(wave);
    }
    pond.stir = 7.0f * sqrtf(variance) + pond.ripples;
    return pond;
}

Light frame_light(const Settings *settings, const SeaState *state, const trc_frame *frame) {
    Light light = view_light(settings, frame->time);
    if (settings->look <= LOOK_OCEAN)
        return light;
    Mesh mesh = mesh_of(settings, state, frame);
    light.day = daylight_of(unit(light.sun));
    light.scenery = scenery_of(settings, state, frame, mesh);
    light.crest_scale = 2.0f / MAX(state->sea.crest, 0.5f);
    light.roughness = roughness_of(state);
    light.pond = pond_of(settings, state, frame->time);
    light.lines = (GridLines){(float)settings->grid, mesh.ring_scale, mesh.ring_growth};
    return light;
}
