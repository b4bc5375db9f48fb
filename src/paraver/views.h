/* The .cfg files that show a result trace in Paraver. */
#pragma once

#include "paraver/layout.h"

typedef struct {
    const char *name;  /* the file is STEM.NAME.cfg */
    const char *title; /* of its window or table; plain ASCII, as Paraver shows it */
} HrParaverView;

/* Starts a comment in each, which Paraver drops when the user saves the view as their own. */
#define HR_VIEW_MARK "#Headroom"

/* All of them, the stress timeline first; the list ends with a NULL name. */
const HrParaverView *hr_paraver_views(void);

/* A view's text, made for the layout; NULL if that trace cannot feed it. `peaks` gives the highest
 * value of each HrMetric, for the scales. With neither, it is a view for any result trace, which
 * shows all rows, or NULL if the view cannot be that. */
GString *hr_paraver_view_text(const HrParaverView *view, const HrLayout *layout,
                              const HrSums *peaks);
