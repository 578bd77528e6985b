// The bar under the picture: play, scrub and mute.
#include "view/view.h"

static const double MINUTE = 60;

typedef struct Transport {
    View *view;
    GtkWidget *play, *scrubber, *time, *speaker;
} Transport;

static void follow_clock(void *data) {
    const Transport *transport = data;
    double time = clock_time(&transport->view->clock);
    GtkAdjustment *span = gtk_range_get_adjustment(GTK_RANGE(transport->scrubber));
    // The bar grows by whole minutes.
    if (time > gtk_adjustment_get_upper(span))
        gtk_adjustment_set_upper(span, MINUTE * ceil(time / MINUTE));
    if (time < gtk_adjustment_get_lower(span))
        gtk_adjustment_set_lower(span, MINUTE * floor(time / MINUTE));
    gtk_adjustment_set_value(span, time);
    g_autofree char *text = g_strdup_printf("%.1f s", time);
    gtk_label_set_text(GTK_LABEL(transport->time), text);
}

static void follow(void *data) {
    const Transport *transport = data;
    const View *view = transport->view;
    gtk_button_set_icon_name(GTK_BUTTON(transport->play), view->clock.playing
                                                              ? "media-playback-pause-symbolic"
                                                              : "media-playback-start-symbolic");
    described(transport->play, view->clock.playing ? "Pause (Space)" : "Play (Space)");
    gtk_button_set_icon_name(GTK_BUTTON(transport->speaker), view->muted || view->silence
                                                                 ? "audio-volume-muted-symbolic"
                                                                 : "audio-volume-high-symbolic");
    gtk_widget_set_sensitive(transport->speaker, !view->silence);
    described(transport->speaker, view->silence ? view->silence : view->muted ? "Unmute (M)" : "Mute (M)");
    follow_clock(data);
}

static void scrub(GtkRange *scrubber, View *view) {
    if (view->following)
        return;
    view->clock.playing = false;
    view_seek(view, to_thousandths(gtk_range_get_value(scrubber)));
}

static GtkWidget *flat_button(const char *action) {
    return g_object_new(GTK_TYPE_BUTTON, "action-name", action, "has-frame", FALSE, NULL);
}

GtkWidget *transport_new(View *view) {
    Transport *transport = g_new0(Transport, 1);
    GtkAdjustment *span = gtk_adjustment_new(0, 0, MINUTE, 0.1, 1, 0);
    *transport = (Transport){.view = view,
                             .play = flat_button("view.play"),
                             .scrubber = described(gtk_scale_new(GTK_ORIENTATION_HORIZONTAL, span), "Time"),
                             .time = label_new("", "time", 1),
                             .speaker = flat_button("view.mute")};
    gtk_widget_set_hexpand(transport->scrubber, TRUE);
    gtk_label_set_width_chars(GTK_LABEL(transport->time), 7);
    g_signal_connect(transport->scrubber, "value-changed", G_CALLBACK(scrub), view);
    view_observe(&view->on_change, follow, transport);
    view_observe(&view->on_beat, follow_clock, transport);
    GtkWidget *bar = ROW(4, transport->play, transport->scrubber, transport->time, transport->speaker);
    gtk_widget_add_css_class(bar, "transport");
    return bar;
}
