// A scene as the rest of the library reads it.
#pragma once

#include "trochoid/scene.h"

typedef enum Extent { EXTENT_SHEET, EXTENT_OPEN } Extent;

// `lit` shades by slope alone, `mirror` reflects the sky, and `ocean` adds foam and light through crests.
typedef enum Look { LOOK_LIT, LOOK_MIRROR, LOOK_OCEAN } Look;

enum { FAN_HEADINGS = 8, PALETTE_COLOURS = 5 };

// One field for each row of the parameter table, which holds their units, ranges and meanings.
typedef struct Settings {
    double speed, height, choppy, wind, foam, heat, volume;
    int waves, grid;
    int extent; // an Extent
    int look;   // a Look
    int fade;   // whether short waves fade with distance
    double eye[3], aim[3], zoom;
    double sun_azimuth, sun_elevation; // degrees; azimuth runs from +z toward +x
    double wavelength, falloff, slope;
    double fan[FAN_HEADINGS];
    double palette[PALETTE_COLOURS][3], deep[3];
    double time_offset, loop;
} Settings;

const Settings *scene_settings(const trc_scene *scene);

// Copies its arguments. The settings must be within the parameter table's ranges.
trc_scene *scene_new(const char *name, const char *description, const Settings *settings);

// `source` is a built-in name or a YAML file.
trc_scene *scene_load(const char *source, trc_error *error);
bool scene_is_builtin(const char *source);

// As trc_scene_from_yaml, but refuses a `base`: an image from elsewhere must not make us read other files.
trc_scene *scene_from_record(const char *name, const char *yaml, trc_error *error);
