/* A window, which leads from the start page through the wizard to results. */
#pragma once

#include "app/opening.h"

#include <gtk/gtk.h>

#define HR_TYPE_WINDOW (hr_window_get_type())
G_DECLARE_FINAL_TYPE(HrWindow, hr_window, HR, WINDOW, GtkApplicationWindow)

/* Takes the opening. Without one, it shows the start page. */
void hr_window_new(GtkApplication *application, HrOpening *opening);

/* With `compare`, which needs results, the trace becomes their second run. */
void hr_window_open(HrWindow *window, const char *path, gboolean compare);

/* Lists the paths for the user to open one. */
void hr_window_offer(HrWindow *window, const GPtrArray *paths, gboolean compare);

gboolean hr_window_shows_results(HrWindow *window);

/* Accepts files and folders that are dropped anywhere on the window. */
void hr_drop_accept(HrWindow *window);
