// The water as the path tracer reads it.
#pragma once

#include "sea/state.h"
#include "trochoid/render.h"

#include "kernels/shared/path_data.h"

// The RMS slope of the facets at each range: that of the ripples, and of all that the waves have lost there.
void path_roughnesses(const Settings *settings, const SeaState *state, float roughnesses[ROUGHNESS_ENTRIES]);

// `slope` is the RMS slope of waves and ripples together.
Water path_water(const Settings *settings, Sky sky, float slope);

// That of the `pond` look, whose `clarity` and sand take the place of water.absorption and water.bed.
Water pond_water(const Settings *settings, const PondLight *light);

// Its bottom's map. At the middle of the view, a texel is about as wide as a pixel.
CausticMap pond_caustic_map(const Settings *settings, const trc_frame *frame, Camera camera, Water water,
                            float crest, V3 sunlight);
