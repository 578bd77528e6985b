#include "view/surf.h"

#include "failure.h"

#define SDL_MAIN_HANDLED
#include <SDL.h>

// In samples.
enum {
    DEVICE_BUFFER = 1024,
    BLOCK = TRC_SOUND_RATE / 10,
    LEAD = TRC_SOUND_RATE / 5,      // kept queued, to outlast a slow frame on the same device
    MOST_SLIP = TRC_SOUND_RATE / 12 // from the clock, before the sound is moved
};
enum { CHANNELS = 2, SAMPLE_BYTES = CHANNELS * sizeof(float), NAP_US = 20000 };

// What to play.
typedef struct Cue {
    trc_scene *scene;
    Clock clock;
    const trc_device_info *device;
} Cue;

struct Surf {
    GAsyncQueue *cues; // holds the newest Cue, until the thread takes it
    void (*silenced)(void *user, char *reason);
    void *user;
    // The rest is the thread's.
    Cue cue;
    trc_renderer *renderer;
    SDL_AudioDeviceID speaker;
    int64_t next; // the sample after those queued
    trc_error error;
};

static void ignore_complaint(const char *file G_GNUC_UNUSED, int line G_GNUC_UNUSED,
                             const char *function G_GNUC_UNUSED, int code G_GNUC_UNUSED,
                             const char *format G_GNUC_UNUSED, ...) {}

// Where there is no sound card, ALSA prints eight lines about it. SDL's one says enough.
static void hush_alsa(void) {
    void *alsa = SDL_LoadObject("libasound.so.2");
    int (*set_handler)(void (*)(const char *, int, const char *, int, const char *, ...)) =
        alsa ? SDL_LoadFunction(alsa, "snd_lib_error_set_handler") : NULL;
    if (set_handler)
        set_handler(ignore_complaint);
}

static bool open_speaker(Surf *surf) {
    hush_alsa();
    SDL_SetHint(SDL_HINT_NO_SIGNAL_HANDLERS, "1");
    SDL_SetHint(SDL_HINT_AUDIO_DEVICE_APP_NAME, "Trochoid");
    SDL_AudioSpec spec = {
        .freq = TRC_SOUND_RATE, .format = AUDIO_F32SYS, .channels = CHANNELS, .samples = DEVICE_BUFFER};
    if (SDL_Init(SDL_INIT_AUDIO) == 0)
        surf->speaker = SDL_OpenAudioDevice(NULL, 0, &spec, NULL, 0);
    if (!surf->speaker)
        return trc_fail(&surf->error, TRC_ERROR_NO_DEVICE, "no sound device (%s)", SDL_GetError());
    SDL_PauseAudioDevice(surf->speaker, 0);
    return true;
}

// Waits for as long as there is nothing to play.
static void take_cue(Surf *surf) {
    g_autofree Cue *cue =
        surf->cue.clock.playing ? g_async_queue_try_pop(surf->cues) : g_async_queue_pop(surf->cues);
    if (!cue)
        return;
    if (cue->device != surf->cue.device)
        g_clear_pointer(&surf->renderer, trc_renderer_close);
    trc_scene_free(surf->cue.scene);
    surf->cue = *cue;
}

static int64_t queued_samples(const Surf *surf) {
    return SDL_GetQueuedAudioSize(surf->speaker) / SAMPLE_BYTES;
}

static int64_t sample_due(const Surf *surf) {
    return llround(clock_time(&surf->cue.clock) * TRC_SOUND_RATE) + DEVICE_BUFFER;
}

static bool queue_block(Surf *surf) {
    const trc_device_info *device = surf->cue.device;
    if (!surf->renderer)
        surf->renderer = trc_renderer_open(device->computes ? device->id : NULL, &surf->error);
    trc_sound_block block = {surf->next, BLOCK, TRC_SOUND_RATE};
    const float *pairs =
        surf->renderer ? trc_sound(surf->renderer, surf->cue.scene, &block, &surf->error) : NULL;
    if (!pairs)
        return false;
    surf->next += BLOCK;
    // If the queue ran dry meanwhile, the block's start is already past.
    int64_t late = queued_samples(surf) ? 0 : CLAMP(sample_due(surf) - block.first, 0, BLOCK);
    return SDL_QueueAudio(surf->speaker, pairs + late * CHANNELS, (Uint32)(BLOCK - late) * SAMPLE_BYTES) ==
               0 ||
           trc_fail(&surf->error, TRC_ERROR_DEVICE, "the sound device failed (%s)", SDL_GetError());
}

static bool play_on(Surf *surf) {
    take_cue(surf);
    int64_t due = sample_due(surf);
    bool wanted = surf->cue.clock.playing && clock_time(&surf->cue.clock) < TRC_MAX_TIME - 1;
    if (!wanted || llabs(surf->next - queued_samples(surf) - due) > MOST_SLIP) {
        SDL_ClearQueuedAudio(surf->speaker);
        surf->next = due;
    }
    if (wanted && queued_samples(surf) < LEAD)
        return queue_block(surf);
    g_usleep(NAP_US);
    return true;
}

static gboolean report_silence(void *data) {
    Surf *surf = data;
    surf->silenced(surf->user, g_strdup(surf->error.message));
    return G_SOURCE_REMOVE;
}

static void *play(void *data) {
    Surf *surf = data;
    for (bool well = open_speaker(surf); well;)
        well = play_on(surf);
    g_idle_add_full(G_PRIORITY_DEFAULT, report_silence, surf, NULL);
    return NULL;
}

Surf *surf_new(void (*silenced)(void *user, char *reason), void *user) {
    Surf *surf = g_new(Surf, 1);
    *surf = (Surf){.cues = g_async_queue_new(), .silenced = silenced, .user = user};
    g_thread_unref(g_thread_new("surf", play, surf));
    return surf;
}

void surf_follow(Surf *surf, const trc_scene *scene, const Clock *clock, const trc_device_info *device) {
    g_autofree Cue *stale = g_async_queue_try_pop(surf->cues);
    if (stale)
        trc_scene_free(stale->scene);
    g_async_queue_push(surf->cues, g_memdup2(&(Cue){trc_scene_copy(scene), *clock, device}, sizeof(Cue)));
}
