/* Finds a panel by its name, and keeps it in sight until the user scrolls. */
#include "app/widgets/reveal.h"

#include "app/widgets/panel.h"

#define SCROLL_KEY "hr-reveal"

/* A panel grows once it is built, so scrolling to it once would not do. */
typedef struct {
    GtkWidget *panel, *content;
    GtkAdjustment *adjustment;
    double before, value; /* of the adjustment: as it was found, and as it was left */
} Scroll;

static GtkWidget *find_panel(GtkWidget *root, const char *name)
{
    if (HR_IS_PANEL(root) && g_str_equal(hr_panel_name(HR_PANEL(root)), name))
        return root;
    /* A closed fold does not list its child. */
    if (GTK_IS_EXPANDER(root))
        return find_panel(gtk_bin_get_child(GTK_BIN(root)), name);
    g_autoptr(GList) children =
        GTK_IS_CONTAINER(root) ? gtk_container_get_children(GTK_CONTAINER(root)) : NULL;
    GtkWidget *found = NULL;
    for (GList *child = children; child && !found; child = child->next)
        found = find_panel(child->data, name);
    return found;
}

static void keep_in_sight(GtkWidget *view)
{
    Scroll *scroll = g_object_get_data(G_OBJECT(view), SCROLL_KEY);
    int left, top;
    if (!scroll || gtk_adjustment_get_value(scroll->adjustment) != scroll->value ||
        !gtk_widget_translate_coordinates(scroll->panel, scroll->content, 0, 0, &left, &top))
        return;
    gtk_adjustment_set_value(scroll->adjustment, top);
    scroll->value = gtk_adjustment_get_value(scroll->adjustment);
}

static void scroll_to(GtkWidget *view, GtkWidget *panel, GtkWidget *viewport)
{
    GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(viewport));
    double value = gtk_adjustment_get_value(adjustment);
    Scroll scroll = {panel, gtk_bin_get_child(GTK_BIN(viewport)), adjustment, value, value};
    g_object_set_data_full(G_OBJECT(view), SCROLL_KEY, g_memdup2(&scroll, sizeof scroll), g_free);
    g_signal_handlers_disconnect_by_func(viewport, keep_in_sight, view);
    g_signal_connect_object(viewport, "size-allocate", G_CALLBACK(keep_in_sight), view,
                            G_CONNECT_SWAPPED | G_CONNECT_AFTER);
    keep_in_sight(view);
}

void hr_reveal_panel(GtkWidget *view, const char *name)
{
    g_autofree Scroll *earlier = g_object_steal_data(G_OBJECT(view), SCROLL_KEY);
    if (earlier)
        gtk_adjustment_set_value(earlier->adjustment, earlier->before);

    GtkWidget *panel = name ? find_panel(view, name) : NULL;
    for (GtkWidget *child = panel, *parent; child && child != view; child = parent) {
        parent = gtk_widget_get_parent(child);
        if (GTK_IS_STACK(parent))
            gtk_stack_set_visible_child(GTK_STACK(parent), child);
        else if (GTK_IS_EXPANDER(parent))
            gtk_expander_set_expanded(GTK_EXPANDER(parent), TRUE);
        else if (GTK_IS_VIEWPORT(parent))
            scroll_to(view, panel, parent);
    }
}
