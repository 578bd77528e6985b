// The list of controls: one for each row of the parameter table, grouped by its key's section.
#include "view/view.h"

// Keys without a section head the table, and fill its gaps further down.
static const char FIRST_GROUP[] = "Sea", OTHER_GROUP[] = "Details", SHADER_GROUP[] = "Shader";

// The controls of every @param that a shader has had. Like the others, they hide while the scene lacks it.
typedef struct ShaderControls {
    View *view;
    GtkExpander *group;
    GtkSizeGroup *names;
    GPtrArray *parameters; // copies, which outlive their scenes
} ShaderControls;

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

static gboolean matches(const void *a, const void *b) {
    return parameters_match(a, b);
}

static void add_shader_controls(void *data) {
    ShaderControls *controls = data;
    const trc_parameter *parameter;
    for (size_t i = 0; (parameter = trc_scene_parameter_at(controls->view->scene, i)); i++) {
        if (parameter == trc_parameter_find(parameter->key, NULL) ||
            parameter->minimum == parameter->maximum ||
            g_ptr_array_find_with_equal_func(controls->parameters, parameter, matches, NULL))
            continue;
        trc_parameter *copy = g_memdup2(parameter, sizeof *parameter);
        copy->key = g_intern_string(parameter->key);
        copy->meaning = g_intern_string(parameter->meaning);
        g_ptr_array_add(controls->parameters, copy);
        gtk_box_append(GTK_BOX(gtk_expander_get_child(controls->group)),
                       control_new(controls->view, copy, controls->names));
        // Again, after the new control has shown or hidden itself.
        view_observe(&controls->view->on_change, hide_if_empty, controls->group);
    }
}

GtkWidget *sliders_new(View *view) {
    GtkWidget *list = gtk_box_new(GTK_ORIENTATION_VERTICAL, 10);
    gtk_widget_add_css_class(list, "sliders");
    g_autoptr(GtkSizeGroup) names = gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL);
    const ShaderControls controls = {view, group_named(list, SHADER_GROUP), g_object_ref(names),
                                     g_ptr_array_new()};
    view_observe(&view->on_change, add_shader_controls, g_memdup2(&controls, sizeof controls));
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
