// Files compiled into the library by cmake/Embed.cmake.
#pragma once

#include <stddef.h>

typedef struct EmbeddedFile {
    const char *name; // relative to its folder, such as "sea/sea.h" or "ocean.yaml"
    const char *text; // followed by a NUL
    size_t size;      // bytes, without that NUL
} EmbeddedFile;

// Everything under kernels/ and scenes/, sorted by name, up to an entry with no name.
extern const EmbeddedFile embedded_kernels[], embedded_scenes[];
