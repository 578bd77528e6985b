// Drawers fill slots of pinned memory with frames, and takers empty them into the sink. A GPU has two
// drawers, each with a queue of its own, so that one frame is read back while the next is drawn.
#include "trochoid/film.h"

#include "capabilities.h"
#include "checked_film.h"
#include "failure.h"
#include "film/draw.h"

// What all slots together may hold, unless that leaves a drawer without one.
static const size_t SLOT_BYTES = (size_t)1 << 30;
static const gint64 PROGRESS_INTERVAL = G_USEC_PER_SEC / 10;
enum { QUICK_SAMPLES = 64 };

typedef struct Pipeline Pipeline;

typedef struct Drawer {
    Pipeline *pipeline;
    trc_renderer *renderer;
    bool owns_renderer;
    GQueue free_slots;
} Drawer;

typedef struct Slot {
    Drawer *drawer;
    Pinned *pinned;
    uint8_t *plain; // in its place, on hardware that only rasterizes
    trc_scene *scene;
    trc_film_picture picture;
    double share_drawn;
    bool ready;
} Slot;

struct Pipeline {
    const trc_film *film;
    const trc_film_sink *sink;
    size_t frame_size; // bytes
    int64_t count;     // of the sink's frames
    GPtrArray *drawers;

    GMutex lock; // guards what follows, each slot's last two fields and each drawer's `free_slots`
    GCond moved, ended;
    GQueue claimed_slots; // in the order of their frames
    int64_t claimed, done;
    bool failed;
    trc_error error; // the first
};

// The caller holds the lock.
static void stop(Pipeline *pipeline, const trc_error *error) {
    if (!pipeline->failed)
        pipeline->error = *error;
    pipeline->failed = true;
    g_cond_broadcast(&pipeline->moved);
    g_cond_signal(&pipeline->ended);
}

// A frame is claimed only with a slot in hand, so the earliest never waits for a later one to be taken.
static Slot *claim_frame(Drawer *drawer) {
    Pipeline *pipeline = drawer->pipeline;
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&pipeline->lock);
    while (!pipeline->failed && g_queue_is_empty(&drawer->free_slots))
        g_cond_wait(&pipeline->moved, &pipeline->lock);
    if (pipeline->failed || pipeline->claimed == pipeline->count)
        return NULL;
    Slot *slot = g_queue_pop_head(&drawer->free_slots);
    slot->ready = false;
    slot->share_drawn = 0;
    slot->picture.index = pipeline->sink->shard + pipeline->claimed++ * pipeline->sink->shards;
    g_queue_push_tail(&pipeline->claimed_slots, slot);
    return slot;
}

static uint8_t *slot_bytes(Slot *slot, trc_error *error) {
    Device *device = slot->drawer->renderer->device;
    if (device_check_computes(device, NULL))
        return pinned_reserve(device, &slot->pinned, slot->picture.size, error) ? pinned_bytes(slot->pinned)
                                                                                : NULL;
    if (!slot->plain && !(slot->plain = g_try_malloc(slot->picture.size)))
        trc_fail(error, TRC_ERROR_MEMORY, "not enough memory for a frame; ask for a smaller size");
    return slot->plain;
}

static bool note_share(void *data, double share_done) {
    Slot *slot = data;
    g_mutex_lock(&slot->drawer->pipeline->lock);
    slot->share_drawn = share_done;
    bool wanted = !slot->drawer->pipeline->failed;
    g_mutex_unlock(&slot->drawer->pipeline->lock);
    return wanted;
}

static bool draw_frame(const Pipeline *pipeline, Slot *slot, trc_error *error) {
    const trc_film_sink *sink = pipeline->sink;
    trc_renderer *renderer = slot->drawer->renderer;
    trc_film_picture *picture = &slot->picture;
    picture->frame = trc_film_frame(pipeline->film, picture->index);
    trc_scene_free(slot->scene);
    picture->scene = slot->scene = trc_film_scene_at(pipeline->film, picture->frame.time, error);
    picture->pixels = NULL;
    picture->noise = pipeline->film->noise;
    if (!slot->scene)
        return false;
    if (sink->wants && !sink->wants(sink->user, picture))
        return true;
    uint8_t *bytes = slot_bytes(slot, error);
    picture->pixels = bytes;
    // Watching a frame waits for its device, which would slow a GPU's quick ones.
    bool may_be_long = !picture->device->is_gpu || method_has(picture->frame.method, METHOD_TRACES_PATHS) ||
                       picture->frame.samples > QUICK_SAMPLES;
    return bytes && draw_picture(renderer, picture, bytes,
                                 (Progress){.tell = may_be_long ? note_share : NULL, .user = slot}, error);
}

