/* Makes panes, tabs, labels and buttons in the program's style. */
#include "app/widgets/layout.h"

#include "app/widgets/wording.h"

#define SHARE_SCALE 1000
#define NOTICE_CHARS 80
#define NAMES_KEY "hr-names"
#define STACK_KEY "hr-stack"

/* A paned knows its size only once allocated; from then on it keeps the proportion itself. */
static void place_divider(GtkWidget *paned, GdkRectangle *room, gpointer share)
{
    gboolean across =
        gtk_orientable_get_orientation(GTK_ORIENTABLE(paned)) == GTK_ORIENTATION_HORIZONTAL;
    int size = across ? room->width : room->height;
    if (size <= 1)
        return;
    g_signal_handlers_disconnect_by_func(paned, place_divider, share);
    gtk_paned_set_position(GTK_PANED(paned), size * GPOINTER_TO_INT(share) / SHARE_SCALE);
    gtk_widget_size_allocate(paned, room);
}

GtkWidget *hr_split_new(GtkOrientation orientation, GtkWidget *first, GtkWidget *second,
                        double share)
{
    GtkWidget *paned = gtk_paned_new(orientation);
    gtk_paned_pack1(GTK_PANED(paned), first, TRUE, FALSE);
    gtk_paned_pack2(GTK_PANED(paned), second, TRUE, FALSE);
    g_signal_connect_after(paned, "size-allocate", G_CALLBACK(place_divider),
                           GINT_TO_POINTER(share * SHARE_SCALE));
    gtk_widget_show(first);
    gtk_widget_show(second);
    gtk_widget_show(paned);
    return paned;
}

GtkWidget *hr_column_new(int spacing, int margin)
{
    return g_object_new(GTK_TYPE_BOX, "visible", TRUE, "orientation", GTK_ORIENTATION_VERTICAL,
                        "spacing", spacing, "margin", margin, NULL);
}

/* Not a GtkNotebook, which trips over its own tabs when it is destroyed under a screen reader. */
GtkWidget *hr_tabs_new(void)
{
    GtkWidget *stack = g_object_new(GTK_TYPE_STACK, "visible", TRUE, "homogeneous", FALSE, NULL);
    GtkWidget *switcher =
        g_object_new(GTK_TYPE_STACK_SWITCHER, "visible", TRUE, "stack", stack, NULL);
    hr_widget_set_class(switcher, "linked", FALSE);
    hr_widget_add_class(switcher, "tabs");

    GtkWidget *tabs = hr_column_new(0, 0);
    gtk_box_pack_start(GTK_BOX(tabs), switcher, FALSE, FALSE, 0);
    gtk_box_pack_start(GTK_BOX(tabs), stack, TRUE, TRUE, 0);
    g_object_set_data(G_OBJECT(tabs), STACK_KEY, stack);
    return tabs;
}

void hr_tabs_add(GtkWidget *tabs, const char *title, GtkWidget *child)
{
    gtk_widget_show(child);
    gtk_stack_add_titled(g_object_get_data(G_OBJECT(tabs), STACK_KEY), child, title, title);
}

void hr_sidebar_add(GtkWidget *list, GtkWidget *mark, const char *title)
{
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 10);
    gtk_container_add(GTK_CONTAINER(box), mark);
    gtk_container_add(GTK_CONTAINER(box), gtk_label_new(title));

    GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);
    hr_widget_set_label(row, title);
    gtk_widget_show_all(row);
    gtk_container_add(GTK_CONTAINER(list), row);
}

GtkWidget *hr_label_new(const char *text, const char *style)
{
    GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "visible", TRUE, "label", text, "xalign", 0.0,
                                    "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);
    if (style)
        hr_widget_add_class(label, style);
    return label;
}

void hr_column_add_pair(GtkWidget *column, GtkWidget *name, GtkWidget *text)
{
    if (!g_object_get_data(G_OBJECT(column), NAMES_KEY))
        g_object_set_data_full(G_OBJECT(column), NAMES_KEY,
                               gtk_size_group_new(GTK_SIZE_GROUP_HORIZONTAL), g_object_unref);
    gtk_size_group_add_widget(g_object_get_data(G_OBJECT(column), NAMES_KEY), name);
    gtk_widget_set_valign(name, GTK_ALIGN_START);

    GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 24);
    gtk_box_pack_start(GTK_BOX(line), name, FALSE, FALSE, 0);
    gtk_box_pack_start(GTK_BOX(line), text, TRUE, TRUE, 0);
    gtk_widget_show_all(line);
    gtk_container_add(GTK_CONTAINER(column), line);
}

