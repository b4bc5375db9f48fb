/* Keeps a picture of the plot, and handles the pointer and keys over it. */
#include "app/widgets/plot-view.h"

#define WHEEL_ZOOM 1.25
#define KEY_ZOOM 1.5
#define PAN_STEP 40
#define DRAG_THRESHOLD 4

typedef enum {
    DRAG_NONE,
    DRAG_PRESSED, /* a click, unless the pointer moves */
    DRAG_BOX,
    DRAG_PAN,
    DRAG_HANDLE,
} Drag;

struct _HrPlotView {
    GtkDrawingArea parent;

    HrPlot *plot;
    HrStyle style;
    HrViewport viewport;
    cairo_surface_t *picture; /* the plot as last drawn, so that hovering does not redraw it */

    gboolean hovered;
    Drag drag;
    gboolean continued; /* this drag has picked something already */
    HrGesture gesture;  /* always holds where the pointer is */
};

G_DEFINE_TYPE(HrPlotView, hr_plot_view, GTK_TYPE_DRAWING_AREA)

static guint picked_signal, moved_signal;

static HrPlotFlags flags_of(HrPlotView *self)
{
    return self->plot ? self->plot->kind->flags : 0;
}

static void redraw(HrPlotView *self)
{
    g_clear_pointer(&self->picture, cairo_surface_destroy);
    gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void move_to(HrPlotView *self, HrViewport viewport)
{
    hr_plot_view_set_viewport(self, viewport);
    g_signal_emit(self, moved_signal, 0);
}

static void zoom(HrPlotView *self, double x, double y, double factor, gboolean rows)
{
    HrCanvas canvas = hr_plot_view_canvas(self);
    gboolean time = flags_of(self) & HR_PLOT_TIME;
    move_to(self, hr_plot_zoom(self->plot, &canvas, x, y, time && rows ? 1 : factor,
                               time && !rows ? 1 : factor));
}

static void pan(HrPlotView *self, double x, double y, double dx, double dy)
{
    HrCanvas canvas = hr_plot_view_canvas(self);
    move_to(self, hr_plot_pan(self->plot, &canvas, x, y, dx, dy));
}

static gboolean pick(HrPlotView *self, HrGestureKind kind)
{
    HrCanvas canvas = hr_plot_view_canvas(self);
    g_auto(HrPick) result = {0};
    self->gesture.kind = kind;
    if (!hr_plot_pick(self->plot, &canvas, &self->gesture, &result))
        return FALSE;
    g_signal_emit(self, picked_signal, 0, &result, self->continued);
    self->continued = TRUE;
    return TRUE;
}

static HrRect dragged_box(HrPlotView *self, const HrCanvas *canvas)
{
    HrRect box = hr_gesture_box(&self->gesture);
    HrRect area = hr_plot_area(self->plot, canvas, self->gesture.from_x, self->gesture.from_y);
    if (!(flags_of(self) & HR_PLOT_BOX_X))
        return (HrRect){area.x, box.y, area.width, box.height};
    if (!(flags_of(self) & HR_PLOT_BOX_Y))
        return (HrRect){box.x, area.y, box.width, area.height};
    return box;
}

static void draw_hover(HrPlotView *self, cairo_t *cr, const HrCanvas *canvas)
{
    double x = self->gesture.x, y = self->gesture.y;
    if (flags_of(self) & HR_PLOT_TIME &&
        hr_rect_holds(hr_plot_area(self->plot, canvas, x, y), x, y))
        hr_mark_cursor(cr, canvas, x);

    g_autofree char *text = hr_plot_describe(self->plot, canvas, x, y);
    if (text)
        hr_mark_note(cr, canvas, x, y, text);
    atk_object_set_description(gtk_widget_get_accessible(GTK_WIDGET(self)), text ? text : "");
}

static void paint_picture(HrPlotView *self, const HrCanvas *canvas)
{
    GtkWidget *widget = GTK_WIDGET(self);
    GdkRGBA base;
    if (gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), "theme_base_color",
                                       &base))
        self->style.background = (HrColour){base.red, base.green, base.blue};

    int scale = gtk_widget_get_scale_factor(widget);
    self->picture = cairo_image_surface_create(CAIRO_FORMAT_RGB24, canvas->width * scale,
                                               canvas->height * scale);
    cairo_surface_set_device_scale(self->picture, scale, scale);
    cairo_t *picture = cairo_create(self->picture);
    hr_plot_draw(self->plot, picture, canvas);
    cairo_destroy(picture);
}

