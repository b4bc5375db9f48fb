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

/* Opens several as a scaling study, or lists them for the user to open one. */
void hr_window_offer(HrWindow *window, const GPtrArray *paths, gboolean compare);

/* Makes a scaling study of the open run and these, or adds them to the open study. */
void hr_window_add_runs(HrWindow *window, const GPtrArray *paths);

/* The query of the results that it shows, or NULL. */
const HrQuery *hr_window_query(HrWindow *window);

gboolean hr_window_shows_results(HrWindow *window);

/* Accepts files and folders that are dropped anywhere on the window. */
void hr_drop_accept(HrWindow *window);
