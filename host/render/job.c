#include "render/job.h"

#include "device/speed.h"
#include "failure.h"
#include "render/view.h"

// Pixels times waves in one launch, for each of device_units. That takes about a tenth of a second at most.
static const double LAUNCH_WORK = 1 << 24;
// rad. With finer pixels, the sun's glow bends by under half a level within a run of them.
static const float SMOOTH_SKY_PITCH = 0.002f;
// A change of the squeeze that moves no colour by a level.
static const float UNSEEN_SQUEEZE = 5e-4f;
// Samples queued between waits, which bounds the driver's queue.
enum { QUEUED_SAMPLES = 256 };
// µs. Waits for progress grow rarer until they are this far apart, and so cost a fast device nothing.
enum { PROGRESS_GAP = 50000 };

static void add_define(KernelSpec *spec, const char *name, int value) {
    KernelDefine *define = spec->defines;
    while (define->name)
        define++;
    *define = (KernelDefine){name, value};
}

void specialize_sea(KernelSpec *spec, const SeaState *sea) {
    add_define(spec, "WAVES", sea_is_tiled(sea) ? SEA_WAVES : MIN(sea->count, SEA_WAVES));
    add_define(spec, "MORE_WAVES", sea_has_table(sea));
    if (sea_is_tiled(sea))
        add_define(spec, "TILED", 1);
}

void specialize_kernel(KernelSpec *spec, const DrawJob *job) {
    specialize_sea(spec, &job->prepared->sea);
    add_define(spec, "LOOK", job->prepared->settings->look);
    if (job->has_layers)
        add_define(spec, "LAYERS", 1);
    if (job->profile)
        add_define(spec, "PROFILE", job->profile);
}

// As a wave fades, STURDY_AMPLITUDE takes up to a quarter of its ratio to the amplitude from the pinch.
bool is_all_sturdy(const DrawJob *job) {
    const SeaState *sea = &job->prepared->sea;
    bool sturdy = device_lanes(job->device) == 1 && !sea_is_tiled(sea) && !sea_has_table(sea);
    for (int i = 0; sturdy && i < sea->count; i++) {
        Wave wave = sea->waves[i];
        sturdy = wave.amplitude > STURDY_AMPLITUDE &&
                 fabsf(dot2(wave.pinch, wave.k)) * STURDY_AMPLITUDE <= 4.0f * wave.amplitude * UNSEEN_SQUEEZE;
    }
    return sturdy;
}

// Room for 256 waves and their whitecaps, within the least local memory that OpenCL allows.
int shared_rows(const DrawJob *job) {
    enum { ROOM = 320 };
    const SeaState *sea = &job->prepared->sea;
    return sea_has_table(sea) && sea->rows <= ROOM && device_lanes(job->device) == 1 ? ROOM : 0;
}

// Slices shorten the wait for the nearest groups, which have the most waves, but each adds a little to every
// group. The best count goes as the root of the waves over the groups for each compute unit.
int wave_slices(const DrawJob *job, int groups, int points, double worth) {
    enum { MOST_SLICES = 8 };
    const SeaState *sea = &job->prepared->sea;
    if (!sea_has_table(sea) || device_lanes(job->device) > 1)
        return 1;
    double best = sqrt(worth * sea_cost(sea) * device_info(job->device)->compute_units / groups);
    int most = (int)MIN(MOST_SLICES, device_limits(job->device)->group_size / (size_t)points), slices = 1;
    while (2 * slices <= MIN(best, most))
        slices *= 2;
    return slices;
}

Canvas job_canvas(const DrawJob *job) {
    Canvas canvas = job->prepared->canvas;
    canvas.low_row = job->low_row;
    canvas.high_row = job->high_row;
    return canvas;
}

SkyPlan plan_sky(const DrawJob *job) {
    const PreparedFrame *prepared = job->prepared;
    Canvas centres = job_canvas(job), lowest = centres;
    lowest.y_first -= prepared->frame.samples > 1 ? 0.5f * lowest.pitch : 0.0f;
    bool over_crests = prepared->camera.height > prepared->sea.constants.bounds.crest;
    bool is_smooth = centres.pitch <= SMOOTH_SKY_PITCH && centres.width % SKY_RUN == 0;
    return (SkyPlan){over_crests ? horizon_row(prepared->camera, lowest) : job->high_row, is_smooth,
                     centres.x_first, centres.y_first};
}

double launch_work(const DrawJob *job) {
    return LAUNCH_WORK * device_units(job->device) / sea_cost(&job->prepared->sea);
}

int launch_rows(const DrawJob *job, int band) {
    return band * (int)CLAMP(launch_work(job) / job->prepared->frame.width / band, 1, TRC_MAX_SIDE);
}

int sea_bands(const DrawJob *job, Canvas canvas, int band) {
    return groups_for(horizon_row(job->prepared->camera, canvas) - canvas.low_row, band);
}

bool queue_samples(const DrawJob *job, QueueSample *queue, void *context, trc_error *error) {
    const trc_frame *frame = &job->prepared->frame;
    for (int sample = 0; sample < frame->samples; sample++) {
        Canvas canvas = sample_canvas(job->prepared->settings, frame, sample);
        canvas.low_row = job->low_row;
        canvas.high_row = job->high_row;
        canvas.first_line_row = job->high_row - 1;
        if (!queue(job, context, canvas, error) || !pace_samples(job, sample, error))
            return false;
    }
    return true;
}

bool launch_on_canvas(const DrawJob *job, Canvas canvas, const Launch *own, trc_error *error) {
    enum { LEADING = 6 };
    KernelArgument arguments[KERNEL_MAX_ARGUMENTS] = {SEA_ARGUMENTS_OF(job),
                                                      VALUE_ARGUMENT(job->prepared->camera),
                                                      SHADING_ARGUMENTS_OF(job), VALUE_ARGUMENT(canvas)};
    Launch launch = *own;
    memcpy(arguments + LEADING, own->arguments, own->argument_count * sizeof *arguments);
    launch.arguments = arguments;
    launch.argument_count += LEADING;
    arguments[launch.argument_count++] = BUFFER_ARGUMENT(job->pixels);
    arguments[launch.argument_count++] = BUFFER_ARGUMENT(job->means);
    return device_launch(job->device, &launch, error);
}

bool pace_samples(const DrawJob *job, int sample, trc_error *error) {
    return sample % QUEUED_SAMPLES != QUEUED_SAMPLES - 1 || device_finish(job->device, error);
}

bool tell_progress(const DrawJob *job, Canvas canvas, double share, trc_error *error) {
    Progress *progress = job->progress;
    if (!progress->tell || ++progress->unseen < progress->interval)
        return true;
    if (!device_finish(job->device, error))
        return false;
    gint64 now = g_get_monotonic_time();
    progress->interval =
        now - progress->waited < PROGRESS_GAP ? 2 * progress->interval : (progress->interval + 1) / 2;
    progress->unseen = 0;
    progress->waited = now;
    // Jobs take a frame's rows from the top down.
    double height = job->prepared->frame.height;
    double before = (height - job->high_row) / height, during = (job->high_row - job->low_row) / height;
    return progress->tell(progress->user, before + during * (canvas.taken + share) / canvas.samples) ||
           trc_fail(error, TRC_ERROR_CANCELLED, "the frame was cancelled");
}

double share_under(Canvas canvas, int row) {
    return (double)(row - canvas.low_row) / (canvas.high_row - canvas.low_row);
}
