// Opening and saving through GTK's file chooser.
#include "cli/inputs.h"
#include "scene_files.h"
#include "view/view.h"

typedef struct Errand {
    View *view;
    void (*run)(View *view, const char *path);
} Errand;

static void answer(GtkNativeDialog *dialog, int response, Errand *errand) {
    g_autoptr(GFile) file =
        response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(GTK_FILE_CHOOSER(dialog)) : NULL;
    if (file && g_file_peek_path(file))
        errand->run(errand->view, g_file_peek_path(file));
    else if (file)
        view_say(errand->view, MESSAGE_NOTICE, "That file is not on this machine; choose a local one");
    g_free(errand);
    g_object_unref(dialog);
}

// A name that is taken would let two presses of Enter replace the user's own scene file, comments and all.
static char *unused_name(const char *stem, const char *extension) {
    char *name = g_strconcat(stem, extension, NULL);
    for (int number = 2; g_file_test(name, G_FILE_TEST_EXISTS); number++) {
        g_free(name);
        name = g_strdup_printf("%s-%d%s", stem, number, extension);
    }
    return name;
}

// With an extension to suggest, the chooser is for saving.
static void choose(Errand errand, const char *title, const char *extension) {
    GtkFileChooserAction action = extension ? GTK_FILE_CHOOSER_ACTION_SAVE : GTK_FILE_CHOOSER_ACTION_OPEN;
    GtkFileChooserNative *dialog =
        gtk_file_chooser_native_new(title, errand.view->window, action, NULL, NULL);
    g_autoptr(GFile) here = g_file_new_for_path(".");
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(dialog), here, NULL);
    if (extension) {
        g_autofree char *name = unused_name(trc_scene_name(errand.view->scene), extension);
        gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(dialog), name);
    }
    g_signal_connect(dialog, "response", G_CALLBACK(answer), g_memdup2(&errand, sizeof errand));
    gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(dialog), TRUE);
    gtk_native_dialog_show(GTK_NATIVE_DIALOG(dialog));
}

static void report_save(View *view, const char *path, bool saved, const trc_error *error) {
    g_autofree char *text =
        saved ? g_strconcat("Saved ", path, NULL) : g_strconcat("Not saved: ", error->message, NULL);
    view_say(view, MESSAGE_NOTICE, text);
    fprintf(stderr, "%s\n", text);
}

void choose_scene_to_open(View *view) {
    choose((Errand){view, view_switch_to}, "Open Scene", NULL);
}

static bool is_among(const char *path, char **paths) {
    while (*paths && !same_file(path, *paths))
        paths++;
    return *paths != NULL;
}

// The files as they are now, which may be broken, and those of the picture shown, which may have another sky.
static bool spares_inputs(const View *view, const char *path, trc_error *error) {
    g_auto(GStrv) sources = scene_files(view->source), read = scene_read_files(view->scene);
    return !(is_among(path, sources) || is_among(path, read)) ||
           trc_fail(error, TRC_ERROR_INPUT,
                    "%s is read by this scene, and would be replaced; name another file", path);
}

static void save_scene(View *view, const char *path) {
    trc_error error;
    report_save(view, path, spares_inputs(view, path, &error) && trc_scene_save(view->scene, path, &error),
                &error);
}

void choose_where_to_save_scene(View *view) {
    choose((Errand){view, save_scene}, "Save Scene", ".yaml");
}

// A frame on its way to a file.
typedef struct Save {
    View *view;
    Painting *painting;
    char *path;
    bool saved;
    trc_error error;
} Save;

static gboolean finish_save(void *data) {
    Save *save = data;
    report_save(save->view, save->path, save->saved, &save->error);
    save->view->saves_writing--;
    painting_release(save->painting);
    g_free(save->path);
    g_free(save);
    return G_SOURCE_REMOVE;
}

static void *write_frame(void *data) {
    Save *save = data;
    const Side *side = &save->painting->sides[0];
    trc_output *output = trc_output_open(save->path, &save->error);
    if (output && trc_image_write_png(output, save->painting->scene, &side->frame, &side->device,
                                      g_bytes_get_data(side->pixels, NULL), &save->error))
        save->saved = trc_output_commit(output, &save->error);
    else
        trc_output_abort(output);
    g_idle_add_full(G_PRIORITY_DEFAULT, finish_save, save, NULL);
    return NULL;
}

// Or says why it was not drawn.
static void save_painting(View *view, Painting *painting, const char *path) {
    if (!painting->drawn) {
        report_save(view, path, false, &painting->error);
        return;
    }
    Save *save = g_new0(Save, 1);
    *save = (Save){.view = view, .painting = g_atomic_rc_box_acquire(painting), .path = g_strdup(path)};
    view->saves_writing++;
    g_thread_unref(g_thread_new("save", write_frame, save));
}

static void save_frame(View *view, const char *path) {
    g_autofree char *lower = g_ascii_strdown(path, -1);
    trc_error error;
    const bool is_png =
        g_str_has_suffix(lower, ".png") ||
        trc_fail(&error, TRC_ERROR_INPUT, "the window saves PNG files; end '%s' with .png", path);
    if (!is_png || !spares_inputs(view, path, &error)) {
        report_save(view, path, false, &error);
    } else if (view_is_sharp(view)) {
        save_painting(view, view->shown, path);
    } else {
        view_say(view, MESSAGE_NOTICE, "Drawing the frame to save…");
        pacer_draw_to_save(view, path, save_painting);
    }
}

void choose_where_to_save_frame(View *view) {
    view_play(view, false);
    choose((Errand){view, save_frame}, "Save Frame", ".png");
}
