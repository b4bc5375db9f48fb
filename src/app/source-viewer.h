/* A window that shows a source file at a line. */
#pragma once

#include "app/session.h"

#include <gtk/gtk.h>

void hr_source_viewer_open(GtkWindow *parent, HrSession *session, const char *file, guint line);
