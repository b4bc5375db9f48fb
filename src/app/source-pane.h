/* The pane beside a view that shows a source file at a line, with the session's figures in its
 * margin and, under it, the objects of the cursor's line. */
#pragma once

#include "app/session.h"

#include <gtk/gtk.h>

GtkWidget *hr_source_pane_new(HrSession *session);

/* Goes to the spot's line, or hides if it has none. It asks where the sources are if it cannot find
 * them. */
void hr_source_pane_show(GtkWidget *pane, const HrSpot *spot);

/* Tells a new session which folder was given last time. */
void hr_source_recall_folder(HrSession *session);
