// The path tracer's sky, and the table that directions toward it are drawn from.
#pragma once

#include "common/kernel_types.h"
#include "scene/scene.h"

#include "kernels/shared/path_data.h"

// All that a sky depends on.
typedef struct SkySource {
    SkyChoice choice;
    char file[TRC_VALUE_TEXT_SIZE];
    gint64 file_changed, file_size;
    double turn, sun_azimuth, sun_elevation, heat;
    double palette[PALETTE_COLOURS][3];
} SkySource;

// Start it as zeros.
typedef struct SkyTables {
    SkySource source;
    Sky sky;
    float *texels; // red, green and blue; NULL unless the sky is a map
    SkyCell *cells;
    V3 skylight; // as in Daylight
} SkyTables;

bool sky_tables_build(SkyTables *tables, const Settings *settings, trc_error *error);
bool sky_tables_match(const SkyTables *tables, const Settings *settings);
void sky_tables_clear(SkyTables *tables);