static gboolean hr_plot_view_draw(GtkWidget *widget, cairo_t *cr)
{
    HrPlotView *self = HR_PLOT_VIEW(widget);
    HrCanvas canvas = hr_plot_view_canvas(self);
    if (!self->plot)
        return GDK_EVENT_PROPAGATE;

    if (!self->picture)
        paint_picture(self, &canvas);
    cairo_set_source_surface(cr, self->picture, 0, 0);
    cairo_paint(cr);

    if (self->drag == DRAG_BOX)
        hr_mark_box(cr, &self->style, dragged_box(self, &canvas));
    else if (self->hovered && self->drag == DRAG_NONE)
        draw_hover(self, cr, &canvas);
    return GDK_EVENT_PROPAGATE;
}

static void update_pointer(HrPlotView *self)
{
    GtkWidget *widget = GTK_WIDGET(self);
    HrCanvas canvas = hr_plot_view_canvas(self);
    const char *name = flags_of(self) & HR_PLOT_BOX ? "crosshair" : "default";
    if (self->drag == DRAG_PAN)
        name = "grabbing";
    else if (self->drag == DRAG_HANDLE ||
             hr_plot_handle(self->plot, &canvas, self->gesture.x, self->gesture.y))
        name = "ew-resize";

    g_autoptr(GdkCursor) cursor = gdk_cursor_new_from_name(gtk_widget_get_display(widget), name);
    gdk_window_set_cursor(gtk_widget_get_window(widget), cursor);
    gtk_widget_queue_draw(widget);
}

static gboolean hr_plot_view_button_press(GtkWidget *widget, GdkEventButton *event)
{
    HrPlotView *self = HR_PLOT_VIEW(widget);
    if (!self->plot)
        return GDK_EVENT_PROPAGATE;
    gtk_widget_grab_focus(widget);
    self->continued = FALSE;

    HrCanvas canvas = hr_plot_view_canvas(self);
    self->gesture = (HrGesture){.x = event->x,
                                .y = event->y,
                                .from_x = event->x,
                                .from_y = event->y,
                                .handle = hr_plot_handle(self->plot, &canvas, event->x, event->y)};
    if (event->type == GDK_2BUTTON_PRESS) {
        self->drag = DRAG_NONE;
        if (!pick(self, HR_GESTURE_DOUBLE_CLICK))
            move_to(self, HR_VIEWPORT_ALL);
    } else if (event->button != GDK_BUTTON_PRIMARY || event->state & GDK_SHIFT_MASK) {
        self->drag = DRAG_PAN;
    } else {
        self->drag = self->gesture.handle ? DRAG_HANDLE : DRAG_PRESSED;
    }
    return GDK_EVENT_STOP;
}

static gboolean hr_plot_view_motion(GtkWidget *widget, GdkEventMotion *event)
{
    HrPlotView *self = HR_PLOT_VIEW(widget);
    HrGesture *gesture = &self->gesture;
    if (!self->plot)
        return GDK_EVENT_PROPAGATE;

    double dx = event->x - gesture->x, dy = event->y - gesture->y;
    gesture->x = event->x;
    gesture->y = event->y;
    self->hovered = TRUE;
    if (self->drag == DRAG_PRESSED &&
        hypot(gesture->x - gesture->from_x, gesture->y - gesture->from_y) > DRAG_THRESHOLD)
        self->drag = flags_of(self) & HR_PLOT_BOX ? DRAG_BOX : DRAG_PAN;

    if (self->drag == DRAG_PAN)
        pan(self, gesture->from_x, gesture->from_y, dx, dy);
    else if (self->drag == DRAG_HANDLE)
        pick(self, HR_GESTURE_HANDLE);
    update_pointer(self);
    return GDK_EVENT_STOP;
}

