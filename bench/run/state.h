// What a Bench holds, for the files that check and time its cases.
#pragma once

#include "bench/run/workload.h"
#include "measure.h"

typedef enum FoamNoise { FOAM_UNTRIED, FOAM_KEPT, FOAM_ALTERED } FoamNoise;

// What is found once about a method on a device.
typedef struct MethodFacts {
    bool timer_checked, timer_sound;
    double timer_ratio; // its timer's time over the wall clock's
    FoamNoise foam;
} MethodFacts;

struct Bench {
    trc_renderer *renderer;
    trc_monitor *monitor;
    void *output; // of case_run
    size_t output_size;
    char *family;              // as case_family, of the exact pictures
    GHashTable *exact;         // a name to a trc_reference of that picture
    GHashTable *compile_times; // a name for a set of kernels to the seconds that they took, or NAN
    MethodFacts methods[TRC_METHOD_COUNT];
    bool warm;         // whether a case has been timed
    bool trusts_march; // while set, exact pictures are not put to the oracle
};

// On a clock that never goes back.
static inline double wall_seconds(void) {
    return (double)g_get_monotonic_time() / G_USEC_PER_SEC;
}

// Of every parameter but `waves` and `grid`. The caller frees it.
char *scene_hash(const trc_scene *scene);

// A copy with one parameter changed to a value in its range. The caller frees it.
trc_scene *scene_with(const trc_scene *scene, const char *key, double value);

// Gets the case's kernels, unless that has been done, and gives the time that it took then.
bool case_compile(Bench *bench, const BenchCase *bench_case, double *seconds, trc_error *error);
