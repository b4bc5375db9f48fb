/* Showing results in Paraver: the running one, or a new one. They can wait for it to start or to
 * become idle, so the window calls them off the main thread. */
#pragma once

#include "analysis/query/selection.h"
#include "paraver/convert.h"

/* Loads the written trace and its views. */
gboolean hr_paraver_open(const HrConverted *converted, GCancellable *cancellable, GError **error);

/* Zooms Paraver to `span` of `input`, from which `converted` was written. If the trace that it
 * loaded last is one of those two, or the one that `input` was cut from, its current window is
 * zoomed; otherwise it loads the written trace and its stress view. Returns a sentence that says
 * what was done. */
char *hr_paraver_show(const HrInput *input, const HrConverted *converted, HrSpan span,
                      GCancellable *cancellable, GError **error);

/* Puts Headroom's views in Paraver's Hints menu. Adds a workspace called Headroom to the user's
 * own, or brings it up to date. Paraver reads them when it starts. A workspace file that is not
 * understood is left as it is. */
gboolean hr_paraver_add_hints(GError **error);
