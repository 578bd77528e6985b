// The list of controls: one for each row of the parameter table, grouped by its key's section.
#include "view/view.h"

// Keys without a section head the table, and fill its gaps further down.
static const char FIRST_GROUP[] = "Sea", OTHER_GROUP[] = "Details";

static void hide_if_empty(void *expander) {
    GtkWidget *control = gtk_widget_get_first_child(gtk_expander_get_child(expander));
    while (control && !gtk_widget_get_visible(control))
        control = gtk_widget_get_next_sibling(control);
    gtk_widget_set_visible(expander, control != NULL);
}

static GtkExpander *group_named(GtkWidget *list, const char *title) {
    for (GtkWidget *group = gtk_widget_get_first_child(list); group;
         group = gtk_widget_get_next_sibling(group))
        if (g_str_equal(gtk_expander_get_label(GTK_EXPANDER(group)), title))
            return GTK_EXPANDER(group);
    GtkExpander *group = g_object_new(GTK_TYPE_EXPANDER, "label", title, "expanded", TRUE, "child",
                                      gtk_box_new(GTK_ORIENTATION_VERTICAL, 0), NULL);
    gtk_box_append(GTK_BOX(list), GTK_WIDGET(group));
    return group;
}

static char *group_title(const char *key, bool past_first_group) {
    const char *dot = strchr(key, '.');
    if (!dot)
        return g_strdup(past_first_group ? OTHER_GROUP : FIRST_GROUP);
    char *title = g_strndup(key, (size_t)(dot - key));
    title[0] = g_ascii_toupper(title[0]);
    return title;
}

GtkWidget *sliders_new(View *view) {
    GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 10);
    gtk_widget_add_css_class(list, "sliders");
    g_autoptr(GtkSizeGroup) names = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    bool past_first_group = false;
    for (size_t i = 0; trc_parameter_at(i); i++) {
        const trc_parameter *parameter = trc_parameter_at(i);
        past_first_group |= strchr(parameter->key, '.') != NULL;
        g_autofree char *title = group_title(parameter->key, past_first_group);
        gtk_box_append(GTK_BOX(gtk_expander_get_child(group_named(list, title))),
                       control_new(view, parameter, names));
    }
    gtk_box_reorder_child_after(GTK_BOX(list), GTK_WIDGET(group_named(list, OTHER_GROUP)),
                                gtk_widget_get_last_child(list));
    for (GtkWidget *group = gtk_widget_get_first_child(list); group;
         group = gtk_widget_get_next_sibling(group))
        view_observe(&view->on_change, hide_if_empty, group);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER, "vexpand", TRUE,
                        "child", list, NULL);
}
