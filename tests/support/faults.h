// Making later runs of a Program meet trouble.
#pragma once

#include "support/program.h"

// These put a driver of tests/drivers/ in the program's way, or skip the test where none was built.
// The stand-in GPU, cuda:0, draws nothing, and keeps its kernels in the folder's `cache`.
void use_stand_in_gpu(Program *program);
void use_faulty_opencl(Program *program);

// The driver's fault of that name strikes after so many calls.
void inject_fault(Program *program, const char *name, int after);

// 0 is no cap. Under ASan, which maps terabytes and starts slowly, memory has none and seconds count
// fivefold.
typedef struct Caps {
    unsigned seconds;   // of processor time
    unsigned megabytes; // of memory that can be written
    unsigned file_bytes;
} Caps;

void set_caps(Program *program, Caps caps);
