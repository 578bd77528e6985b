// trochoid view: becomes trochoid-view, so that no other command loads GTK. That reads the same words.
#include "cli/command.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

// The file that is running, whatever links or search path led to it.
static char *own_path(void) {
#ifdef __APPLE__
    char path[PATH_MAX];
    uint32_t size = sizeof path;
    return _NSGetExecutablePath(path, &size) == 0 ? realpath(path, NULL) : NULL;
#else
    return realpath("/proc/self/exe", NULL);
#endif
}

static char *find_viewer(trc_error *error) {
    g_autofree char *program = own_path();
    if (!program) {
        trc_fail(error, TRC_ERROR_IO, "cannot tell which folder trochoid is in: %s", g_strerror(errno));
        return NULL;
    }
    g_autofree char *folder = g_path_get_dirname(program);
    g_autofree char *viewer = g_build_filename(folder, "trochoid-view", NULL);
    if (g_file_test(viewer, G_FILE_TEST_EXISTS))
        return g_steal_pointer(&viewer);
    trc_fail(error, TRC_ERROR_NO_DEVICE,
             "there is no %s; install the trochoid-view package, or build it with './run view'", viewer);
    return NULL;
}

static bool run(const Arguments *arguments, trc_error *error) {
    g_autofree char *viewer = find_viewer(error);
    if (!viewer)
        return false;
    g_autoptr(GStrvBuilder) line = g_strv_builder_new();
    g_strv_builder_add(line, viewer);
    g_strv_builder_addv(line, (const char **)command_words(arguments));
    g_auto(GStrv) words = g_strv_builder_end(line);
    sigset_t none;
    sigemptyset(&none);
    pthread_sigmask(SIG_SETMASK, &none, NULL);
    execv(viewer, words);
    return trc_fail(error, TRC_ERROR_IO, "cannot start %s: %s", viewer, g_strerror(errno));
}

const Command view_command = {
    .name = "view",
    .operands = "SCENE",
    .summary = "Open a live window with sliders and sound",
    .details =
        "Drag to look around, scroll to move, and right-drag to move the sun. Space pauses. A scene file\n"
        "reloads when it changes. --size is the picture's first size, 960x600 by default, and --samples\n"
        "is for still pictures.",
    .shared = OPTIONS_SCENE | OPTIONS_FRAME | OPTION_DEVICE,
    .own = (const Option[]){{.name = "paused", .help = "Start with the waves held still"},
                            {.name = "wipe", .value = "NAME", .help = "A second method, right of a wipe"},
                            {0}},
    .run = run,
};
