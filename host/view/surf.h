// Plays the surf in step with a clock, from a thread and a renderer of its own.
#pragma once

#include "trochoid.h"
#include "view/clock.h"

typedef struct Surf Surf;

// If there can be no sound, or no more, `silenced` is called once on the main loop, and owns the reason.
Surf *surf_new(void (*silenced)(void *user, char *reason), void *user);

// Copies the scene and the clock. `device` must outlive the surf.
void surf_follow(Surf *surf, const trc_scene *scene, const Clock *clock, const trc_device_info *device);
