// Libraries opened at run time.
#pragma once

#include <stdbool.h>
#include <stddef.h>

// A library's functions are listed once, each as X(result, name, parameters...). From that list these make
// the fields that a table of them starts with, and their names.
#define LIBRARY_FIELD(result, name, ...) result (*name)(__VA_ARGS__); // NOLINT(bugprone-macro-parentheses)
#define LIBRARY_NAME(result, name, ...) #name,
#define LIBRARY_NAMES(list) ((const char *const[]){list(LIBRARY_NAME) NULL})

// Fills `table` with the symbols that are `prefix` and a name, unless the library or one is missing. The
// library then stays loaded, since drivers leave threads and exit handlers behind.
bool library_load(const char *path, const char *prefix, const char *const *names, void *table);
