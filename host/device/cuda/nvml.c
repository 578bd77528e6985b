// A GPU's driver version, power, throttling and other users, from NVIDIA's management library, which is
// opened at run time.
#include "device/cuda/driver.h"
#include "device/wattmeter.h"

#include <glib.h>
#include <math.h>

// As in nvml.h.
enum {
    NVML_INSUFFICIENT_SIZE = 7,
    NVML_VERSION_SIZE = 80,
    NVML_POWER_REASONS = 0x04 | 0x08 | 0x80, // the power cap, hardware slowdown, and the power brake
    NVML_HEAT_REASONS = 0x20 | 0x40,         // in software and in hardware
};

// The driver averages its load over up to a second.
enum { IDLE_PERCENT = 10, IDLE_POLLS = 12, POLL_INTERVAL = G_USEC_PER_SEC / 10 };

typedef struct Utilization {
    unsigned gpu, memory; // per cent
} Utilization;

// Each returns 0 on success.
#define NVML_FUNCTIONS(X)                                                                                    \
    X(int, Init_v2, void)                                                                                    \
    X(int, Shutdown, void)                                                                                   \
    X(int, SystemGetDriverVersion, char *version, unsigned size)                                             \
    X(int, DeviceGetHandleByPciBusId_v2, const char *pci, void **gpu)                                        \
    X(int, DeviceGetCurrentClocksThrottleReasons, void *gpu, unsigned long long *reasons)                    \
    X(int, DeviceGetTotalEnergyConsumption, void *gpu, unsigned long long *millijoules)                      \
    X(int, DeviceGetPowerUsage, void *gpu, unsigned *milliwatts)                                             \
    X(int, DeviceGetUtilizationRates, void *gpu, Utilization *utilization)                                   \
    X(int, DeviceGetComputeRunningProcesses_v2, void *gpu, unsigned *count, void *processes)

typedef struct Nvml {
    NVML_FUNCTIONS(LIBRARY_FIELD)
} Nvml;

struct trc_monitor {
    Nvml nvml;
    void *gpu;
    bool was_busy;
};

static bool nvml_start(Nvml *nvml) {
    return library_load("libnvidia-ml.so.1", "nvml", LIBRARY_NAMES(NVML_FUNCTIONS), nvml) &&
           nvml->Init_v2() == 0;
}

void nvml_append_driver_version(char *text, size_t size) {
    Nvml nvml;
    if (!nvml_start(&nvml))
        return;
    char version[NVML_VERSION_SIZE] = "";
    if (nvml.SystemGetDriverVersion(version, sizeof version) == 0) {
        g_strlcat(text, ", driver ", size);
        g_strlcat(text, version, size);
    }
    nvml.Shutdown();
}

static bool stays_busy(const trc_monitor *monitor) {
    for (int poll = 0; poll < IDLE_POLLS; poll++) {
        Utilization load = {0};
        if (monitor->nvml.DeviceGetUtilizationRates(monitor->gpu, &load) != 0 || load.gpu <= IDLE_PERCENT)
            return false;
        g_usleep(POLL_INTERVAL);
    }
    return true;
}

trc_monitor *trc_monitor_open(const trc_device_info *device) {
    Nvml nvml;
    if (!g_str_equal(device->vendor, "NVIDIA") || !nvml_start(&nvml))
        return NULL;
    trc_monitor *monitor = g_new(trc_monitor, 1);
    *monitor = (trc_monitor){.nvml = nvml};
    if (nvml.DeviceGetHandleByPciBusId_v2(device->pci, &monitor->gpu) != 0) {
        trc_monitor_close(monitor);
        return NULL;
    }
    monitor->was_busy = stays_busy(monitor);
    return monitor;
}

void trc_monitor_close(trc_monitor *monitor) {
    if (monitor)
        monitor->nvml.Shutdown();
    g_free(monitor);
}

unsigned trc_monitor_troubles(const trc_monitor *monitor) {
    if (!monitor)
        return 0;
    unsigned troubles = monitor->was_busy ? TRC_TROUBLE_BUSY : 0;
    unsigned long long reasons = 0;
    if (monitor->nvml.DeviceGetCurrentClocksThrottleReasons(monitor->gpu, &reasons) == 0)
        troubles |= (reasons & NVML_POWER_REASONS ? TRC_TROUBLE_POWER : 0U) |
                    (reasons & NVML_HEAT_REASONS ? TRC_TROUBLE_HEAT : 0U);
    // Given no room for the processes, it counts them. One is this one.
    unsigned processes = 0;
    const int result = monitor->nvml.DeviceGetComputeRunningProcesses_v2(monitor->gpu, &processes, NULL);
    return troubles | (result == NVML_INSUFFICIENT_SIZE && processes > 1 ? TRC_TROUBLE_SHARED : 0U);
}

// GPUs count energy from Volta on. Their power is the mean of the last second, which lags.
PowerReading monitor_power(const trc_monitor *monitor) {
    unsigned long long millijoules = 0;
    unsigned milliwatts = 0;
    if (monitor->nvml.DeviceGetTotalEnergyConsumption(monitor->gpu, &millijoules) == 0)
        return (PowerReading){0, (double)millijoules / 1000, NAN};
    const bool read = monitor->nvml.DeviceGetPowerUsage(monitor->gpu, &milliwatts) == 0;
    return (PowerReading){0, NAN, read ? milliwatts / 1000.0 : NAN};
}