static gboolean hr_plot_view_button_release(GtkWidget *widget, GdkEventButton *event)
{
    HrPlotView *self = HR_PLOT_VIEW(widget);
    Drag ended = self->drag;
    if (ended == DRAG_NONE)
        return GDK_EVENT_PROPAGATE;

    self->drag = DRAG_NONE;
    self->hovered = FALSE; /* the note would cover what was just picked */
    if (ended == DRAG_PRESSED || ended == DRAG_BOX)
        pick(self, ended == DRAG_BOX ? HR_GESTURE_BOX : HR_GESTURE_CLICK);
    update_pointer(self);
    return GDK_EVENT_STOP;
}

static gboolean hr_plot_view_leave(GtkWidget *widget, GdkEventCrossing *event)
{
    HR_PLOT_VIEW(widget)->hovered = FALSE;
    gtk_widget_queue_draw(widget);
    return GDK_EVENT_PROPAGATE;
}

static gboolean wheel_scrolls(GtkWidget *widget)
{
    GtkWidget *scroller = gtk_widget_get_ancestor(widget, GTK_TYPE_SCROLLED_WINDOW);
    GtkPolicyType upright = GTK_POLICY_NEVER;
    if (scroller)
        gtk_scrolled_window_get_policy(GTK_SCROLLED_WINDOW(scroller), NULL, &upright);
    return upright != GTK_POLICY_NEVER;
}

static gboolean hr_plot_view_scroll(GtkWidget *widget, GdkEventScroll *event)
{
    HrPlotView *self = HR_PLOT_VIEW(widget);
    gboolean control = (event->state & GDK_CONTROL_MASK) != 0;
    gboolean scrolls = wheel_scrolls(widget);
    if (!(flags_of(self) & HR_PLOT_ZOOM) || (scrolls && !control))
        return GDK_EVENT_PROPAGATE;

    double dx = (event->direction == GDK_SCROLL_RIGHT) - (event->direction == GDK_SCROLL_LEFT);
    double dy = (event->direction == GDK_SCROLL_DOWN) - (event->direction == GDK_SCROLL_UP);
    if (event->direction == GDK_SCROLL_SMOOTH)
        gdk_event_get_scroll_deltas((GdkEvent *)event, &dx, &dy);
    if (event->state & GDK_SHIFT_MASK || fabs(dx) > fabs(dy))
        pan(self, event->x, event->y, -(dx + dy) * PAN_STEP, 0);
    else
        zoom(self, event->x, event->y, pow(WHEEL_ZOOM, -dy), control && !scrolls);
    return GDK_EVENT_STOP;
}

static gboolean hr_plot_view_key_press(GtkWidget *widget, GdkEventKey *event)
{
    HrPlotView *self = HR_PLOT_VIEW(widget);
    guint key = event->keyval;
    int right = (key == GDK_KEY_Right) - (key == GDK_KEY_Left);
    int down = (key == GDK_KEY_Down) - (key == GDK_KEY_Up);
    HrCanvas canvas = hr_plot_view_canvas(self);
    if (!(flags_of(self) & HR_PLOT_ZOOM))
        return GDK_EVENT_PROPAGATE;

    if (key == GDK_KEY_plus || key == GDK_KEY_equal || key == GDK_KEY_KP_Add)
        hr_plot_view_zoom(self, KEY_ZOOM);
    else if (key == GDK_KEY_minus || key == GDK_KEY_KP_Subtract)
        hr_plot_view_zoom(self, 1 / KEY_ZOOM);
    else if (key == GDK_KEY_0)
        hr_plot_view_zoom(self, 0);
    else if (right || down)
        pan(self, canvas.width / 2, canvas.height / 2, -right * PAN_STEP, -down * PAN_STEP);
    else
        return GDK_EVENT_PROPAGATE;
    return GDK_EVENT_STOP;
}

