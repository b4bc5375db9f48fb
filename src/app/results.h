/* An analysed trace: the sidebar of views over the time strip. */
#pragma once

#include "app/opening.h"
#include "app/session.h"

#include <gtk/gtk.h>

#define HR_TYPE_RESULTS (hr_results_get_type())
G_DECLARE_FINAL_TYPE(HrResults, hr_results, HR, RESULTS, GtkBox)

/* Takes an opening that has its query. */
HrResults *hr_results_new(HrOpening *opening);

HrSession *hr_results_session(HrResults *results);

/* What menus and shortcuts know as "results.NAME". */
GActionGroup *hr_results_actions(HrResults *results);

void hr_results_show_view(HrResults *results, const char *name);

/* A copy of its opening, with the query and the view as they are now. */
HrOpening *hr_results_snapshot(HrResults *results);

/* Notes the Paraver trace that a snapshot has written. */
void hr_results_keep_result(HrResults *results, const HrOpening *snapshot);

/* The actions that take results elsewhere: to a saved analysis, a report or Paraver. */
void hr_sharing_add_actions(HrResults *results);

/* The selection in words, with the means to type, narrow and clear it. */
#define HR_TYPE_SELECTION_BAR (hr_selection_bar_get_type())
G_DECLARE_FINAL_TYPE(HrSelectionBar, hr_selection_bar, HR, SELECTION_BAR, GtkBox)

void hr_selection_bar_follow(HrSelectionBar *bar, HrSession *session);
