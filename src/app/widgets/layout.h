/* Arranging panels, and small things that many widgets need. */
#pragma once

#include "base/notices.h"

#include <gtk/gtk.h>

/* Two widgets with a draggable divider; the first starts with `share` (0 to 1) of the room. */
GtkWidget *hr_split_new(GtkOrientation orientation, GtkWidget *first, GtkWidget *second,
                        double share);

/* Tabs. Only the panels of the tab in front are computed. */
GtkWidget *hr_tabs_new(void);
void hr_tabs_add(GtkWidget *tabs, const char *title, GtkWidget *child);

/* A visible, left-aligned, wrapping label of plain text. `style` is a CSS class or NULL. */
GtkWidget *hr_label_new(const char *text, const char *style);

/* A visible, flat button. `label` is its tooltip and what screen readers say. */
GtkWidget *hr_icon_button_new(const char *icon, const char *label);

/* Fills a box with one line per notice, and hides it when there is none. `notices` may be NULL. */
void hr_notices_show(GtkWidget *box, const HrNotices *notices);

void hr_container_clear(GtkWidget *container);
void hr_widget_add_class(GtkWidget *widget, const char *style);

/* The name that screen readers say. */
void hr_widget_set_label(GtkWidget *widget, const char *name);

/* The window that holds the widget, or NULL. */
GtkWindow *hr_widget_window(gpointer widget);