static void hr_plot_view_size_allocate(GtkWidget *widget, GtkAllocation *room)
{
    if (room->width != gtk_widget_get_allocated_width(widget) ||
        room->height != gtk_widget_get_allocated_height(widget))
        redraw(HR_PLOT_VIEW(widget));
    GTK_WIDGET_CLASS(hr_plot_view_parent_class)->size_allocate(widget, room);
}

static void hr_plot_view_finalize(GObject *object)
{
    HrPlotView *self = HR_PLOT_VIEW(object);
    g_clear_pointer(&self->picture, cairo_surface_destroy);
    g_clear_pointer(&self->plot, hr_plot_unref);
    G_OBJECT_CLASS(hr_plot_view_parent_class)->finalize(object);
}

static void hr_plot_view_class_init(HrPlotViewClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_plot_view_finalize;
    widget->draw = hr_plot_view_draw;
    widget->size_allocate = hr_plot_view_size_allocate;
    widget->button_press_event = hr_plot_view_button_press;
    widget->button_release_event = hr_plot_view_button_release;
    widget->motion_notify_event = hr_plot_view_motion;
    widget->leave_notify_event = hr_plot_view_leave;
    widget->scroll_event = hr_plot_view_scroll;
    widget->key_press_event = hr_plot_view_key_press;
    gtk_widget_class_set_accessible_role(widget, ATK_ROLE_CHART);
    picked_signal = g_signal_new("picked", HR_TYPE_PLOT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 2, G_TYPE_POINTER, G_TYPE_BOOLEAN);
    moved_signal = g_signal_new("moved", HR_TYPE_PLOT_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                                G_TYPE_NONE, 0);
}

static void hr_plot_view_init(HrPlotView *self)
{
    self->style = hr_style_default(FALSE);
    self->viewport = HR_VIEWPORT_ALL;
    gtk_widget_set_can_focus(GTK_WIDGET(self), TRUE);
    gtk_widget_add_events(GTK_WIDGET(self), GDK_BUTTON_PRESS_MASK | GDK_BUTTON_RELEASE_MASK |
                                                GDK_POINTER_MOTION_MASK | GDK_LEAVE_NOTIFY_MASK |
                                                GDK_SCROLL_MASK | GDK_SMOOTH_SCROLL_MASK);
    g_signal_connect(self, "notify::scale-factor", G_CALLBACK(redraw), NULL);
}

void hr_plot_view_show(HrPlotView *view, HrPlot *plot)
{
    g_autoptr(HrPlot) before = view->plot;
    view->plot = hr_plot_ref(plot);
    redraw(view);
}

void hr_plot_view_set_style(HrPlotView *view, const HrStyle *style)
{
    view->style = *style;
    view->style.interactive = TRUE;
    redraw(view);
}

void hr_plot_view_set_viewport(HrPlotView *view, HrViewport viewport)
{
    view->viewport = viewport;
    redraw(view);
}

HrCanvas hr_plot_view_canvas(HrPlotView *view)
{
    GtkWidget *widget = GTK_WIDGET(view);
    return (HrCanvas){gtk_widget_get_allocated_width(widget),
                      gtk_widget_get_allocated_height(widget), &view->style, view->viewport};
}

void hr_plot_view_zoom(HrPlotView *view, double factor)
{
    HrCanvas canvas = hr_plot_view_canvas(view);
    if (factor <= 0)
        move_to(view, HR_VIEWPORT_ALL);
    else if (view->plot)
        zoom(view, canvas.width / 2, canvas.height / 2, factor, FALSE);
}
