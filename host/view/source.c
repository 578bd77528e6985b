// Opening a scene, and reloading its file when that changes.
#include "view.h"

// An editor may empty or move a file before it writes the new one.
enum { RELOAD_DELAY_MS = 150 };

static void adopt(View *view, trc_scene *opened, trc_scene *scene) {
    trc_scene_free(view->opened);
    trc_scene_free(view->scene);
    view->opened = opened;
    view->scene = scene;
}

// What the file changed wins; the user's other changes stay, where the new scene allows them.
static trc_scene *merge(View *view, const trc_scene *reloaded) {
    trc_scene *merged = trc_scene_copy(reloaded);
    g_autofree const char **by_user = scene_changes(view->scene, view->opened);
    g_autofree const char **by_file = scene_changes(reloaded, view->opened);
    for (const char **key = by_user; *key; key++) {
        char value[TRC_VALUE_TEXT_SIZE];
        trc_error error;
        trc_scene_get(view->scene, *key, value, NULL);
        if (!g_strv_contains(by_file, *key) && !trc_scene_set(merged, *key, value, &error))
            view_say(view, MESSAGE_NOTICE, error.message);
    }
    return merged;
}

static gboolean reload(void *data) {
    View *view = data;
    view->reload_timer = 0;
    trc_error error;
    trc_scene *reloaded = trc_scene_open(view->source, &error);
    view_say(view, MESSAGE_FILE, reloaded ? NULL : error.message);
    if (reloaded) {
        adopt(view, reloaded, merge(view, reloaded));
        view_changed(view);
    } else {
        fprintf(stderr, "trochoid: %s\n", error.message);
    }
    return G_SOURCE_REMOVE;
}

static void file_changed(View *view) {
    g_clear_handle_id(&view->reload_timer, g_source_remove);
    view->reload_timer = g_timeout_add(RELOAD_DELAY_MS, reload, view);
}

static bool is_builtin(const char *source) {
    for (size_t i = 0; trc_scene_builtin(i); i++)
        if (g_ascii_strcasecmp(source, trc_scene_builtin(i)) == 0)
            return true;
    return false;
}

static void watch(View *view) {
    // Edits land in the file that a symbolic link leads to.
    g_autofree char *target = realpath(view->source, NULL);
    g_autoptr(GFile) file = g_file_new_for_path(target ? target : view->source);
    g_autoptr(GError) problem = NULL;
    view->monitor = g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, &problem);
    if (view->monitor)
        g_signal_connect_swapped(view->monitor, "changed", G_CALLBACK(file_changed), view);
    else
        fprintf(stderr, "trochoid: %s will not reload: %s\n", view->source, problem->message);
}

bool view_open(View *view, const char *source, trc_error *error) {
    trc_scene *opened = trc_scene_open(source, error);
    if (!opened)
        return false;
    adopt(view, opened, trc_scene_copy(opened));
    g_clear_object(&view->monitor);
    g_clear_handle_id(&view->reload_timer, g_source_remove);
    if (view->window)
        view_say(view, MESSAGE_FILE, NULL);
    g_free(view->source);
    bool is_file = !is_builtin(source);
    view->source = is_file ? g_canonicalize_filename(source, NULL) : g_ascii_strdown(source, -1);
    if (is_file)
        watch(view);
    return true;
}
