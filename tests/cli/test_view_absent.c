// trochoid needs neither trochoid-view nor its libraries.
#include "support/devices.h"
#include "support/program.h"

#include <string.h>

static void view_says_that_it_was_not_built(void **state) {
    Program *program = *state;
    g_autofree char *original = program_file();
    g_autofree char *copy = program_path(program, "trochoid");
    g_autoptr(GFile) from = g_file_new_for_path(original);
    g_autoptr(GFile) to = g_file_new_for_path(copy);
    assert_true(g_file_copy(from, to, G_FILE_COPY_NONE, NULL, NULL, NULL, NULL));
    g_setenv("TROCHOID_PROGRAM", copy, TRUE);
    program_fails(program, "view ocean", 1, "install the trochoid-view package");
    g_setenv("TROCHOID_PROGRAM", original, TRUE);
}

static void other_commands_load_no_window_library(void **state) {
    Program *program = *state;
    g_subprocess_launcher_setenv(program->launcher, "LD_DEBUG", "files", TRUE);
    g_subprocess_launcher_setenv(program->launcher, "DYLD_PRINT_LIBRARIES", "1", TRUE);
    program_succeeds(program, "devices");
    assert_non_null(strstr(program->err, "libglib-2.0"));
    assert_null(strstr(program->err, "libgtk"));
    assert_null(strstr(program->err, "libSDL"));
}

int main(void) {
    const struct CMUnitTest tests[] = {PROGRAM_TEST(view_says_that_it_was_not_built),
                                       PROGRAM_TEST(other_commands_load_no_window_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
