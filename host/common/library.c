#include "common/library.h"

#include <dlfcn.h>
#include <string.h>

bool library_load(const char *path, const LibrarySymbol *symbols, size_t count, void *table) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    if (!library)
        return false;
    for (size_t i = 0; i < count; i++) {
        void *address = dlsym(library, symbols[i].name);
        if (!address)
            return false;
        memcpy((char *)table + symbols[i].offset, (const void *)&address, sizeof address);
    }
    return true;
}
