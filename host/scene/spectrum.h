// Waves drawn from the spectrum of a wind sea, and from a swell.
#pragma once

#include "scene/scene.h"

// A wind sea and a swell need a wave each, even where the settings ask for one in all.
int spectrum_count(const Settings *settings);

// Fills spectrum_count rows.
void spectrum_fill(const Settings *settings, trc_wave *waves);
