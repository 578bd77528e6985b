// Preloaded under ASan. Vulkan's loader unloads its drivers, whose leaks could then not be told from ours.
#include <dlfcn.h>

__attribute__((visibility("default"))) int dlclose(void *handle) {
    (void)handle;
    return 0;
}
