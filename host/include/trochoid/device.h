// The machine's devices. One GPU may be listed once for each API that reaches it.
#ifndef TROCHOID_DEVICE_H
#define TROCHOID_DEVICE_H

#include "base.h"

typedef struct trc_device_info {
    char id[24];               // "cuda:0", "opencl:1"
    char api[16];              // "cuda", "opencl", "vulkan", "metal"
    char name[128];            // as the driver gives it
    char vendor[64];           // "NVIDIA", "AMD", "Intel", "Apple", or the driver's own word
    char driver[128];          // its name and version
    char uuid[40];             // hexadecimal, or empty where the API does not tell
    char pci[16];              // "0000:3b:00.0", "3b:00.0" where the API tells no domain, or empty
    bool is_gpu;               // otherwise the CPU
    int compute_units;         // multiprocessors or cores; 0 where the API does not tell
    uint64_t memory;           // bytes
    int physical;              // equal for entries that are the same hardware
    bool is_rasterizer;        // this entry's API draws triangles; the others run kernels
    bool computes, rasterizes; // whether the hardware has an entry of each kind, among the APIs started
} trc_device_info;

// Why an API offers no device here, and what to install.
typedef struct trc_absent_api {
    char api[16];
    char reason[256];
} trc_absent_api;

typedef struct trc_device_list {
    trc_device_info *devices; // best first
    size_t count;
    trc_absent_api *absent;
    size_t absent_count;
} trc_device_list;

// The devices that `selector` names: an id, "cpu", part of a name (the best API of each match), or "all"
// (the best API of each GPU; with no GPU, the CPU). No match is an error. NULL lists every entry of
// every API, and succeeds even when there is none.
TRC_API trc_device_list *trc_devices_find(const char *selector, trc_error *error);
TRC_API void trc_devices_free(trc_device_list *list);

#endif
