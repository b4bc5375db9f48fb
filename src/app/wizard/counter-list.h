/* A plan's counter mapping as an editable list, with each counter's traffic as a bar.
 *
 * Signals:
 *   "edited" ()   the mapping was changed */
#pragma once

#include "app/opening.h"

#include <gtk/gtk.h>

#define HR_TYPE_COUNTER_LIST (hr_counter_list_get_type())
G_DECLARE_FINAL_TYPE(HrCounterList, hr_counter_list, HR, COUNTER_LIST, GtkTreeView)

/* `plan` must outlive the list. */
void hr_counter_list_show(HrCounterList *list, HrPlan *plan);
