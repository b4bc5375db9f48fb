/* A button that shows and sets which nodes, or which sockets, are selected. */
#pragma once

#include "app/session.h"

#include <gtk/gtk.h>

typedef enum {
    HR_FILTER_NODES,
    HR_FILTER_SOCKETS,
} HrFilter;

#define HR_TYPE_FILTER_BUTTON (hr_filter_button_get_type())
G_DECLARE_FINAL_TYPE(HrFilterButton, hr_filter_button, HR, FILTER_BUTTON, GtkMenuButton)

/* It is hidden when there is only one to choose from. */
void hr_filter_button_follow(HrFilterButton *button, HrSession *session, HrFilter filter);
