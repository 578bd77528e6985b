// What profile found about a frame, and the forms in which it is given.
#pragma once

#include "bench/timing/stages.h"
#include "cli/console.h"

// The first holds the pixels with no evaluation; then come those under 1/4, and each next doubles the bound.
enum { HISTOGRAM_BINS = 18 };

double histogram_bin_start(int bin);

typedef struct Profile {
    const char *scene;
    trc_frame frame;
    trc_device_info device;
    Stages stages;
    trc_work work;
    size_t histogram[HISTOGRAM_BINS];
    double slowest;           // evaluations
    int slowest_x, slowest_y; // from the top left
} Profile;

// Fills the histogram and the slowest ray from each pixel's evaluations.
void profile_digest(Profile *profile, const float *counts);

void profile_print(const Profile *profile, FILE *stream);
json_t *profile_json(const Profile *profile);

// In the Trace Event Format, which Perfetto opens.
json_t *profile_trace(const Profile *profile);
