// trochoid view: checks the options, then becomes trochoid-view, so that no other command loads GTK.
#include "cli/command.h"
#include "text.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>
#ifdef __APPLE__
#include <mach-o/dyld.h>
#endif

enum { DEFAULT_WIDTH = 960, DEFAULT_HEIGHT = 600, LARGEST_SIDE = 8192 };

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

static void add_option(GStrvBuilder *line, const char *name, const char *value) {
    if (value)
        g_strv_builder_add_many(line, name, value, NULL);
}

static bool add_settings(GStrvBuilder *line, const Arguments *arguments, const char *source,
                         trc_error *error) {
    g_autoptr(trc_scene) checked = arguments_scene(arguments, source, error);
    for (const char *const *setting = option_repeats(arguments, "set"); *setting; setting++)
        add_option(line, "--set", *setting);
    // An option with a parameter's name, such as --waves, is short for --set.
    for (size_t i = 0; trc_parameter_at(i); i++) {
        const char *key = trc_parameter_at(i)->key, *value = option_text(arguments, key);
        g_autofree char *setting = value ? g_strconcat(key, "=", value, NULL) : NULL;
        add_option(line, "--set", setting);
    }
    return checked != NULL;
}

// An image opens paused at the frame that it records, though not at its size, which no screen may hold.
static bool add_frame(GStrvBuilder *line, const Arguments *arguments, const char *source, trc_error *error) {
    bool is_image = trc_source_is_image(source);
    trc_frame frame;
    if (!recorded_frame(source, &frame, error))
        return false;
    frame.width = DEFAULT_WIDTH;
    frame.height = DEFAULT_HEIGHT;
    frame.time = is_image ? frame.time : 0;
    if (!arguments_frame(arguments, &frame, error))
        return false;
    if (MAX(frame.width, frame.height) > LARGEST_SIDE)
        return trc_fail(error, TRC_ERROR_INPUT, "a window's sides are at most %d; give a smaller --size",
                        LARGEST_SIDE);
    add_option(line, "--width", number_text(frame.width).text);
    add_option(line, "--height", number_text(frame.height).text);
    add_option(line, "--time", number_text(frame.time).text);
    add_option(line, "--samples", number_text(option_given(arguments, "samples") ? frame.samples : 0).text);
    add_option(line, "--method", trc_method_name(frame.method));
    if (is_image || option_given(arguments, "paused"))
        g_strv_builder_add(line, "--paused");
    return true;
}

// Checking the options would empty a pipe before the window read it.
static bool check_rereadable(const char *source, trc_error *error) {
    struct stat about;
    return stat(source, &about) != 0 || !S_ISFIFO(about.st_mode) ||
           trc_fail(error, TRC_ERROR_INPUT, "view rereads its scene, and '%s' is a pipe; save it as a file",
                    source);
}

static bool run(const Arguments *arguments, trc_error *error) {
    g_autofree char *viewer = find_viewer(error);
    if (!viewer)
        return false;
    const char *source = operand(arguments, 0);
    if (!check_rereadable(source, error))
        return false;
    g_autoptr(GStrvBuilder) line = g_strv_builder_new();
    g_strv_builder_add(line, viewer);
    add_option(line, "--scene", source);
    add_option(line, "--device", option_text(arguments, "device"));
    add_option(line, "--wipe", option_text(arguments, "wipe"));
    if (!add_settings(line, arguments, source, error) || !add_frame(line, arguments, source, error))
        return false;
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
    .min_operands = 1,
    .max_operands = 1,
    .shared = OPTIONS_SCENE | OPTIONS_FRAME | OPTION_DEVICE,
    .own = (const Option[]){{.name = "paused", .help = "Start with the waves held still"},
                            {.name = "wipe", .value = "NAME", .help = "A second method, right of a wipe"},
                            {0}},
    .run = run,
};
