#include "trochoid/sound.h"

#include "common/error.h"
#include "render/timed_waves.h"
#include "render/view.h"

#include "kernels/shared/sound_plan.h"

// Samples times waves in one launch, for each compute unit.
static const double LAUNCH_WORK = 1 << 22;
// Metres to the right of the eye (x) and ahead of it (z).
static const V2 EAR_PLACES[EARS] = {{-5, 9}, {0, 9}, {5, 9}, {0, 5}};

static bool check_block(const trc_sound_block *block, trc_error *error) {
    if (block->rate < 1 || block->rate > TRC_MAX_SOUND_RATE)
        return fail(error, TRC_ERROR_INPUT, "sample rate %d is out of range: give from 1 to %d", block->rate,
                    TRC_MAX_SOUND_RATE);
    if (block->count < 1 || block->count > TRC_MAX_SOUND_BLOCK)
        return fail(error, TRC_ERROR_INPUT, "a block of %d samples is out of range: give from 1 to %d",
                    block->count, TRC_MAX_SOUND_BLOCK);
    int64_t limit = (int64_t)TRC_MAX_TIME * block->rate;
    return (block->first >= -limit && block->first <= limit - block->count + 1) ||
           fail(error, TRC_ERROR_INPUT, "the sound is out of range: keep it from -%d to %d seconds",
                TRC_MAX_TIME, TRC_MAX_TIME);
}

// The rumble follows the Metal shader's `height`, which is about its sea's significant height in metres.
static float rumbling_height(const Settings *settings, const SeaState *state) {
    if (settings->model == MODEL_SHADER)
        return (float)settings->height;
    float variance = 0.0f;
    for (const Wave *wave = state->waves; wave < state->waves + state->count; wave++)
        variance += 0.5f * wave->amplitude * wave->amplitude;
    return 4.0f * sqrtf(variance);
}

static SoundPlan plan_sound(const Settings *settings, int rate, const SeaState *state) {
    SoundPlan plan = {.loop = MAX(1, llround(settings->loop * rate)),
                      .sample_part = UINT64_MAX / (U64)rate,
                      .rate = rate,
                      .waves = state->count,
                      .height = rumbling_height(settings, state),
                      .foam = (float)settings->foam,
                      .volume = (float)settings->volume};
    V2 right = level_part(view_camera(settings).right), ahead = v2(-right.z, right.x);
    for (int i = 0; i < EARS; i++)
        plan.ears[i] = along2(scale2(right, EAR_PLACES[i].x), ahead, EAR_PLACES[i].z);
    return plan;
}

static bool queue_sound(trc_renderer *renderer, const Settings *settings, const trc_sound_block *block,
                        trc_error *error) {
    Device *device = renderer->device;
    KernelSpec spec = {.file = "entry/sound.cl",
                       .entry = "sound",
                       .group_size = device_lanes(device) > 1 ? 1 : 128,
                       .defines = {{"LOOPS", settings->loop > 0}}};
    Kernel *kernel = device_kernel(device, &spec, error);
    if (!kernel)
        return false;
    SoundPlan plan = plan_sound(settings, block->rate, &renderer->state);
    int group = spec.group_size * device_lanes(device);
    int batch = (int)MIN(LAUNCH_WORK * device_info(device)->compute_units / plan.waves, block->count);
    for (; plan.place < block->count; plan.place += batch) {
        plan.first = block->first + plan.place;
        plan.count = MIN(batch, block->count - plan.place);
        KernelArgument arguments[] = {VALUE_ARGUMENT(plan), BUFFER_ARGUMENT(renderer->timed_waves),
                                      BUFFER_ARGUMENT(renderer->wave_rates),
                                      BUFFER_ARGUMENT(renderer->sound)};
        Launch launch = {
            kernel, {(size_t)((plan.count + group - 1) / group), 1}, arguments, G_N_ELEMENTS(arguments)};
        if (!device_launch(device, &launch, error))
            return false;
    }
    return true;
}

const float *trc_sound(trc_renderer *renderer, const trc_scene *scene, const trc_sound_block *block,
                       trc_error *error) {
    size_t size = (size_t)block->count * sizeof(Stereo);
    bool heard = check_block(block, error) && device_check_computes(renderer->device, error) &&
                 upload_timed_waves(renderer, scene, NULL, error) &&
                 buffer_reserve(renderer->device, &renderer->sound, size, error) &&
                 pinned_reserve(renderer->device, &renderer->heard, size, error) &&
                 queue_sound(renderer, scene_settings(scene), block, error) &&
                 buffer_read(renderer->sound, 0, pinned_bytes(renderer->heard), size, error);
    return heard ? pinned_bytes(renderer->heard) : NULL;
}
