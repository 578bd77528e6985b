// trochoid-view, which `trochoid view` starts with its own words, from `view` on.
#include "cli/console.h"
#include "cli/vouch.h"
#include "shader_scene.h"
#include "view/view.h"

#include <glib-unix.h>
#include <locale.h>
#include <sys/stat.h>

extern const Command view_command;

enum { DEFAULT_WIDTH = 960, DEFAULT_HEIGHT = 600, LARGEST_SIDE = 8192 };

static bool check_rereadable(const char *source, trc_error *error) {
    struct stat about;
    return stat(source, &about) != 0 || !S_ISFIFO(about.st_mode) ||
           trc_fail(error, TRC_ERROR_INPUT, "view rereads its scene, and '%s' is a pipe; save it as a file",
                    source);
}

// An image opens at the frame that it records, though not at its size, which no screen may hold.
static bool first_frame(const Arguments *arguments, const char *source, const trc_scene *scene,
                        trc_frame *frame, trc_error *error) {
    if (!recorded_frame(source, frame, error))
        return false;
    take_shader_frame(scene, frame);
    frame->width = DEFAULT_WIDTH;
    frame->height = DEFAULT_HEIGHT;
    frame->time = trc_source_is_image(source) ? frame->time : 0;
    return arguments_frame(arguments, frame, error) &&
           (MAX(frame->width, frame->height) <= LARGEST_SIDE ||
            trc_fail(error, TRC_ERROR_INPUT, "a window's sides are at most %d; give a smaller --size",
                     LARGEST_SIDE));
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

static bool start(View *view, const Arguments *arguments, trc_error *error) {
    const char *source = operand(arguments, 0), *wipe = option_text(arguments, "wipe");
    g_autoptr(trc_scene) scene =
        check_rereadable(source, error) ? arguments_scene(arguments, source, error) : NULL;
    trc_frame frame;
    if (!scene || !first_frame(arguments, source, scene, &frame, error) ||
        (wipe && !trc_method_parse(wipe, &view->methods[1], error)) ||
        !find_devices(view, option_text(arguments, "device"), error) ||
        !device_vouch(arguments, view->device, trc_method_name(frame.method), error) ||
        !start_gtk(view->devices, error) || !option_stage(arguments, &view->shader_stage, error))
        return false;
    trc_scene *opened = view->shader_stage ? scene_open_shader(source, view->shader_stage, error)
                                           : trc_scene_open(source, error);
    if (!opened)
        return false;
    view_open(view, source, opened);
    trc_scene_free(view->scene);
    view->scene = g_steal_pointer(&scene);
    view->methods[0] = frame.method;
    view->sides = wipe ? 2 : 1;
    view->wipe = 0.5;
    view->samples = option_given(arguments, "samples") ? frame.samples : 0;
    view->clock = (Clock){frame.time, g_get_monotonic_time(),
                          .playing = !trc_source_is_image(source) && !option_given(arguments, "paused")};
    view->surf = surf_new(go_silent, view);
    pacer_start(view);
    window_open(view, frame.width, frame.height);
    return true;
}

static int interrupt; // the signal that has come, or 0

static gboolean note_interrupt(void *number) {
    interrupt = GPOINTER_TO_INT(number);
    return G_SOURCE_CONTINUE;
}

// Until the window is closed or a signal comes, and then until the files being saved are whole.
static void run(View *view) {
    g_unix_signal_add(SIGINT, note_interrupt, GINT_TO_POINTER(SIGINT));
    g_unix_signal_add(SIGTERM, note_interrupt, GINT_TO_POINTER(SIGTERM));
    while (view->saves_writing ||
           (!interrupt && (gtk_widget_get_visible(GTK_WIDGET(view->window)) || view->saves_drawing)))
        g_main_context_iteration(NULL, TRUE);
    if (view->saves_drawing)
        fputs("Not saved: interrupted before the frame was drawn\n", stderr);
    if (interrupt) {
        signal(interrupt, SIG_DFL);
        raise(interrupt);
    }
}

int main(int argc, char **argv) {
    static View view;
    trc_error error = {0};
    g_autoptr(Arguments) arguments = argc > 1 && g_str_equal(argv[1], view_command.name)
                                         ? arguments_parse(&view_command, argv + 1, NULL)
                                         : NULL;
    if (!arguments || !operand(arguments, 0))
        trc_fail(&error, TRC_ERROR_INPUT, "trochoid-view is not run by itself; use 'trochoid view SCENE'");
    if (error.status || !start(&view, arguments, &error))
        return report_error(&error);
    run(&view);
    // A compiler cannot be stopped, and would crash if the drivers' exit handlers ran under it.
    _Exit(EXIT_SUCCESS);
}