GtkWidget *hr_hint_new(const char *text)
{
    GtkWidget *label = hr_label_new(text, "dim-label");
    g_object_set(label, "wrap", FALSE, "ellipsize", PANGO_ELLIPSIZE_END, NULL);
    return label;
}

GtkWidget *hr_scroller_new(GtkWidget *child)
{
    GtkWidget *viewport =
        g_object_new(GTK_TYPE_VIEWPORT, "visible", TRUE, "shadow-type", GTK_SHADOW_NONE,
                     "vscroll-policy", GTK_SCROLL_NATURAL, "child", child, NULL);
    return g_object_new(GTK_TYPE_SCROLLED_WINDOW, "visible", TRUE, "hscrollbar-policy",
                        GTK_POLICY_NEVER, "child", viewport, NULL);
}

typedef struct {
    void (*func)(gpointer data);
    gpointer data;
    gboolean due;
} Follower;

static gboolean follow_layout(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
    Follower *follower = data;
    follower->due = FALSE;
    follower->func(follower->data);
    return G_SOURCE_REMOVE;
}

/* GTK drops a new size that is asked for while it gives out room. */
static void on_laid_out(GtkWidget *widget, GdkRectangle *room, Follower *follower)
{
    if (!follower->due)
        gtk_widget_add_tick_callback(widget, follow_layout, follower, NULL);
    follower->due = TRUE;
}

static void follower_free(gpointer follower, GClosure *closure)
{
    g_free(follower);
}

void hr_after_layout(GtkWidget *widget, void (*func)(gpointer data), gpointer data)
{
    g_signal_connect_data(widget, "size-allocate", G_CALLBACK(on_laid_out),
                          g_memdup2(&(Follower){func, data}, sizeof(Follower)), follower_free,
                          G_CONNECT_AFTER);
}

GtkWidget *hr_icon_button_new(const char *icon, const char *label)
{
    GtkWidget *button = gtk_button_new_from_icon_name(icon, GTK_ICON_SIZE_BUTTON);
    g_object_set(button, "visible", TRUE, "relief", GTK_RELIEF_NONE, "focus-on-click", FALSE,
                 "tooltip-text", label, NULL);
    hr_widget_set_label(button, label);
    return button;
}

GtkWidget *hr_popover_button_new(const char *label, GtkWidget *child)
{
    GtkWidget *button = g_object_new(GTK_TYPE_MENU_BUTTON, "popover",
                                     g_object_new(GTK_TYPE_POPOVER, "child", child, NULL), NULL);
    gtk_container_remove(GTK_CONTAINER(button), gtk_bin_get_child(GTK_BIN(button)));
    gtk_button_set_label(GTK_BUTTON(button), label);
    return button;
}

void hr_notices_show(GtkWidget *box, const HrNotices *notices)
{
    hr_container_clear(box);
    for (guint i = 0; notices && i < notices->len; i++) {
        GtkWidget *line = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 8);
        GtkWidget *icon =
            gtk_image_new_from_icon_name("dialog-information-symbolic", GTK_ICON_SIZE_MENU);
        gtk_widget_set_valign(icon, GTK_ALIGN_START);
        gtk_container_add(GTK_CONTAINER(line), icon);
        g_autofree char *text = hr_window_wording(hr_notices_get(notices, i)->text);
        GtkWidget *label = hr_label_new(text, NULL);
        gtk_label_set_max_width_chars(GTK_LABEL(label), NOTICE_CHARS);
        gtk_box_pack_start(GTK_BOX(line), label, TRUE, TRUE, 0);
        hr_widget_add_class(line, "notice");
        gtk_widget_show_all(line);
        gtk_container_add(GTK_CONTAINER(box), line);
    }
    gtk_widget_set_visible(box, notices && notices->len > 0);
}

void hr_container_clear(GtkWidget *container)
{
    g_list_free_full(gtk_container_get_children(GTK_CONTAINER(container)),
                     (GDestroyNotify)gtk_widget_destroy);
}

void hr_widget_add_class(GtkWidget *widget, const char *style)
{
    gtk_style_context_add_class(gtk_widget_get_style_context(widget), style);
}

void hr_widget_set_class(GtkWidget *widget, const char *style, gboolean present)
{
    if (present)
        hr_widget_add_class(widget, style);
    else
        gtk_style_context_remove_class(gtk_widget_get_style_context(widget), style);
}

void hr_widget_set_label(GtkWidget *widget, const char *name)
{
    atk_object_set_name(gtk_widget_get_accessible(widget), name);
}

GtkWindow *hr_widget_window(gpointer widget)
{
    GtkWidget *top = gtk_widget_get_toplevel(widget);
    return GTK_IS_WINDOW(top) ? GTK_WINDOW(top) : NULL;
}
