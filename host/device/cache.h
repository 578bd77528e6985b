// Compiled kernels on disk. The cache only saves time, so whatever goes wrong with it is a miss.
#pragma once

#include <glib.h>

// The file for the binary that these texts, up to a NULL, decide. The caller frees it.
char *cache_path(const char *const *key);
// NULL if the file is absent, or is not what was stored under this name.
GBytes *cache_load(const char *path);
void cache_store(const char *path, GBytes *binary);
