/* Arranging panels, and small things that many widgets need. */
#pragma once

#include "base/notices.h"

#include <gtk/gtk.h>

/* Two widgets with a draggable divider; the first starts with `share` (0 to 1) of the room. */
GtkWidget *hr_split_new(GtkOrientation orientation, GtkWidget *first, GtkWidget *second,
                        double share);

/* A visible, upright box. */
GtkWidget *hr_column_new(int spacing, int margin);

/* Tabs. Only the panels of the tab in front are computed. */
GtkWidget *hr_tabs_new(void);
void hr_tabs_add(GtkWidget *tabs, const char *title, GtkWidget *child);

/* Adds a row to a list box: an icon or other mark, and a title. */
void hr_sidebar_add(GtkWidget *list, GtkWidget *mark, const char *title);

/* A visible, left-aligned, wrapping label of plain text. `style` is a CSS class or NULL. */
GtkWidget *hr_label_new(const char *text, const char *style);

/* Appends a name and a wrapping text to a column, as one line. Its names all get one width. */
void hr_column_add_pair(GtkWidget *column, GtkWidget *name, GtkWidget *text);

/* A dim line that says how to use something, and gives way when room is short. */
GtkWidget *hr_hint_new(const char *text);

/* Scrolls a tall child up and down, at its natural height. */
GtkWidget *hr_scroller_new(GtkWidget *child);

/* Calls `func` before the next frame whenever the widget has been given its room, which is when
 * sizes that depend on it can be asked for. `data` must live as long as the widget. */
void hr_after_layout(GtkWidget *widget, void (*func)(gpointer data), gpointer data);

/* A visible, flat button. `label` is its tooltip and what screen readers say. */
GtkWidget *hr_icon_button_new(const char *icon, const char *label);

/* A button that shows a child in a popover. */
GtkWidget *hr_popover_button_new(const char *label, GtkWidget *child);

/* Fills a box with one line per notice, and hides it when there is none. `notices` may be NULL. */
void hr_notices_show(GtkWidget *box, const HrNotices *notices);

void hr_container_clear(GtkWidget *container);
void hr_widget_add_class(GtkWidget *widget, const char *style);
void hr_widget_set_class(GtkWidget *widget, const char *style, gboolean present);

/* The name that screen readers say. */
void hr_widget_set_label(GtkWidget *widget, const char *name);

/* The window that holds the widget, or NULL. */
GtkWindow *hr_widget_window(gpointer widget);

/* Where the templates, menus, style sheet and icons are in the program's resources. */
#define HR_RESOURCES "/io/github/headroom/Headroom"
#define HR_UI(name) HR_RESOURCES "/ui/" name ".ui"

/* A row of widgets at their natural widths, which goes on to further lines when it runs out of
 * room. GtkFlowBox would line them up in columns instead. */
#define HR_TYPE_WRAP_BOX (hr_wrap_box_get_type())
G_DECLARE_FINAL_TYPE(HrWrapBox, hr_wrap_box, HR, WRAP_BOX, GtkBox)

/* A page that holds only a message: something is missing, or failed. */
#define HR_TYPE_MESSAGE (hr_message_get_type())
G_DECLARE_FINAL_TYPE(HrMessage, hr_message, HR, MESSAGE, GtkScrolledWindow)

/* Without a heading there is no icon either. */
void hr_message_set(HrMessage *message, const char *heading, const char *text);

/* Adds a button for a detailed action name. */
void hr_message_add_button(HrMessage *message, const char *label, const char *action);
