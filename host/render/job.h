// What a method is handed to draw, and what the methods that run kernels do alike with it.
#pragma once

#include "device/device.h"
#include "render/prepared.h"

#include "kernels/shared/sky_plan.h"

// Who hears how far a frame has come.
typedef struct Progress {
    bool (*tell)(void *user, double share_done); // false cancels; NULL for nobody
    void *user;
    int unseen, interval; // launches since the last wait for the device, and between such waits
    gint64 waited;        // µs
} Progress;

typedef struct DrawJob {
    const PreparedFrame *prepared;
    int low_row, high_row; // counted up from the bottom; few enough for one buffer
    Progress *progress;
    Device *device;
    Buffer *table;   // the sea's waves, or its tiles
    Buffer *shades;  // the look's Shades, or NULL if it mixes its own
    Buffer *sky;     // the baked sky's texels, or NULL; a kernel takes them in place of `shades`
    Buffer *pixels;  // for the rows' RGBA bytes, top line first
    Buffer *means;   // for their samples so far
    int profile;     // which variant of the kernels runs, as in kernels/trace/profile.h
    bool has_layers; // then `means` gets a PathPixel for each pixel, and `pixels` nothing
    // A method with its own API draws every row, and fills these by the time it finishes. Each may be NULL.
    uint8_t *rgba;
    double *seconds; // by the device's clock
} DrawJob;

static inline size_t job_pixels(const DrawJob *job) {
    return (size_t)job->prepared->frame.width * (size_t)(job->high_row - job->low_row);
}

// How many groups hold that many items.
static inline int groups_for(int items, int group) {
    return (items + group - 1) / group;
}

// A kernel's SEA_ARGUMENTS.
static inline KernelArgument sea_argument(const SeaState *sea) {
    return sea_is_tiled(sea) ? VALUE_ARGUMENT(sea->tiles.constants) : VALUE_ARGUMENT(sea->constants);
}
#define SEA_ARGUMENTS_OF(job) sea_argument(&(job)->prepared->sea), BUFFER_ARGUMENT((job)->table)

// A kernel's SHADING_ARGUMENTS.
#define SHADING_ARGUMENTS_OF(job)                                                                            \
    VALUE_ARGUMENT((job)->prepared->light), BUFFER_ARGUMENT((job)->sky ? (job)->sky : (job)->shades)

// Adds WAVES, MORE_WAVES and TILED to a kernel's defines. The second also adds LOOK, LAYERS and PROFILE.
void specialize_sea(KernelSpec *spec, const SeaState *sea);
void specialize_kernel(KernelSpec *spec, const DrawJob *job);

// A kernel's ALL_STURDY, where the device gains by it.
bool is_all_sturdy(const DrawJob *job);
// A kernel's SHARED_ROWS: 0, unless the sea's table is small and the device gains by a copy.
int shared_rows(const DrawJob *job);
// A kernel's SLICES, for `groups` groups that each sum the sea at `points` points. The `worth` of a slice is
// fitted to each kernel.
int wave_slices(const DrawJob *job, int groups, int points, double worth);

// The job's rows through the pixels' centres, and those of them that hold no water for any sample.
Canvas job_canvas(const DrawJob *job);
SkyPlan plan_sky(const DrawJob *job);

// How many times one launch may evaluate the sea, and still be short on a slow GPU.
double launch_work(const DrawJob *job);
// The rows that one launch may take, in whole bands of `band` rows.
int launch_rows(const DrawJob *job, int band);
// How many of the canvas's bands start under the horizon.
int sea_bands(const DrawJob *job, Canvas canvas, int band);

// Calls `queue` with the canvas of each of the job's samples.
typedef bool QueueSample(const DrawJob *job, void *context, Canvas canvas, trc_error *error);
bool queue_samples(const DrawJob *job, QueueSample *queue, void *context, trc_error *error);

// Launches a kernel whose arguments are the sea's, the Camera, the shading's, the Canvas, the launch's own,
// and the pixels and means.
bool launch_on_canvas(const DrawJob *job, Canvas canvas, const Launch *own, trc_error *error);

// Call after queueing each sample. It waits now and then, which bounds the driver's queue.
bool pace_samples(const DrawJob *job, int sample, trc_error *error);

// Call after a launch, with the share of the canvas's sample that is now queued.
bool tell_progress(const DrawJob *job, Canvas canvas, double share, trc_error *error);

// The share of the canvas's rows that lie under `row`.
double share_under(Canvas canvas, int row);
