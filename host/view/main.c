// trochoid-view, which `trochoid view` starts once it has checked the user's options.
#include "view/view.h"

#include <glib-unix.h>
#include <locale.h>

enum { EXIT_BAD_INPUT = 2 };

typedef struct Options {
    char *source, *method, *wipe, *device, **settings;
    int width, height, samples;
    double time;
    gboolean paused;
} Options;

static bool read_options(char ***words, Options *options, trc_error *error) {
    // File names are the one kind of text that GOption leaves as it is.
    const GOptionEntry entries[] = {
        {.long_name = "scene", .arg = G_OPTION_ARG_FILENAME, .arg_data = &options->source},
        {.long_name = "method", .arg = G_OPTION_ARG_FILENAME, .arg_data = &options->method},
        {.long_name = "wipe", .arg = G_OPTION_ARG_FILENAME, .arg_data = &options->wipe},
        {.long_name = "device", .arg = G_OPTION_ARG_FILENAME, .arg_data = &options->device},
        {.long_name = "set", .arg = G_OPTION_ARG_FILENAME_ARRAY, .arg_data = &options->settings},
        {.long_name = "width", .arg = G_OPTION_ARG_INT, .arg_data = &options->width},
        {.long_name = "height", .arg = G_OPTION_ARG_INT, .arg_data = &options->height},
        {.long_name = "samples", .arg = G_OPTION_ARG_INT, .arg_data = &options->samples},
        {.long_name = "time", .arg = G_OPTION_ARG_DOUBLE, .arg_data = &options->time},
        {.long_name = "paused", .arg = G_OPTION_ARG_NONE, .arg_data = &options->paused},
        {0}};
    g_autoptr(GOptionContext) context = g_option_context_new(NULL);
    g_option_context_set_help_enabled(context, FALSE);
    g_option_context_add_main_entries(context, entries, NULL);
    return (g_option_context_parse_strv(context, words, NULL) && options->source && options->method &&
            options->width > 0 && options->height > 0) ||
           trc_fail(error, TRC_ERROR_INPUT, "trochoid-view is not run by itself; use 'trochoid view SCENE'");
}

static bool apply_settings(trc_scene *scene, char **settings, trc_error *error) {
    for (; settings && *settings; settings++) {
        g_auto(GStrv) parts = g_strsplit(*settings, "=", 2);
        if (g_strv_length(parts) != 2)
            return trc_fail(error, TRC_ERROR_INPUT, "--set needs KEY=VALUE");
        if (!trc_scene_set(scene, g_strstrip(parts[0]), g_strstrip(parts[1]), error))
            return false;
    }
    return true;
}

// Keeps the entries worth offering: a rasterizer is reached through its hardware's other entries, if any.
static bool find_devices(View *view, const char *selector, trc_error *error) {
    trc_renderer *renderer = trc_renderer_open(selector, error);
    if (!renderer)
        return false;
    trc_device_info chosen = *trc_renderer_device(renderer);
    trc_renderer_close(renderer);
    trc_device_list *list = view->devices = trc_devices_find(NULL, error);
    if (!list)
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < list->count; i++) {
        const trc_device_info *device = &list->devices[i];
        bool is_chosen = g_str_equal(device->id, chosen.id);
        if (is_chosen)
            view->device = &list->devices[kept];
        if (is_chosen || !device->is_rasterizer || !device->computes)
            list->devices[kept++] = *device;
    }
    list->count = kept;
    return view->device || trc_fail(error, TRC_ERROR_DEVICE, "%s is no longer listed; try again", chosen.id);
}

static bool start_gtk(const trc_device_list *devices, trc_error *error) {
    bool has_gpu = false;
    for (size_t i = 0; i < devices->count; i++)
        has_gpu |= devices->devices[i].is_gpu;
    // OpenGL in software would take the cores that draw the sea.
    if (!has_gpu)
        g_setenv("GSK_RENDERER", "cairo", FALSE);
    g_set_prgname("trochoid");
    g_set_application_name("Trochoid");
    if (!gtk_init_check())
        return trc_fail(
            error, TRC_ERROR_NO_DEVICE,
            "view cannot open a display; run it on a desktop or under ssh -X, or use render or film");
    // Numbers in the window are written as in scene files, and drivers' compilers read them too.
    setlocale(LC_NUMERIC, "C");
    return true;
}

static void go_silent(void *user, char *reason) {
    View *view = user;
    view->silence = reason;
    g_autofree char *text = g_strconcat("Running silent: ", reason, NULL);
    fprintf(stderr, "%s\n", text);
    view_say(view, MESSAGE_NOTICE, text);
    view_notify(view, &view->on_change);
}

static bool start(View *view, char **words, trc_error *error) {
    g_auto(GStrv) line = g_strdupv(words);
    static Options options;
    if (!read_options(&line, &options, error) ||
        !trc_method_parse(options.method, &view->methods[0], error) ||
        (options.wipe && !trc_method_parse(options.wipe, &view->methods[1], error)) ||
        !find_devices(view, options.device, error) || !start_gtk(view->devices, error) ||
        !view_open(view, options.source, error) || !apply_settings(view->scene, options.settings, error))
        return false;
    view->sides = options.wipe ? 2 : 1;
    view->wipe = 0.5;
    view->samples = options.samples;
    view->clock = (Clock){options.time, g_get_monotonic_time(), !options.paused};
    view->surf = surf_new(go_silent, view);
    pacer_start(view);
    window_open(view, options.width, options.height);
    return true;
}

typedef struct Interrupt {
    int number;
    bool arrived;
} Interrupt;

static gboolean note_interrupt(void *data) {
    ((Interrupt *)data)->arrived = true;
    return G_SOURCE_CONTINUE;
}

// Until the window is closed or a signal comes, and then until the files being saved are whole.
static void run(View *view) {
    Interrupt interrupts[] = {{.number = SIGINT}, {.number = SIGTERM}};
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++)
        g_unix_signal_add(interrupts[i].number, note_interrupt, &interrupts[i]);
    while (view->saves_writing || (!interrupts[0].arrived && !interrupts[1].arrived &&
                                   (gtk_widget_get_visible(GTK_WIDGET(view->window)) || view->saves_drawing)))
        g_main_context_iteration(NULL, TRUE);
    if (view->saves_drawing)
        fputs("Not saved: interrupted before the frame was drawn\n", stderr);
    for (size_t i = 0; i < G_N_ELEMENTS(interrupts); i++)
        if (interrupts[i].arrived) {
            signal(interrupts[i].number, SIG_DFL);
            raise(interrupts[i].number);
        }
}

int main(int argc G_GNUC_UNUSED, char **argv) {
    static View view;
    trc_error error = {0};
    if (!start(&view, argv, &error)) {
        fprintf(stderr, "trochoid: %s\n", error.message);
        return error.status == TRC_ERROR_INPUT ? EXIT_BAD_INPUT : EXIT_FAILURE;
    }
    run(&view);
    // A compiler cannot be stopped, and would crash if the drivers' exit handlers ran under it.
    _Exit(EXIT_SUCCESS);
}
