// The table of waves that a scene's settings describe.
#pragma once

#include "scene/scene.h"

int waves_count(const Settings *settings);
// Fills waves_count rows.
void waves_fill(const Settings *settings, trc_wave *waves);
