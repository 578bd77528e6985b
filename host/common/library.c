#include "common/library.h"

#include <dlfcn.h>
#include <glib.h>
#include <string.h>

bool library_load(const char *path, const char *prefix, const char *const *names, void *table) {
    void *library = dlopen(path, RTLD_LAZY | RTLD_LOCAL);
    for (size_t i = 0; library && names[i]; i++) {
        g_autofree char *symbol = g_strconcat(prefix, names[i], NULL);
        void *address = dlsym(library, symbol);
        if (!address)
            return false;
        memcpy((char *)table + i * sizeof address, (const void *)&address, sizeof address);
    }
    return library != NULL;
}
