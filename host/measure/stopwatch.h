// Times pieces of a device's queue, free of the host's delays.
//
// A timer that starts on an idle GPU also counts the host's time to queue the work, which can match a short
// frame's. So the queue is first held by a kernel that only spins, until the host is ahead. Unlike a kernel
// that waits for the host, this ends by itself, even if a piece waits for the device.
#pragma once

#include "render/renderer.h"

typedef struct Stopwatch Stopwatch;

// Queues all pieces, each between stopwatch_start and stopwatch_stop. It may be called twice.
typedef bool (*QueuePieces)(Stopwatch *watch, void *context, trc_error *error);

// Sets `seconds`, an array of doubles, to the time of each piece, less the timer's own cost. `pieces` is a
// guess at their number.
bool stopwatch_run(trc_renderer *renderer, size_t pieces, QueuePieces queue, void *context, GArray *seconds,
                   trc_error *error);

bool stopwatch_start(Stopwatch *watch, trc_error *error);
// `queued` says whether queueing the piece succeeded; if not, its error is kept and this fails.
bool stopwatch_stop(Stopwatch *watch, bool queued, trc_error *error);

// Queues every strip of a frame, and reads nothing back.
bool queue_frame(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, trc_error *error);
