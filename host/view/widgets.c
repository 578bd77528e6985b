#include "view/view.h"

GtkWidget *label_new(const char *text, const char *style, float alignment) {
    GtkWidget *label = gtk_label_new(text);
    gtk_widget_add_css_class(label, style);
    gtk_label_set_xalign(GTK_LABEL(label), alignment);
    return label;
}

GtkWidget *box_new(GtkOrientation orientation, int spacing, GtkWidget *const *children) {
    GtkWidget *box = gtk_box_new(orientation, spacing);
    for (; *children; children++)
        gtk_box_append(GTK_BOX(box), *children);
    return box;
}

GtkWidget *described(GtkWidget *widget, const char *description) {
    gtk_widget_set_tooltip_text(widget, description);
    gtk_accessible_update_property(GTK_ACCESSIBLE(widget), GTK_ACCESSIBLE_PROPERTY_LABEL, description, -1);
    return widget;
}
