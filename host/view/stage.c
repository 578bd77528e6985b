// The widget that shows the picture and its wipe, and takes the pointer.
#include "view/view.h"

static const float GRIP = 12, GRIP_RADIUS = 9, TAG_GAP = 10, TAG_PADDING = 7; // pixels
static const GdkRGBA BLACK = {0, 0, 0, 1}, WHITE = {1, 1, 1, 0.9f}, SHADE = {0, 0, 0, 0.55f};
static const double CLICKS_PER_PIXEL = 0.04; // a touchpad counts pixels, and a wheel clicks
enum { LEAST_SIDE = 120 };

typedef enum Drag { DRAG_LOOK, DRAG_SUN, DRAG_WIPE } Drag;

G_DECLARE_FINAL_TYPE(Stage, stage, VIEW, STAGE, GtkWidget)

struct _Stage {
    GtkWidget parent;
    View *view;
    int natural[2]; // by GtkOrientation
    GdkTexture *textures[SIDES];
    bool fresh; // not yet on the screen
    Drag drag;
    graphene_point_t last; // place of the drag
};

G_DEFINE_TYPE(Stage, stage, GTK_TYPE_WIDGET)

static graphene_rect_t bounds_of(Stage *stage) {
    GtkWidget *widget = GTK_WIDGET(stage);
    return GRAPHENE_RECT_INIT(0, 0, (float)gtk_widget_get_width(widget),
                              (float)gtk_widget_get_height(widget));
}

static void append_pill(GtkSnapshot *snapshot, graphene_rect_t bounds, const GdkRGBA *colour) {
    GskRoundedRect outline;
    gtk_snapshot_push_rounded_clip(
        snapshot, gsk_rounded_rect_init_from_rect(&outline, &bounds, bounds.size.height / 2));
    gtk_snapshot_append_color(snapshot, colour, &bounds);
    gtk_snapshot_pop(snapshot);
}

// The name of a side's method, beside the foot of the wipe.
static void append_tag(Stage *stage, GtkSnapshot *snapshot, int side, graphene_point_t foot) {
    const char *name = trc_method_name(stage->view->shown->sides[side].frame.method);
    g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(stage), name);
    int text_width = 0, text_height = 0;
    pango_layout_get_pixel_size(layout, &text_width, &text_height);
    float width = (float)text_width + 2 * TAG_PADDING, height = (float)text_height + 4;
    float x = side ? foot.x + TAG_GAP : foot.x - TAG_GAP - width, y = foot.y - TAG_GAP - height;
    append_pill(snapshot, GRAPHENE_RECT_INIT(x, y, width, height), &SHADE);
    gtk_snapshot_save(snapshot);
    gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(x + TAG_PADDING, y + 2));
    gtk_snapshot_append_layout(snapshot, layout, &WHITE);
    gtk_snapshot_restore(snapshot);
}

static void append_wipe(Stage *stage, GtkSnapshot *snapshot, const graphene_rect_t *bounds) {
    float width = bounds->size.width, height = bounds->size.height;
    float x = roundf((float)stage->view->wipe * width);
    gtk_snapshot_push_clip(snapshot, &GRAPHENE_RECT_INIT(x, 0, width - x, height));
    gtk_snapshot_append_texture(snapshot, stage->textures[1], bounds);
    gtk_snapshot_pop(snapshot);
    gtk_snapshot_append_color(snapshot, &WHITE, &GRAPHENE_RECT_INIT(x - 1, 0, 2, height));
    append_pill(
        snapshot,
        GRAPHENE_RECT_INIT(x - GRIP_RADIUS, height / 2 - GRIP_RADIUS, 2 * GRIP_RADIUS, 2 * GRIP_RADIUS),
        &WHITE);
    for (int side = 0; side < SIDES; side++)
        append_tag(stage, snapshot, side, GRAPHENE_POINT_INIT(x, height));
}

static void stage_snapshot(GtkWidget *widget, GtkSnapshot *snapshot) {
    Stage *stage = VIEW_STAGE(widget);
    graphene_rect_t bounds = bounds_of(stage);
    if (stage->textures[0])
        gtk_snapshot_append_texture(snapshot, stage->textures[0], &bounds);
    else
        gtk_snapshot_append_color(snapshot, &BLACK, &bounds);
    if (stage->textures[1])
        append_wipe(stage, snapshot, &bounds);
    stage->view->painted += stage->fresh;
    stage->fresh = false;
}

static void show_painting(void *data) {
    Stage *stage = data;
    const Painting *painting = stage->view->shown;
    for (int i = 0; i < SIDES; i++) {
        const Side *side = &painting->sides[i];
        g_clear_object(&stage->textures[i]);
        if (i < painting->side_count)
            stage->textures[i] = gdk_memory_texture_new(side->frame.width, side->frame.height,
                                                        GDK_MEMORY_R8G8B8A8_PREMULTIPLIED, side->pixels,
                                                        (size_t)side->frame.width * RGBA_BYTES);
    }
    stage->fresh = true;
    gtk_widget_queue_draw(GTK_WIDGET(stage));
}