static void *run_drawer(void *data) {
    Drawer *drawer = data;
    Pipeline *pipeline = drawer->pipeline;
    trc_error error;
    for (Slot *slot; (slot = claim_frame(drawer));) {
        bool drawn = draw_frame(pipeline, slot, &error);
        g_mutex_lock(&pipeline->lock);
        if (!drawn)
            stop(pipeline, &error);
        slot->ready = true;
        g_cond_broadcast(&pipeline->moved);
        g_mutex_unlock(&pipeline->lock);
    }
    return NULL;
}

static Slot *await_frame(Pipeline *pipeline) {
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&pipeline->lock);
    for (;; g_cond_wait(&pipeline->moved, &pipeline->lock)) {
        const Slot *next = g_queue_peek_head(&pipeline->claimed_slots);
        if (pipeline->failed || (!next && pipeline->claimed == pipeline->count))
            return NULL;
        if (next && next->ready)
            return g_queue_pop_head(&pipeline->claimed_slots);
    }
}

static void *run_taker(void *data) {
    Pipeline *pipeline = data;
    const trc_film_sink *sink = pipeline->sink;
    trc_error error = {0};
    for (Slot *slot; (slot = await_frame(pipeline));) {
        bool taken = !slot->picture.pixels || sink->take(sink->user, &slot->picture, &error);
        g_mutex_lock(&pipeline->lock);
        if (!taken)
            stop(pipeline, &error);
        if (++pipeline->done == pipeline->count)
            g_cond_signal(&pipeline->ended);
        g_queue_push_head(&slot->drawer->free_slots, slot);
        g_cond_broadcast(&pipeline->moved);
        g_mutex_unlock(&pipeline->lock);
    }
    return NULL;
}

static void free_slot(void *data) {
    Slot *slot = data;
    pinned_free(slot->pinned);
    g_free(slot->plain);
    trc_scene_free(slot->scene);
    g_free(slot);
}

static void free_drawer(void *data) {
    Drawer *drawer = data;
    g_queue_clear(&drawer->free_slots);
    if (drawer->owns_renderer)
        trc_renderer_close(drawer->renderer);
    g_free(drawer);
}

static bool add_drawer(Pipeline *pipeline, trc_renderer *renderer, bool owned, trc_error *error) {
    Drawer *drawer = g_new(Drawer, 1);
    *drawer = (Drawer){pipeline, renderer, owned, G_QUEUE_INIT};
    g_ptr_array_add(pipeline->drawers, drawer);
    return trc_renderer_use(renderer, pipeline->film->frame.method, error);
}

static bool add_drawers(Pipeline *pipeline, const trc_crew *crew, trc_error *error) {
    for (size_t i = 0; i < crew->count; i++) {
        if (!add_drawer(pipeline, crew->renderers[i], false, error))
            return false;
        const trc_device_info *device = trc_renderer_device(crew->renderers[i]);
        if (!device->is_gpu || pipeline->count <= (int64_t)crew->count)
            continue;
        trc_renderer *twin = trc_renderer_open(device->id, error);
        if (!twin || !add_drawer(pipeline, twin, true, error))
            return false;
    }
    return true;
}

// Enough for every taker, and two for each drawer. A slot gets its memory when it is first needed.
static void add_slots(const Pipeline *pipeline, guint takers, GPtrArray *slots) {
    guint drawers = pipeline->drawers->len;
    size_t each = CLAMP(SLOT_BYTES / pipeline->frame_size / drawers, 1, 2 + takers / drawers);
    for (size_t i = 0; i < each * drawers; i++) {
        Drawer *drawer = pipeline->drawers->pdata[i % drawers];
        Slot *slot = g_new(Slot, 1);
        *slot = (Slot){drawer, .picture = {.device = trc_renderer_device(drawer->renderer),
                                           .size = pipeline->frame_size,
                                           .format = pipeline->sink->format}};
        g_ptr_array_add(slots, slot);
        g_queue_push_tail(&drawer->free_slots, slot);
    }
}

