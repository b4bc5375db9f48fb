/* A window that shows a source file at a line, with the session's figures in its margin. */
#pragma once

#include "app/session.h"

#include <gtk/gtk.h>

/* `file` is as the trace names it; NULL tells the user that the place is unknown. A session has one
 * such window, which asks where the sources are if it cannot find them. */
void hr_source_viewer_open(GtkWindow *parent, HrSession *session, const char *file, guint line);
