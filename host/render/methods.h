// The ways to draw a frame.
#pragma once

#include "capabilities.h"
#include "render/job.h"

typedef struct Method {
    const char *name;
    unsigned capabilities;
    // Its memory, which lasts as long as the renderer. Both are NULL for a method that keeps none.
    void *(*create)(Device *device, trc_error *error);
    void (*destroy)(void *memory);
    // Queues all samples of the job's rows.
    bool (*queue)(void *memory, const DrawJob *job, trc_error *error);
    // Only under METHOD_HAS_OWN_API: waits for the queue, and names what runs it.
    bool (*finish)(void *memory, trc_error *error);
    const trc_device_info *(*device)(const void *memory);
} Method;

extern const Method march_method, path_method, raster_method, grid_method, textbook_method, walk_method;

bool method_check(trc_method method, trc_error *error);
const Method *method_of(trc_method method);
