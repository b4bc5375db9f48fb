/* The selection in words, with the means to type, narrow, undo and clear it. */
#pragma once

#include "app/session.h"

#include <gtk/gtk.h>

#define HR_TYPE_SELECTION_BAR (hr_selection_bar_get_type())
G_DECLARE_FINAL_TYPE(HrSelectionBar, hr_selection_bar, HR, SELECTION_BAR, GtkBox)

void hr_selection_bar_follow(HrSelectionBar *bar, HrSession *session);
