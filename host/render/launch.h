// What the methods that run compute kernels share.
#pragma once

#include "render/renderer.h"

// How many groups hold that many items.
int groups_for(int items, int group);

// How many times one launch may evaluate the prepared sea, and still be short on a slow GPU.
double launch_work(const trc_renderer *renderer);

// Launches a kernel whose arguments are the Sea, Camera, Light, Canvas, plan, wave table, pixels and means.
bool launch_on_canvas(trc_renderer *renderer, Kernel *kernel, Canvas canvas, KernelArgument plan, int across,
                      int up, trc_error *error);

// Call after queueing each sample. It waits now and then, which bounds the driver's queue.
bool pace_samples(trc_renderer *renderer, int sample, trc_error *error);

// Call after a launch, with the share of the canvas's sample that is now queued.
bool tell_progress(trc_renderer *renderer, Canvas canvas, double share, trc_error *error);

// The share of the canvas's rows that lie under `row`.
double share_under(Canvas canvas, int row);
