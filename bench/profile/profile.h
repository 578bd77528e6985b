// What profile found about a frame, and the forms in which it is given.
#pragma once

#include "measure.h"

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

// The first holds the pixels with no evaluation; then come those under 1/4, and each next doubles the bound.
enum { HISTOGRAM_BINS = 18 };

double histogram_bin_start(int bin);

// Search and shading add up to the frame; a method that does not tell them apart has STAGE_DRAW instead.
enum {
    STAGE_SET_UP,
    STAGE_COMPILE,
    STAGE_SEARCH,
    STAGE_SHADING,
    STAGE_DRAW,
    STAGE_READ_BACK,
    STAGE_ENCODE,
    STAGE_COUNT
};

typedef struct Stages {
    double seconds[STAGE_COUNT]; // NAN where one does not apply; the frame's by the device, the rest by the
                                 // wall clock
    double frame;                // s on the device
    trc_frame_profile kernels;
    double peak;        // the device's operations a second
    double timer_ratio; // 1, unless the device's timer is wrong, and its readings were divided by this
    bool disturbed;     // the GPU was throttled, or in use by another program
} Stages;

// Fills all but the set-up's time. The renderer has drawn nothing yet.
bool stages_measure(trc_renderer *renderer, const trc_scene *scene, const trc_frame *frame, Stages *stages,
                    trc_error *error);

typedef struct Profile {
    const char *scene;
    trc_frame frame;
    trc_device_info device;
    Stages stages;
    trc_work work;
    float *counts; // each pixel's evaluations
    size_t histogram[HISTOGRAM_BINS];
    double slowest;           // evaluations
    int slowest_x, slowest_y; // from the top left
} Profile;

static inline void profile_clear(Profile *profile) {
    g_free(profile->counts);
}
G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Profile, profile_clear)

// Given `frame`, fills the rest. `device` is as for trc_renderer_open.
bool profile_measure(Profile *profile, const trc_scene *scene, const char *device, trc_error *error);

// The count that the heat map's last colour stands for.
double profile_heat_limit(const Profile *profile);
bool profile_write_heat(const Profile *profile, FILE *stream, trc_error *error); // as a PNG

void profile_print(const Profile *profile, FILE *stream);
json_t *profile_json(const Profile *profile, json_t *device); // takes `device`

// In the Trace Event Format, which Perfetto opens.
json_t *profile_trace(const Profile *profile);
