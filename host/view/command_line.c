// The `render` command that draws what the window shows.
#include "view/view.h"

static void append_word(GString *line, const char *word) {
    bool is_plain = !word[strspn(word, G_CSET_a_2_z G_CSET_A_2_Z G_CSET_DIGITS "-_.,:=/+")];
    g_autofree char *quoted = g_shell_quote(word);
    g_string_append_printf(line, " %s", is_plain ? word : quoted);
}

static int samples_shown(const View *view) {
    bool refining = view->methods[0] == TRC_METHOD_PATH;
    if (refining && view_is_sharp(view))
        return view->shown->sides[0].frame.samples;
    return view->samples ? view->samples : refining ? TRC_PATH_SAMPLES : 1;
}

void copy_render_command(View *view) {
    g_autoptr(GString) line = g_string_new("trochoid render");
    append_word(line, view->source);
    g_autofree const char **changes = scene_changes(view->scene, view->opened);
    for (const char **key = changes; *key; key++) {
        char value[TRC_VALUE_TEXT_SIZE];
        trc_scene_get(view->scene, *key, value, NULL);
        g_autofree char *setting = g_strconcat(*key, "=", value, NULL);
        append_word(line, "--set");
        append_word(line, setting);
    }
    char time[G_ASCII_DTOSTR_BUF_SIZE];
    g_string_append_printf(line, " --size %dx%d --time %s --method %s --samples %d --device %s", view->width,
                           view->height,
                           g_ascii_formatd(time, sizeof time, "%.15g", clock_time(&view->clock)),
                           trc_method_name(view->methods[0]), samples_shown(view), view->device->id);
    puts(line->str);
    fflush(stdout);
    bool is_text = g_utf8_validate(line->str, -1, NULL);
    if (is_text)
        gdk_clipboard_set_text(gtk_widget_get_clipboard(view->stage), line->str);
    view_say(view, MESSAGE_NOTICE,
             is_text ? "Copied the render command"
                     : "The scene's path is not UTF-8, so the command went only to the terminal");
}
