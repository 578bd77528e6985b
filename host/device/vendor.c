// All that is known of the makers of GPUs by name.
#include "device/backend.h"

#include <glob.h>
#include <string.h>

typedef struct Vendor {
    const char *name, *long_name;
    uint32_t pci_id;
    const char *runtime;
} Vendor;

static const char ANY_RUNTIME[] = "its OpenCL driver";

static const Vendor VENDORS[] = {
    {"NVIDIA", "NVIDIA", 0x10de, "the CUDA or OpenCL part of NVIDIA's driver"},
    {"AMD", "Advanced Micro", 0x1002,
     "ROCm's OpenCL, or Mesa's rusticl (mesa-opencl-icd, with RUSTICL_ENABLE=radeonsi)"},
    {"Intel", "Intel", 0x8086, "Intel's compute runtime (intel-opencl-icd)"},
    {"Apple", "Apple", 0x106b, ANY_RUNTIME},
};

static const Vendor *vendor_of(const char *text, uint32_t pci_id) {
    for (const Vendor *vendor = VENDORS; vendor < VENDORS + G_N_ELEMENTS(VENDORS); vendor++)
        if (vendor->pci_id == pci_id || strstr(text, vendor->name) || strstr(text, vendor->long_name))
            return vendor;
    return NULL;
}

void vendor_normalize(ListedDevice *device) {
    trc_device_info *info = &device->info;
    const Vendor *vendor = vendor_of(info->vendor[0] ? info->vendor : info->name, device->pci_vendor);
    if (vendor || !info->vendor[0])
        g_strlcpy(info->vendor, vendor ? vendor->name : "unknown", sizeof info->vendor);
}

const char *vendor_runtime(const char *vendor) {
    const Vendor *known = vendor_of(vendor, 0);
    return known ? known->runtime : ANY_RUNTIME;
}

// A driver reaches its GPU through one of these: the kernel's own interface, NVIDIA's, or WSL's.
bool machine_has_gpu_node(void) {
    static const char *const PATTERNS[] = {"/dev/dri/renderD*", "/dev/nvidia[0-9]*", "/dev/dxg"};
    bool found = false;
    for (size_t i = 0; i < G_N_ELEMENTS(PATTERNS) && !found; i++) {
        glob_t nodes = {0};
        found = glob(PATTERNS[i], GLOB_NOSORT, NULL, &nodes) == 0;
        globfree(&nodes);
    }
    return found;
}
