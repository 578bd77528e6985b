// A scene file.
#include "fuzz.h"

#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    // With a slash, a `base` could name any file on the machine.
    if (memchr(data, '/', size))
        return 0;
    fuzz_write(data, size);
    trc_error error = {0};
    trc_scene *scene = trc_scene_open(FUZZ_FILE, &error);
    if (scene)
        fuzz_check_scene(scene);
    else
        fuzz_check_refusal(&error);
    return 0;
}
