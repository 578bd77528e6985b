// Opening a scene, and reloading it when one of its files changes.
#include "bench/compare/reading.h"
#include "bench/report/table.h"
#include "scene_files.h"
#include "shader_scene.h"
#include "view/view.h"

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
        trc_error error;
        if (!g_strv_contains(by_file, *key) && trc_scene_parameter_find(merged, *key, NULL) &&
            !trc_scene_set(merged, *key, scene_text(view->scene, *key).text, &error))
            view_say(view, MESSAGE_NOTICE, error.message);
    }
    return merged;
}

static trc_scene *read_scene(const View *view, const char *source, int stage, trc_error *error) {
    g_autoptr(trc_scene) scene =
        stage ? scene_open_shader(source, stage, error) : trc_scene_open(source, error);
    return scene && (verify_reading(scene, view->device->id, error) || error->status != TRC_ERROR_INPUT)
               ? g_steal_pointer(&scene)
               : NULL;
}

// Has `raster` draw a shader that the other methods cannot follow, and says so.
static void heed_shader(View *view) {
    const char *unread = trc_scene_shader_unread(view->scene);
    if (!unread)
        return;
    view->methods[0] = TRC_METHOD_RASTER;
    view_say(view, MESSAGE_NOTICE,
             words("Drawing by raster, since no other method can follow %s", unread).text);
}

static void watch_files(View *view);

static gboolean reload(void *data) {
    View *view = data;
    view->reload_timer = 0;
    watch_files(view);
    trc_error error;
    trc_scene *reloaded = read_scene(view, view->source, view->shader_stage, &error);
    view_say(view, MESSAGE_FILE, reloaded ? NULL : error.message);
    if (reloaded) {
        const bool was_followed = !trc_scene_shader_unread(view->scene);
        adopt(view, reloaded, merge(view, reloaded));
        if (was_followed)
            heed_shader(view);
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

static void watch(View *view, const char *path) {
    g_autoptr(GFile) file = g_file_new_for_path(path);
    g_autoptr(GError) problem = NULL;
    GFileMonitor *monitor = g_file_monitor_file(file, G_FILE_MONITOR_NONE, NULL, &problem);
    if (!monitor) {
        fprintf(stderr, "trochoid: %s will not reload: %s\n", path, problem->message);
        return;
    }
    g_signal_connect_swapped(monitor, "changed", G_CALLBACK(file_changed), view);
    g_ptr_array_add(view->monitors, monitor);
}

// Afresh after any change, which may have named other bases.
static void watch_files(View *view) {
    g_autoptr(GPtrArray) former G_GNUC_UNUSED = view->monitors;
    view->monitors = g_ptr_array_new_with_free_func(g_object_unref);
    g_auto(GStrv) files = scene_files(view->source);
    for (char **file = files; *file; file++) {
        // One editor writes through a symbolic link, and another replaces it.
        g_autofree char *target = realpath(*file, NULL);
        watch(view, *file);
        if (target && !g_str_equal(target, *file))
            watch(view, target);
    }
}

void view_open(View *view, const char *source, trc_scene *opened) {
    adopt(view, opened, trc_scene_copy(opened));
    g_auto(GStrv) files = scene_files(source);
    g_autofree char *here = g_get_current_dir();
    g_free(view->source);
    // A `..` stays, since after a symbolic link it does not undo the name before it.
    view->source = !*files                      ? g_ascii_strdown(source, -1)
                   : g_path_is_absolute(source) ? g_strdup(source)
                                                : g_build_filename(here, source, NULL);
    g_clear_handle_id(&view->reload_timer, g_source_remove);
    watch_files(view);
}

void view_switch_to(View *view, const char *source) {
    trc_error error;
    trc_scene *opened = read_scene(view, source, 0, &error);
    if (opened) {
        view->shader_stage = 0;
        view_open(view, source, opened);
        heed_shader(view);
    }
    trc_image_record record;
    if (opened && trc_source_is_image(source) && trc_image_read_record(source, &record, NULL)) {
        view->clock = (Clock){.time = record.frame.time};
        view->methods[0] = record.frame.method;
        const char *why = trc_image_outdated(&record);
        if (why)
            view_say(view, MESSAGE_NOTICE, words("This will differ from the saved picture: %s", why).text);
        trc_scene_free(record.scene);
    }
    if (opened)
        view_say(view, MESSAGE_FILE, NULL);
    view_settle(view, opened != NULL, &error);
}
