/* Keeping plots in the colours of the window around them. */
#pragma once

#include "app/session.h"

#include <gtk/gtk.h>

gboolean hr_theme_is_dark(GtkWidget *widget);

/* Sets the session's theme and palette from the widget's theme, which may be dark without Headroom
 * having asked for it, and from the user's settings. The widget keeps the session alive. */
void hr_theme_follow(GtkWidget *widget, HrSession *session);
