// Telling the user of a setting that changes nothing.
#pragma once

#include "cli/command.h"

// One remark for each key of --set, its shorthands and --sweep that has no effect on what the command makes
// of `scene`.
void remark_on_idle_settings(const Arguments *arguments, const trc_scene *scene);
