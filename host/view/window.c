// Lays out the window, and gives it its actions and keys.
#include "view/view.h"

enum { SIDEBAR_WIDTH = 340, BEAT_MS = 100 };
static const double PATIENCE_SECONDS = 0.5, STEP_SECONDS = 0.05;

static const char STYLE[] =
    ".sidebar-panel { font-size: 0.9em; }"
    ".graph, .time, .sliders entry { font-feature-settings: 'tnum'; }"
    ".graph { padding: 10px 12px; }"
    ".graph spinbutton, .graph spinbutton > * { min-height: 22px; padding-top: 0; padding-bottom: 0; }"
    ".graph spinbutton > button { min-width: 16px; padding: 0 3px; }"
    "#plot { background: alpha(black, 0.3); border-radius: 5px; }"
    ".sliders { padding: 10px 12px; }"
    ".sliders expander-widget > box > title { font-weight: bold; margin-bottom: 2px; }"
    ".sliders scale { padding: 8px 10px 8px 8px; }"
    ".sliders scale > trough > slider { min-width: 12px; min-height: 12px; margin: -6px; }"
    "scale > trough > slider { background: #e4e4e2; border-color: #1e1e1e; }"
    ".sliders scale > trough > highlight { background: #e8853a; border-color: #e8853a; }"
    ".transport scale > trough > highlight { background: #b8b8b6; border-color: #b8b8b6; }"
    ".sliders entry { min-height: 20px; padding: 0 4px; margin: 1px 0; }"
    ".sliders entry:not(:focus-within):not(:hover) { background: none; border-color: transparent; }"
    ".sliders dropdown > button { min-height: 20px; padding: 0 8px; margin: 2px 0 2px 8px; }"
    ".sliders colorbutton > button { min-height: 0; min-width: 0; padding: 2px; margin: 2px 0; }"
    ".sliders colorswatch { min-width: 20px; min-height: 16px; }"
    ".transport { padding: 4px 6px; }"
    ".notice, .problem { color: white; padding: 7px 14px; border-radius: 8px; }"
    ".notice { background: alpha(#1c1c1c, 0.88); }"
    ".problem { background: alpha(#a51d2d, 0.92); }";

static void toggle_play(View *view) {
    view_play(view, !view->clock.playing);
}

static void toggle_mute(View *view) {
    view->muted = !view->muted;
    view_notify(view, &view->on_change);
    view_update_sound(view);
}

static void step(View *view, double seconds) {
    view_play(view, false);
    view_seek(view, to_thousandths(view->clock.time + seconds));
}

static void step_back(View *view) {
    step(view, -STEP_SECONDS);
}

static void step_on(View *view) {
    step(view, STEP_SECONDS);
}

static void reset(View *view) {
    trc_scene_free(view->scene);
    view->scene = trc_scene_copy(view->opened);
    view_changed(view);
}

static void show_help(View *view) {
    view_say(view, MESSAGE_NOTICE,
             "Drag to look around. Right-drag to move the sun.\n"
             "Scroll to move: with Shift sideways, with Ctrl up and down.\n"
             "Space plays and pauses. Comma and full stop step.");
}

static void close_window(View *view) {
    gtk_window_close(view->window);
}

// The program may outlive its window, to finish saving.
static void fall_silent(View *view) {
    view_play(view, false);
}

static const struct {
    const char *name, *keys;
    void (*run)(View *view);
} ACTIONS[] = {
    {"play", "<Control>p", toggle_play},
    {"mute", "m", toggle_mute},
    {"step-back", "comma", step_back},
    {"step-on", "period", step_on},
    {"open", "<Control>o", choose_scene_to_open},
    {"save-frame", "<Control>s", choose_where_to_save_frame},
    {"save-scene", "<Control><Shift>s", choose_where_to_save_scene},
    {"copy-command", "<Control>c", copy_render_command},
    {"reset", "<Control>r", reset},
    {"help", "F1", show_help},
    {"close", "<Control>q|<Control>w", close_window},
};

// Space would otherwise press the button last clicked. Enter still does.
static gboolean catch_space(View *view, guint key) {
    GtkWidget *focus = gtk_window_get_focus(view->window);
    if (key != GDK_KEY_space || GTK_IS_EDITABLE(focus) ||
        (focus && gtk_widget_get_ancestor(focus, GTK_TYPE_POPOVER)))
        return FALSE;
    toggle_play(view);
    return TRUE;
}

