#include "support/scratch.h"

#include <glib.h>
#include <stdio.h>

// The state is a list of paths, of which the first is the folder's.
int scratch_setup(void **state) {
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    g_ptr_array_add(paths, g_dir_make_tmp("trochoid-test-XXXXXX", NULL));
    *state = paths;
    return paths->pdata[0] ? 0 : -1;
}

// Fails where the folder holds a file that the test did not name, such as a temporary one left behind.
int scratch_teardown(void **state) {
    g_autoptr(GPtrArray) paths = *state;
    for (guint i = 1; i < paths->len; i++)
        (void)remove(paths->pdata[i]);
    return remove(paths->pdata[0]);
}

const char *scratch_path(void **state, const char *name) {
    GPtrArray *paths = *state;
    g_ptr_array_add(paths, g_build_filename(paths->pdata[0], name, NULL));
    return paths->pdata[paths->len - 1];
}

const char *scratch_write(void **state, const char *name, const char *text) {
    const char *path = scratch_path(state, name);
    if (!g_file_set_contents(path, text, -1, NULL))
        g_error("cannot write %s", path);
    return path;
}
