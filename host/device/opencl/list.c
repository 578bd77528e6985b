#include "device/opencl/list.h"

#include "device/opencl/pocl.h"
#include "failure.h"

#include <string.h>

// From cl_khr_device_uuid, cl_khr_pci_bus_info and cl_amd_device_attribute_query, which Apple's headers lack.
enum {
    DEVICE_UUID = 0x106A,
    DEVICE_PCI_BUS_INFO = 0x410F,
    DEVICE_TOPOLOGY_AMD = 0x4037,
    DEVICE_BOARD_NAME_AMD = 0x4038,
    TOPOLOGY_IS_PCI = 1
};

typedef struct AmdTopology {
    cl_uint type;
    cl_uchar unused[17], bus, device, function;
} AmdTopology;

enum { CPU_LANES = 16 }; // floats in the widest vector register

// By platform, not by vendor: other drivers for the same hardware have other compilers.
static const OpenclQuirks QUIRKS[] = {
    {"NVIDIA CUDA", .understates_groups = true, .has_ptx = true},
    {"Portable Computing Language", .short_name = "PoCL", .prints_warnings = true},
    // Its CPU is llvmpipe, which silently ends a work-item's loops after 65535 turns in all.
    {"rusticl", .understates_groups = true, .cuts_loops_short = true},
};

#define QUERY(device, property, lvalue)                                                                      \
    (clGetDeviceInfo(device, property, sizeof(lvalue), &(lvalue), NULL) == CL_SUCCESS)

char *opencl_device_text(cl_device_id device, cl_device_info property) {
    size_t size = 0;
    clGetDeviceInfo(device, property, 0, NULL, &size);
    char *text = g_malloc0(size + 1);
    clGetDeviceInfo(device, property, size, text, NULL);
    return g_strstrip(text);
}

// ROCm names a device by its chip, such as gfx1030, and tells its address without the domain.
static void identify_amd(cl_device_id id, trc_device_info *info) {
    AmdTopology at;
    if (QUERY(id, DEVICE_TOPOLOGY_AMD, at) && at.type == TOPOLOGY_IS_PCI)
        g_snprintf(info->pci, sizeof info->pci, "%02x:%02x.%x", at.bus, at.device, at.function);
    g_autofree char *board = opencl_device_text(id, DEVICE_BOARD_NAME_AMD), *chip = g_strdup(info->name);
    if (board[0])
        g_snprintf(info->name, sizeof info->name, "%s (%s)", board, chip);
}

static void identify(cl_device_id id, trc_device_info *info) {
    g_autofree char *extensions = opencl_device_text(id, CL_DEVICE_EXTENSIONS);
    if (strstr(extensions, "cl_amd_device_attribute_query"))
        identify_amd(id, info);
    unsigned char uuid[16];
    if (strstr(extensions, "cl_khr_device_uuid") && QUERY(id, DEVICE_UUID, uuid))
        device_set_uuid(info, uuid);
    cl_uint pci[4]; // domain, bus, device, function
    if (strstr(extensions, "cl_khr_pci_bus_info") && QUERY(id, DEVICE_PCI_BUS_INFO, pci))
        g_snprintf(info->pci, sizeof info->pci, "%04x:%02x:%02x.%x", pci[0], pci[1], pci[2], pci[3]);
}

static bool speaks_our_language(cl_device_id id) {
    g_autofree char *version = opencl_device_text(id, CL_DEVICE_OPENCL_C_VERSION);
    return !g_str_has_prefix(version, "OpenCL C 1.0") && !g_str_has_prefix(version, "OpenCL C 1.1");
}

