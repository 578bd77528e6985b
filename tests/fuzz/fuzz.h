// What the libFuzzer targets share. Each fuzz_*.c is one target, seeded from its folder in seeds/.
#pragma once

#include "trochoid.h"

#include <glib.h>

// NOLINTNEXTLINE(readability-identifier-naming): libFuzzer's name.
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

// The one scratch file, in the working folder.
#define FUZZ_FILE "input"
void fuzz_write(const uint8_t *data, size_t size);

// Aborts unless a refusal blames the input, in one line of UTF-8.
void fuzz_check_refusal(const trc_error *error);

// Aborts unless the scene's waves are finite and it survives saving. Frees the scene.
void fuzz_check_scene(trc_scene *scene);
