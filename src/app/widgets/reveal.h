/* Bringing one of a view's panels into sight. */
#pragma once

#include <gtk/gtk.h>

/* Turns to its tab, opens its fold and scrolls to it. With a NULL name, or one that the view has no
 * panel of, it only undoes the scrolling of the call before. */
void hr_reveal_panel(GtkWidget *view, const char *name);
