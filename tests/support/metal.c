#include "support/metal.h"

#include <glib.h>

bool use_metal_stand_in(void) {
    const char *program = g_getenv("TROCHOID_PROGRAM");
    g_autofree char *build = g_path_get_dirname(program ? program : "build/trochoid");
    g_autofree char *relative = g_build_filename(build, "libmetal_stand_in.so", NULL);
    g_autofree char *path = g_canonicalize_filename(relative, NULL),
                    *compiler = g_find_program_in_path("clang++");
    return compiler && g_file_test(path, G_FILE_TEST_EXISTS) &&
           g_setenv("TROCHOID_METAL_STAND_IN", path, true);
}

bool use_metal(void) {
#ifdef __APPLE__
    return true;
#else
    return use_metal_stand_in();
#endif
}
