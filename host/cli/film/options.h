// What `film` and `sound` share: the options that lay a scene out in time.
#pragma once

#include "cli/command.h"

// Rows for a command's own options.
// clang-format off
#define TIMELINE_OPTIONS                                                                                     \
    {.name = "start", .value = "T", .help = "The time to start at, in seconds (default 0)"},                 \
    {.name = "seconds", .value = "S", .help = "The length (default 60)"},                                    \
    {.name = "fps", .value = "N", .help = "The film's frames a second, such as 24 or 30000/1001 (default 60)"}, \
    {.name = "sweep", .value = "KEY", .repeats = true,                                                       \
     .help = "Move a parameter across its range, or as KEY=FROM:TO (repeatable)"},                           \
    {.name = "loop", .help = "Make the end lead into the start without a seam"}
// clang-format on

// Applies those options, and the frame's, to the defaults. With `whole_frames` the length is rounded to them.
bool arguments_film(const Arguments *arguments, trc_scene *scene, bool whole_frames, trc_film *film,
                    trc_error *error);
