#include "render/launch.h"

// Pixels times waves in one launch, for each compute unit. It keeps a slow GPU's launch under 50 ms.
static const double LAUNCH_WORK = 1 << 24;
// Samples queued between waits, which bounds the driver's queue.
enum { QUEUED_SAMPLES = 256 };
// µs. Waits for progress grow rarer until they are this far apart, and so cost a fast device nothing.
enum { PROGRESS_GAP = 50000 };

int groups_for(int items, int group) {
    return (items + group - 1) / group;
}

double launch_work(const trc_renderer *renderer) {
    return LAUNCH_WORK * device_info(renderer->device)->compute_units / renderer->state.count;
}

bool launch_on_canvas(trc_renderer *renderer, Kernel *kernel, Canvas canvas, KernelArgument plan, int across,
                      int up, trc_error *error) {
    KernelArgument arguments[] = {VALUE_ARGUMENT(renderer->state.sea),
                                  VALUE_ARGUMENT(renderer->camera),
                                  VALUE_ARGUMENT(renderer->light),
                                  VALUE_ARGUMENT(canvas),
                                  plan,
                                  BUFFER_ARGUMENT(renderer->table),
                                  BUFFER_ARGUMENT(renderer->pixels),
                                  BUFFER_ARGUMENT(renderer->means)};
    return device_launch(renderer->device,
                         &(Launch){kernel, {(size_t)across, (size_t)up}, arguments, G_N_ELEMENTS(arguments)},
                         error);
}

bool pace_samples(trc_renderer *renderer, int sample, trc_error *error) {
    return sample % QUEUED_SAMPLES != QUEUED_SAMPLES - 1 || device_finish(renderer->device, error);
}

bool tell_progress(trc_renderer *renderer, Canvas canvas, double share, trc_error *error) {
    Onlooker *onlooker = &renderer->onlooker;
    if (!onlooker->tell || ++onlooker->unseen < onlooker->interval)
        return true;
    if (!device_finish(renderer->device, error))
        return false;
    gint64 now = g_get_monotonic_time();
    onlooker->interval =
        now - onlooker->waited < PROGRESS_GAP ? 2 * onlooker->interval : (onlooker->interval + 1) / 2;
    onlooker->unseen = 0;
    onlooker->waited = now;
    onlooker->tell(onlooker->user,
                   onlooker->before + onlooker->during * (canvas.taken + share) / canvas.samples);
    return true;
}

double share_under(Canvas canvas, int row) {
    return (double)(row - canvas.low_row) / (canvas.high_row - canvas.low_row);
}