static void stage_measure(GtkWidget *widget, GtkOrientation orientation, int across G_GNUC_UNUSED,
                          int *minimum, int *natural, int *minimum_baseline G_GNUC_UNUSED,
                          int *natural_baseline G_GNUC_UNUSED) {
    *natural = VIEW_STAGE(widget)->natural[orientation];
    *minimum = MIN(*natural, LEAST_SIDE);
}

static void stage_allocate(GtkWidget *widget, int width, int height, int baseline G_GNUC_UNUSED) {
    View *view = VIEW_STAGE(widget)->view;
    int density = gtk_widget_get_scale_factor(widget);
    if (view->width == width * density && view->height == height * density)
        return;
    view->width = width * density;
    view->height = height * density;
    view->revision++;
    pacer_wake(view);
}

static bool is_on_wipe(Stage *stage, double x) {
    return stage->view->sides > 1 && fabs(x - stage->view->wipe * bounds_of(stage).size.width) < GRIP;
}

static graphene_point_t place_of(Stage *stage, double x, double y) {
    graphene_size_t size = bounds_of(stage).size;
    return GRAPHENE_POINT_INIT((2 * (float)x - size.width) / size.height, 1 - 2 * (float)y / size.height);
}

static GdkModifierType keys_held(void *controller) {
    return gtk_event_controller_get_current_event_state(controller);
}

static void begin_drag(GtkGestureDrag *gesture, double x, double y, Stage *stage) {
    gtk_widget_grab_focus(GTK_WIDGET(stage));
    bool moves_sun =
        gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture)) == GDK_BUTTON_SECONDARY ||
        (keys_held(gesture) & GDK_SHIFT_MASK);
    stage->drag = moves_sun ? DRAG_SUN : is_on_wipe(stage, x) ? DRAG_WIPE : DRAG_LOOK;
    stage->last = place_of(stage, x, y);
    if (moves_sun)
        steer_sun(stage->view, stage->last);
}

static void continue_drag(GtkGestureDrag *gesture, double across, double down, Stage *stage) {
    double x = 0, y = 0;
    gtk_gesture_drag_get_start_point(gesture, &x, &y);
    graphene_point_t place = place_of(stage, x + across, y + down);
    if (graphene_point_equal(&place, &stage->last))
        return;
    if (stage->drag == DRAG_WIPE) {
        stage->view->wipe = CLAMP((x + across) / bounds_of(stage).size.width, 0, 1);
        gtk_widget_queue_draw(GTK_WIDGET(stage));
    } else if (stage->drag == DRAG_SUN) {
        steer_sun(stage->view, place);
    } else {
        steer_look(stage->view, stage->last, place);
    }
    stage->last = place;
}

static gboolean scroll(GtkEventController *controller, double across, double down, Stage *stage) {
    GtkEventControllerScroll *wheel = GTK_EVENT_CONTROLLER_SCROLL(controller);
    double step = gtk_event_controller_scroll_get_unit(wheel) == GDK_SCROLL_UNIT_WHEEL ? 1 : CLICKS_PER_PIXEL;
    if (keys_held(controller) & GDK_CONTROL_MASK)
        steer_move(stage->view, 0, -down * step, 0);
    else if (keys_held(controller) & GDK_SHIFT_MASK)
        steer_move(stage->view, (across + down) * step, 0, 0);
    else
        steer_move(stage->view, across * step, 0, -down * step);
    return TRUE;
}

static void hover(Stage *stage, double x) {
    gtk_widget_set_cursor_from_name(GTK_WIDGET(stage), is_on_wipe(stage, x) ? "col-resize" : "grab");
}

static void stage_class_init(StageClass *class) {
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    widget->snapshot = stage_snapshot;
    widget->measure = stage_measure;
    widget->size_allocate = stage_allocate;
}

static void stage_init(Stage *stage) {
    GtkGesture *drag = gtk_gesture_drag_new();
    gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(drag), 0);
    g_signal_connect(drag, "drag-begin", G_CALLBACK(begin_drag), stage);
    g_signal_connect(drag, "drag-update", G_CALLBACK(continue_drag), stage);
    gtk_widget_add_controller(GTK_WIDGET(stage), GTK_EVENT_CONTROLLER(drag));
    GtkEventController *wheel = gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_BOTH_AXES);
    g_signal_connect(wheel, "scroll", G_CALLBACK(scroll), stage);
    gtk_widget_add_controller(GTK_WIDGET(stage), wheel);
    GtkEventController *motion = gtk_event_controller_motion_new();
    g_signal_connect_swapped(motion, "motion", G_CALLBACK(hover), stage);
    gtk_widget_add_controller(GTK_WIDGET(stage), motion);
}

GtkWidget *stage_new(View *view, int width, int height) {
    Stage *stage = g_object_new(stage_get_type(), "hexpand", TRUE, "vexpand", TRUE, "focusable", TRUE,
                                "overflow", GTK_OVERFLOW_HIDDEN, NULL);
    stage->view = view;
    stage->natural[GTK_ORIENTATION_HORIZONTAL] = width;
    stage->natural[GTK_ORIENTATION_VERTICAL] = height;
    view_observe(&view->on_painting, show_painting, stage);
    return GTK_WIDGET(stage);
}
