// Libraries opened at run time.
#pragma once

#include <stdbool.h>
#include <stddef.h>

typedef struct LibrarySymbol {
    const char *name;
    size_t offset; // of its function pointer in the caller's table
} LibrarySymbol;

// Fills `table`, unless the library or a symbol is missing. The library then stays loaded, since drivers
// leave threads and exit handlers behind.
bool library_load(const char *path, const LibrarySymbol *symbols, size_t count, void *table);
