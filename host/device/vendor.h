// All that is known of the makers of GPUs by name.
#pragma once

#include "common/listing.h"

// Gives the entry its maker's short name, where the maker is known.
void vendor_normalize(ListedDevice *device);

// What to install to run kernels on that maker's GPUs.
const char *vendor_runtime(const char *vendor);

// False where the machine surely has no GPU. It starts no driver.
bool machine_has_gpu_node(void);
