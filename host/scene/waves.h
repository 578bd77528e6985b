// The table of waves that a scene's settings describe.
#pragma once

#include "scene/scene.h"

int waves_count(const Settings *settings);
// Fills waves_count rows.
void waves_fill(const Settings *settings, trc_wave *waves);

// The same for a spectrum. A wind sea and a swell need a wave each, even where the settings ask for one.
int spectrum_count(const Settings *settings);
void spectrum_fill(const Settings *settings, trc_wave *waves);
