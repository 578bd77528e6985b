#include "support/desktop.h"

#include <locale.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define LOCALE "de_DE.UTF-8"

enum { PATIENCE_SECONDS = 180, POLL_US = 20000 };
// Words in the big-endian header of an XWD file, which a table of colours follows.
enum { XWD_HEADER_BYTES = 0, XWD_ROW_BYTES = 12, XWD_COLOURS = 19, XWD_COLOUR_BYTES = 12 };

struct Desktop {
    Program *home; // its folder holds the screen and the locale
    GSubprocess *server;
    char *display;
    GMappedFile *screen;
};

bool desktop_is_available(void) {
    g_autofree char *server = g_find_program_in_path("Xvfb");
    g_autofree char *tool = g_find_program_in_path("xdotool");
    return server && tool && g_file_test("/usr/share/i18n/locales/de_DE", G_FILE_TEST_EXISTS);
}

static void make_locale(const Desktop *desktop) {
    g_autofree char *path = program_path(desktop->home, LOCALE);
    g_autoptr(GSubprocess) maker =
        g_subprocess_new(0, NULL, "localedef", "-i", "de_DE", "-f", "UTF-8", path, NULL);
    assert_true(maker && g_subprocess_wait_check(maker, NULL, NULL));
    g_setenv("LOCPATH", desktop->home->folder, TRUE);
    assert_non_null(setlocale(LC_NUMERIC, LOCALE));
    assert_string_equal(localeconv()->decimal_point, ",");
    setlocale(LC_NUMERIC, "C");
    g_unsetenv("LOCPATH");
}

// On a busy machine a button may stay down for long. That must not put a slider into its fine mode.
static void disable_long_presses(const Desktop *desktop) {
    program_shell(desktop->home, "mkdir gtk-4.0");
    program_write(desktop->home, "gtk-4.0/settings.ini", "[Settings]\ngtk-long-press-time=1000000\n");
}

Desktop *desktop_start(void) {
    Desktop *desktop = g_new0(Desktop, 1);
    program_setup((void **)&desktop->home);
    make_locale(desktop);
    disable_long_presses(desktop);
    g_autofree char *size = g_strdup_printf("%dx%dx24", SCREEN_WIDTH, SCREEN_HEIGHT);
    // With -r, a key that stays down for long does not repeat.
    desktop->server =
        g_subprocess_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_SILENCE, NULL, "Xvfb",
                         "-displayfd", "1", "-nolisten", "tcp", "-noreset", "-nocursor", "-r", "-screen", "0",
                         size, "-fbdir", desktop->home->folder, NULL);
    assert_non_null(desktop->server);
    g_autoptr(GDataInputStream) said = g_data_input_stream_new(g_subprocess_get_stdout_pipe(desktop->server));
    g_autofree char *number = g_data_input_stream_read_line(said, NULL, NULL, NULL);
    assert_non_null(number);
    desktop->display = g_strconcat(":", number, NULL);
    g_autofree char *screen = program_path(desktop->home, "Xvfb_screen0");
    desktop->screen = g_mapped_file_new(screen, FALSE, NULL);
    assert_non_null(desktop->screen);
    desktop_admit(desktop, desktop->home);
    return desktop;
}

void desktop_stop(Desktop *desktop) {
    g_mapped_file_unref(desktop->screen);
    g_subprocess_send_signal(desktop->server, SIGTERM);
    g_subprocess_wait(desktop->server, NULL, NULL);
    g_object_unref(desktop->server);
    program_teardown((void **)&desktop->home);
    g_free(desktop->display);
    g_free(desktop);
}

void desktop_admit(const Desktop *desktop, Program *program) {
    const char *folder = desktop->home->folder;
    // Nothing of the user's own desktop takes part: not its bus, its theme or its recent files.
    const char *const settings[][2] = {{"DISPLAY", desktop->display},
                                       {"GDK_BACKEND", "x11"},
                                       {"GDK_SCALE", "1"},
                                       {"GSK_RENDERER", "cairo"},
                                       {"LOCPATH", folder},
                                       {"LC_ALL", LOCALE},
                                       {"GTK_A11Y", "none"},
                                       {"GTK_THEME", "Default:dark"},
                                       {"GTK_IM_MODULE", "simple"},
                                       {"GSETTINGS_BACKEND", "memory"},
                                       {"DBUS_SESSION_BUS_ADDRESS", "disabled:"},
                                       {"XDG_CONFIG_HOME", folder},
                                       {"XDG_DATA_HOME", folder}};
    for (size_t i = 0; i < G_N_ELEMENTS(settings); i++)
        g_subprocess_launcher_setenv(program->launcher, settings[i][0], settings[i][1], TRUE);
}

bool desktop_try(const Desktop *desktop, const char *words) {
    g_autofree char *line = g_strconcat("xdotool ", words, NULL);
    g_auto(GStrv) command = g_strsplit(line, " ", -1);
    GSubprocess *tool =
        g_subprocess_launcher_spawnv(desktop->home->launcher, (const char *const *)command, NULL);
    assert_non_null(tool);
    return program_finish(desktop->home, tool) == 0;
}

void desktop_do(const Desktop *desktop, const char *format, ...) {
    va_list values;
    va_start(values, format);
    g_autofree char *words = g_strdup_vprintf(format, values);
    va_end(values);
    if (!desktop_try(desktop, words))
        fail_msg("xdotool %s: %s", words, desktop->home->err);
}

uint32_t desktop_pixel(const Desktop *desktop, int x, int y) {
    const volatile uint32_t *words = (const void *)g_mapped_file_get_contents(desktop->screen);
    size_t row = g_ntohl(words[XWD_HEADER_BYTES]) + (size_t)g_ntohl(words[XWD_COLOURS]) * XWD_COLOUR_BYTES +
                 (size_t)g_ntohl(words[XWD_ROW_BYTES]) * (size_t)y;
    return words[row / sizeof *words + (size_t)x] & 0xffffff;
}

void desktop_wait(gint64 began, const char *awaited) {
    if (g_get_monotonic_time() - began > PATIENCE_SECONDS * G_USEC_PER_SEC)
        fail_msg("never true: %s", awaited);
    g_usleep(POLL_US);
}
