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

char *edited_example(const char *const *pairs) {
    g_autofree char *text = NULL;
    if (!g_file_get_contents(EXAMPLE_SHADER, &text, NULL, NULL))
        g_error("cannot read " EXAMPLE_SHADER "; run the test from the repository's root");
    GString *edited = g_string_new(text);
    for (; *pairs; pairs += 2)
        if (!g_string_replace(edited, pairs[0], pairs[1], 0))
            g_error(EXAMPLE_SHADER " lacks '%s'", pairs[0]);
    return g_string_free(edited, FALSE);
}
