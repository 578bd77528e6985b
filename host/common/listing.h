// What the compute and the raster back ends share: how an API tells of its devices.
#pragma once

#include "trochoid/device.h"

#include <glib.h>

typedef struct Listing {
    const char *api;
    // Appends a trc_device_info for each device, best first, with all that the driver tells: the fields
    // from `name` to `memory`. Where it appends none, it says why.
    void (*list)(GArray *devices, trc_error *why);
    // A raster API's only. False where the machine surely has no GPU; it starts no driver.
    bool (*may_find_gpu)(void);
} Listing;

void device_set_uuid(trc_device_info *info, const unsigned char uuid[16]);

// Its place among what its API's `list` appends.
int device_index(const trc_device_info *info);
