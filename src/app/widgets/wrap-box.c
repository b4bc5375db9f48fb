/* Measures and places its children line by line. */
#include "app/widgets/layout.h"

#define LINE_GAP 4

struct _HrWrapBox {
    GtkBox parent;
};

G_DEFINE_TYPE(HrWrapBox, hr_wrap_box, GTK_TYPE_BOX)

/* The largest of the children's minimum widths and of their natural heights. */
static GtkRequisition largest_child(GtkWidget *box)
{
    g_autoptr(GList) children = gtk_container_get_children(GTK_CONTAINER(box));
    GtkRequisition largest = {0};
    for (GList *child = children; child; child = child->next) {
        GtkRequisition least, natural;
        gtk_widget_get_preferred_size(child->data, &least, &natural);
        largest.width = MAX(largest.width, least.width);
        largest.height = MAX(largest.height, natural.height);
    }
    return largest;
}

/* Returns the height that the children take, and with `place` puts them there. */
static int lay_out(GtkWidget *box, const GtkAllocation *room, gboolean place)
{
    g_autoptr(GList) children = gtk_container_get_children(GTK_CONTAINER(box));
    int line = largest_child(box).height, x = 0, y = 0;
    for (GList *child = children; child; child = child->next) {
        if (!gtk_widget_get_visible(child->data))
            continue;
        int least, width;
        gtk_widget_get_preferred_width(child->data, &least, &width);
        if (x > 0 && x + width > room->width) {
            x = 0;
            y += line + LINE_GAP;
        }
        width = MAX(least, MIN(width, room->width));
        if (place)
            gtk_widget_size_allocate(child->data,
                                     &(GtkAllocation){room->x + x, room->y + y, width, line});
        x += width + gtk_box_get_spacing(GTK_BOX(box));
    }
    return y + line;
}

static GtkSizeRequestMode hr_wrap_box_get_request_mode(GtkWidget *box)
{
    return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void hr_wrap_box_get_preferred_width(GtkWidget *box, int *least, int *natural)
{
    *least = *natural = largest_child(box).width;
}

static void hr_wrap_box_get_preferred_height(GtkWidget *box, int *least, int *natural)
{
    *least = *natural = largest_child(box).height;
}

static void hr_wrap_box_get_preferred_height_for_width(GtkWidget *box, int width, int *least,
                                                       int *natural)
{
    *least = *natural = lay_out(box, &(GtkAllocation){.width = width}, FALSE);
}

static void hr_wrap_box_get_preferred_width_for_height(GtkWidget *box, int height, int *least,
                                                       int *natural)
{
    hr_wrap_box_get_preferred_width(box, least, natural);
}

static void hr_wrap_box_size_allocate(GtkWidget *box, GtkAllocation *room)
{
    gtk_widget_set_allocation(box, room);
    lay_out(box, room, TRUE);
}

static gboolean hr_wrap_box_draw(GtkWidget *box, cairo_t *cr)
{
    return GTK_WIDGET_CLASS(g_type_class_peek(GTK_TYPE_CONTAINER))->draw(box, cr);
}

static void hr_wrap_box_class_init(HrWrapBoxClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    widget->get_request_mode = hr_wrap_box_get_request_mode;
    widget->get_preferred_width = hr_wrap_box_get_preferred_width;
    widget->get_preferred_height = hr_wrap_box_get_preferred_height;
    widget->get_preferred_height_for_width = hr_wrap_box_get_preferred_height_for_width;
    widget->get_preferred_width_for_height = hr_wrap_box_get_preferred_width_for_height;
    widget->get_preferred_height_and_baseline_for_width = NULL;
    widget->size_allocate = hr_wrap_box_size_allocate;
    widget->draw = hr_wrap_box_draw;
}

static void hr_wrap_box_init(HrWrapBox *self)
{
}
