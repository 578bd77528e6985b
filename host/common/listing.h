// What the compute and the raster back ends share: how an API tells of its devices.
#pragma once

#include "trochoid/device.h"

#include <glib.h>

typedef struct ListedDevice {
    trc_device_info info; // from `name` to `memory`, in the driver's own words
    uint32_t pci_vendor;  // or 0
} ListedDevice;

// What starting a raster API can add to the GPUs that the compute APIs find.
typedef enum GpuReach { REACHES_NO_GPU, REACHES_GPU_NODES, REACHES_ANY_GPU } GpuReach;

typedef struct Listing {
    const char *api;
    // Appends a ListedDevice for each device, best first. Where it appends none, it says why.
    void (*list)(GArray *devices, trc_error *why);
    GpuReach reach;
} Listing;

void device_set_uuid(trc_device_info *info, const unsigned char uuid[16]);

// Its place among what its API's `list` appends.
int device_index(const trc_device_info *info);