static void supervise(Pipeline *pipeline, const trc_crew *crew) {
    g_mutex_lock(&pipeline->lock);
    while (!pipeline->failed && pipeline->done < pipeline->count) {
        double frames = (double)(pipeline->claimed - pipeline->claimed_slots.length);
        for (const GList *link = pipeline->claimed_slots.head; link; link = link->next)
            frames += ((const Slot *)link->data)->share_drawn;
        g_mutex_unlock(&pipeline->lock);
        trc_error cancelled;
        bool goes_on = !crew->progress || crew->progress(crew->user, frames / (double)pipeline->count) ||
                       trc_fail(&cancelled, TRC_ERROR_CANCELLED, "the film was cancelled");
        g_mutex_lock(&pipeline->lock);
        if (!goes_on)
            stop(pipeline, &cancelled);
        if (!pipeline->failed && pipeline->done < pipeline->count)
            g_cond_wait_until(&pipeline->ended, &pipeline->lock, g_get_monotonic_time() + PROGRESS_INTERVAL);
    }
    g_mutex_unlock(&pipeline->lock);
}

static void start_thread(Pipeline *pipeline, GPtrArray *threads, const char *name, GThreadFunc run,
                         void *data) {
    g_autoptr(GError) problem = NULL;
    GThread *thread = g_thread_try_new(name, run, data, &problem);
    if (thread) {
        g_ptr_array_add(threads, thread);
        return;
    }
    trc_error error;
    trc_fail(&error, TRC_ERROR_MEMORY, "cannot start the film's threads (%s); allow more memory or processes",
             problem->message);
    g_autoptr(GMutexLocker) locker G_GNUC_UNUSED = g_mutex_locker_new(&pipeline->lock);
    stop(pipeline, &error);
}

static void run_threads(Pipeline *pipeline, const trc_crew *crew) {
    guint takers = pipeline->sink->in_order ? 1 : g_get_num_processors();
    g_autoptr(GPtrArray) slots = g_ptr_array_new_with_free_func(free_slot);
    add_slots(pipeline, takers, slots);
    g_autoptr(GPtrArray) threads = g_ptr_array_new();
    for (guint i = 0; i < pipeline->drawers->len; i++)
        start_thread(pipeline, threads, "draw", run_drawer, pipeline->drawers->pdata[i]);
    for (guint i = 0; i < takers; i++)
        start_thread(pipeline, threads, "take", run_taker, pipeline);
    supervise(pipeline, crew);
    for (guint i = 0; i < threads->len; i++)
        g_thread_join(threads->pdata[i]);
}

bool checked_film_draw(const trc_film *film, const trc_crew *crew, const trc_film_sink *sink,
                       trc_error *error) {
    if (!crew->count || sink->shard < 0 || sink->shard >= sink->shards)
        return trc_fail(error, TRC_ERROR_INPUT,
                        "a film needs a renderer, and a shard from 0 to below `shards`");
    Pipeline pipeline = {.film = film,
                         .sink = sink,
                         .frame_size = picture_size(&film->frame, sink->format),
                         .count =
                             (trc_film_frame_count(film) - sink->shard + sink->shards - 1) / sink->shards,
                         .drawers = g_ptr_array_new_with_free_func(free_drawer)};
    g_mutex_init(&pipeline.lock);
    g_cond_init(&pipeline.moved);
    g_cond_init(&pipeline.ended);
    pipeline.failed = !add_drawers(&pipeline, crew, &pipeline.error);
    if (!pipeline.failed)
        run_threads(&pipeline, crew);
    g_queue_clear(&pipeline.claimed_slots);
    g_ptr_array_unref(pipeline.drawers);
    g_cond_clear(&pipeline.ended);
    g_cond_clear(&pipeline.moved);
    g_mutex_clear(&pipeline.lock);
    if (pipeline.failed && error)
        *error = pipeline.error;
    return !pipeline.failed;
}
