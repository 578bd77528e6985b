// The table of waves that a scene's settings describe.
#pragma once

#include "scene/scene.h"

// Fills `settings->waves` rows.
void waves_fill(const Settings *settings, trc_wave *waves);
