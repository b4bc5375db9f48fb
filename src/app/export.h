/* Saving something made from a query: ask where, write it off the main thread, say how it went. */
#pragma once

#include "app/session.h"

#include <gtk/gtk.h>

typedef struct HrExport HrExport;

struct HrExport {
    const char *title;  /* of the file chooser */
    char *name;         /* of the table, plot or view; it goes into the proposed file name */
    const char *suffix; /* static, without the dot */
    HrQuery *query;
    HrCanvas canvas; /* for a plot; its style is filled in */

    /* On another thread. */
    gboolean (*write)(const HrExport *export, const char *path, HrProgress *progress,
                      GError **error);

    const HrPlotKind *plate; /* if not NULL, the user may set the options of plate.h for it */
};

/* Copies `export` and what it points at. Pictures are always on a light background. */
void hr_export_start(gpointer widget, HrSession *session, const HrExport *export);
