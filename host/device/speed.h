// How much work a device may be given in one launch, so that its watchdog never fires.
#pragma once

#include "device/device.h"

// What formulas for a launch's size scale by: a CPU's cores, or as many of NVIDIA's multiprocessors as a GPU
// is worth by its measured speed, up to its own count of compute units. The first call may take a few
// milliseconds, and waits for queued work.
double device_units(Device *device);

// Of a GPU that does `flops`: its compute units, halved until each stands for enough of them.
double units_for_speed(int compute_units, double flops);

// A launch of entry/peak.cl: in each lane, `rounds` of SPIN_STEPS multiply-adds in each chain.
typedef struct Spin {
    Device *device;
    Kernel *kernel;
    size_t groups;
    int rounds;
} Spin;

enum { SPIN_STEPS = 32 };

// `kernel` is NULL on failure. The first has one chain in one lane, and the second fills the device.
Spin spin_alone(Device *device, int rounds, trc_error *error);
Spin spin_at_peak(Device *device, int rounds, trc_error *error);

bool spin_launch(const Spin *spin, trc_error *error);
double spin_peak_flops(const Spin *spin); // of one launch of spin_at_peak's