// Fails for what cannot compile OpenCL C 1.2, such as Mesa's Clover.
static bool describe_device(OpenclDevice *device) {
    cl_device_id id = device->id;
    cl_device_type type = 0;
    cl_bool available = false, compiles = false, unified = false;
    cl_uint units = 0;
    cl_ulong memory = 0, local = 0, buffer = 0;
    size_t group = 0;
    if (!QUERY(id, CL_DEVICE_TYPE, type) || !QUERY(id, CL_DEVICE_AVAILABLE, available) ||
        !QUERY(id, CL_DEVICE_COMPILER_AVAILABLE, compiles) ||
        !QUERY(id, CL_DEVICE_MAX_COMPUTE_UNITS, units) || !QUERY(id, CL_DEVICE_GLOBAL_MEM_SIZE, memory) ||
        !QUERY(id, CL_DEVICE_MAX_WORK_GROUP_SIZE, group) || !QUERY(id, CL_DEVICE_LOCAL_MEM_SIZE, local) ||
        !QUERY(id, CL_DEVICE_MAX_MEM_ALLOC_SIZE, buffer) || !available || !compiles ||
        !speaks_our_language(id))
        return false;
    device->shares_host_memory = QUERY(id, CL_DEVICE_HOST_UNIFIED_MEMORY, unified) && unified;
    char platform[256] = "";
    clGetPlatformInfo(device->platform, CL_PLATFORM_NAME, sizeof platform - 1, platform, NULL);
    for (size_t i = 0; i < G_N_ELEMENTS(QUIRKS); i++)
        if (g_str_equal(platform, QUIRKS[i].platform))
            device->quirks = QUIRKS[i];

    trc_device_info *info = &device->info;
    *info =
        (trc_device_info){.is_gpu = type & CL_DEVICE_TYPE_GPU, .compute_units = (int)units, .memory = memory};
    g_autofree char *extensions = opencl_device_text(id, CL_DEVICE_EXTENSIONS);
    device->limits =
        (DeviceLimits){.group_size = group,
                       .local_memory = (size_t)local,
                       .buffer_size = (size_t)buffer,
                       .lanes = info->is_gpu || device->quirks.cuts_loops_short ? 1 : CPU_LANES,
                       .is_cpu = !info->is_gpu,
                       .wide_atomics = strstr(extensions, "cl_khr_int64_extended_atomics") != NULL,
                       .has_ptx = device->quirks.has_ptx};
    g_autofree char *name = opencl_device_text(id, CL_DEVICE_NAME);
    g_autofree char *vendor = opencl_device_text(id, CL_DEVICE_VENDOR);
    g_autofree char *version = opencl_device_text(id, CL_DRIVER_VERSION);
    // Apple adds this to the name that Metal knows an AMD GPU by.
    if (g_str_has_suffix(name, " Compute Engine"))
        *g_strrstr(name, " Compute Engine") = '\0';
    g_strlcpy(info->name, name, sizeof info->name);
    g_strlcpy(info->vendor, vendor, sizeof info->vendor);
    g_snprintf(info->driver, sizeof info->driver, "%s %s",
               device->quirks.short_name ? device->quirks.short_name : platform, version);
    identify(id, info);
    return true;
}

static void add_platform(GArray *devices, cl_platform_id platform, cl_device_type type) {
    cl_uint count = 0;
    if (clGetDeviceIDs(platform, type, 0, NULL, &count) != CL_SUCCESS || !count)
        return;
    g_autofree cl_device_id *ids = g_new0(cl_device_id, count);
    clGetDeviceIDs(platform, type, count, ids, NULL);
    for (cl_uint i = 0; i < count; i++) {
        OpenclDevice device = {.platform = platform, .id = ids[i]};
        // A simulator may claim to be of both types.
        if (describe_device(&device) && device.info.is_gpu == (type == CL_DEVICE_TYPE_GPU))
            g_array_append_val(devices, device);
    }
}

static int rank(const OpenclDevice *device) {
    return device->info.is_gpu ? device->shares_host_memory : 2 + device->quirks.cuts_loops_short;
}

static int compare_rank(const void *a, const void *b) {
    return rank(a) - rank(b);
}

static GArray *find_devices(void) {
    GArray *devices = g_array_new(false, false, sizeof(OpenclDevice));
    cl_uint count = 0;
    if (clGetPlatformIDs(0, NULL, &count) != CL_SUCCESS || !count)
        return devices;
    g_autofree cl_platform_id *platforms = g_new0(cl_platform_id, count);
    clGetPlatformIDs(count, platforms, NULL);
    for (cl_uint i = 0; i < count; i++) {
        add_platform(devices, platforms[i], CL_DEVICE_TYPE_GPU);
        add_platform(devices, platforms[i], CL_DEVICE_TYPE_CPU);
    }
    g_array_sort(devices, compare_rank); // stable
    return devices;
}

GArray *opencl_devices(void) {
    return pocl_list(find_devices);
}

void opencl_list(GArray *devices, trc_error *why) {
    g_autoptr(GArray) found = opencl_devices();
    for (guint i = 0; i < found->len; i++)
        g_array_append_vals(devices, &(ListedDevice){.info = g_array_index(found, OpenclDevice, i).info}, 1);
    if (!found->len)
        trc_fail(why, TRC_ERROR_NO_DEVICE,
                 "OpenCL has no driver of version 1.2 or later with a device; install your GPU's (NVIDIA's "
                 "driver, ROCm or rusticl, Intel's compute runtime), or PoCL for the CPU (pocl-opencl-icd)");
}
