/* What all views of one window share: the runs, the selection, the options, the style, and where
 * the user is and has been. Main thread only.
 *
 * Signals:
 *   "changed" (HrChange what)   after anything here changes
 *   "told" (const char *text, GCancellable *task)   see hr_session_tell() */
#pragma once

#include "report/features.h"

typedef enum {
    HR_CHANGE_RUN = 1 << 0, /* the second run, or whether the time axis covers it */
    HR_CHANGE_SELECTION = 1 << 1,
    HR_CHANGE_OPTIONS = 1 << 2, /* other than those of the style */
    HR_CHANGE_STYLE = 1 << 3,
    HR_CHANGE_TIME_VIEW = 1 << 4,
    HR_CHANGE_VIEW = 1 << 5,   /* which one is in front */
    HR_CHANGE_SOURCE = 1 << 6, /* the line that is open beside it */
} HrChange;

/* A place in the window. The session interns the strings. */
typedef struct {
    const char *view;
    const char *panel; /* the name of a table or plot to bring to the front in it, or NULL */
    const char *file;  /* open in the source pane, as the trace names it; or NULL */
    guint line;
    gconstpointer table; /* the widget in which that line was picked, or NULL; only compared */
    const char *mark;    /* the text of a cell whose row is pointed out in the panel, or NULL */
} HrSpot;

#define HR_TYPE_SESSION (hr_session_get_type())
G_DECLARE_FINAL_TYPE(HrSession, hr_session, HR, SESSION, GObject)

/* Starts from a copy of the query. */
HrSession *hr_session_new(const HrQuery *query);

/* The present state. Copy it to keep it or to hand it to another thread. */
const HrQuery *hr_session_query(HrSession *session);

/* Whether the run meets those needs. */
gboolean hr_session_has(HrSession *session, HrNeeds needs);

/* `second` may be NULL. It does not inherit the placement of the run that it replaces. */
void hr_session_set_second(HrSession *session, HrRun *second);

/* Whether the time axis covers the second run too. */
void hr_session_span_both_runs(HrSession *session, gboolean both);

/* A NULL value restores the default. A wrong one changes nothing, and the user is told why. */
void hr_session_set_option(HrSession *session, const char *name, const char *value);

/* Copies `selection`; NULL selects everything. `origin` is the widget in which the user picked it,
 * or NULL. That widget goes on showing what it showed, so that the user can pick again. */
void hr_session_select(HrSession *session, const HrSelection *selection, gconstpointer origin);

/* Changes the selection without a step to go back over, as a drag goes on. */
void hr_session_adjust(HrSession *session, const HrSelection *selection);

/* The selection that a widget should show: the present one, unless it was picked there. */
const HrSelection *hr_session_selection_for(HrSession *session, gconstpointer widget);

/* Where the user is. */
const HrSpot *hr_session_spot(HrSession *session);

/* Goes there, as one step. Unless `selection` is NULL, it selects that and zooms to it. */
void hr_session_go(HrSession *session, HrSpot spot, const HrSelection *selection);

/* Opens a line beside the present view, or with a NULL file closes the pane. `table` is the widget
 * in which the user picked it, or NULL; the pane then shows the selection that the widget shows. */
void hr_session_show_source(HrSession *session, const char *file, guint line, gconstpointer table);

/* Whether the user closed the pane, and has not opened it since. */
gboolean hr_session_source_was_closed(HrSession *session);

/* Returns to the view, selection, zoom and source line before the last step, if there is one. */
void hr_session_go_back(HrSession *session);
gboolean hr_session_can_go_back(HrSession *session);

/* What the options in hr_style_options give. The pointer lasts as long as the session. */
const HrStyle *hr_session_style(HrSession *session);

/* The part of the run that all plots over time show, and zooming it to the selected time. */
HrRange hr_session_time_view(HrSession *session);
void hr_session_set_time_view(HrSession *session, HrRange range);
void hr_session_view_selection(HrSession *session);

/* Shows a short message over the results for a few seconds. */
void hr_session_tell(HrSession *session, const char *format, ...) G_GNUC_PRINTF(2, 3);

/* Shows what is being done, with a button that cancels it, until the next message. A NULL text
 * takes it away. */
void hr_session_announce(HrSession *session, const char *text, GCancellable *task);
