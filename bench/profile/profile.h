// What profile found about a frame, and the forms in which it is given.
#pragma once

#include "bench/timing/stages.h"

#include <glib.h>
#include <jansson.h>
#include <stdio.h>

// The first holds the pixels with no evaluation; then come those under 1/4, and each next doubles the bound.
enum { HISTOGRAM_BINS = 18 };

double histogram_bin_start(int bin);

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
