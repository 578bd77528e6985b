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