static void add_actions(View *view) {
    GtkEventController *space = gtk_event_controller_key_new();
    gtk_event_controller_set_propagation_phase(space, GTK_PHASE_CAPTURE);
    g_signal_connect_swapped(space, "key-pressed", G_CALLBACK(catch_space), view);
    gtk_widget_add_controller(GTK_WIDGET(view->window), space);
    g_autoptr(GSimpleActionGroup) group = g_simple_action_group_new();
    GtkEventController *keys = gtk_shortcut_controller_new();
    for (size_t i = 0; i < G_N_ELEMENTS(ACTIONS); i++) {
        g_autoptr(GSimpleAction) action = g_simple_action_new(ACTIONS[i].name, NULL);
        g_signal_connect_swapped(action, "activate", G_CALLBACK(ACTIONS[i].run), view);
        g_action_map_add_action(G_ACTION_MAP(group), G_ACTION(action));
        g_autofree char *name = g_strconcat("view.", ACTIONS[i].name, NULL);
        gtk_shortcut_controller_add_shortcut(
            GTK_SHORTCUT_CONTROLLER(keys),
            gtk_shortcut_new(gtk_shortcut_trigger_parse_string(ACTIONS[i].keys), gtk_named_action_new(name)));
    }
    gtk_widget_insert_action_group(GTK_WIDGET(view->window), "view", G_ACTION_GROUP(group));
    gtk_widget_add_controller(GTK_WIDGET(view->window), keys);
}

static void apply_style(void) {
    // The picture is judged best against dark surroundings.
    g_object_set(gtk_settings_get_default(), "gtk-application-prefer-dark-theme", TRUE, NULL);
    g_autoptr(GtkCssProvider) style = gtk_css_provider_new();
    gtk_css_provider_load_from_data(style, STYLE, -1);
    gtk_style_context_add_provider_for_display(gdk_display_get_default(), GTK_STYLE_PROVIDER(style),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
}

static GtkWidget *messages_new(View *view) {
    GtkWidget *lines = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "spacing", 6,
                                    "valign", GTK_ALIGN_START, "margin-top", 12, "margin-start", 24,
                                    "margin-end", 24, "can-target", FALSE, NULL);
    for (Message kind = 0; kind < MESSAGE_KINDS; kind++) {
        GtkWidget *line =
            label_new("", kind == MESSAGE_NOTICE || kind == MESSAGE_WAIT ? "notice" : "problem", 0);
        view->messages[kind] = GTK_LABEL(line);
        g_object_set(line, "visible", FALSE, "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, "halign",
                     GTK_ALIGN_CENTER, NULL);
        gtk_box_append(GTK_BOX(lines), line);
    }
    return lines;
}

static gboolean beat(void *data) {
    View *view = data;
    const bool waits = !view_is_sharp(view) && pacer_busy_seconds(view) > PATIENCE_SECONDS;
    view_say(view, MESSAGE_WAIT, waits ? "Compiling or drawing…" : NULL);
    view_notify(view, &view->on_beat);
    return G_SOURCE_CONTINUE;
}

void window_open(View *view, int width, int height) {
    apply_style();
    view->window = g_object_new(GTK_TYPE_WINDOW, "hide-on-close", TRUE, NULL);
    g_signal_connect_swapped(view->window, "hide", G_CALLBACK(fall_silent), view);
    add_actions(view);
    view->stage = stage_new(view, width, height);
    GtkWidget *overlay = g_object_new(GTK_TYPE_OVERLAY, "child", view->stage, NULL);
    gtk_overlay_add_overlay(GTK_OVERLAY(overlay), messages_new(view));
    GtkWidget *sidebar =
        COLUMN(0, graph_new(view), gtk_separator_new(GTK_ORIENTATION_HORIZONTAL), sliders_new(view));
    g_object_set(sidebar, "width-request", SIDEBAR_WIDTH, "hexpand", FALSE, NULL);
    gtk_widget_add_css_class(sidebar, "sidebar-panel");
    gtk_window_set_titlebar(view->window, header_new(view));
    gtk_window_set_child(view->window, ROW(0, COLUMN(0, overlay, transport_new(view)),
                                           gtk_separator_new(GTK_ORIENTATION_VERTICAL), sidebar));
    view_changed(view);
    gtk_window_set_focus(view->window, view->stage);
    gtk_window_present(view->window);
    g_timeout_add(BEAT_MS, beat, view);
}
