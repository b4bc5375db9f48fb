/* A row of widgets at their natural widths, which goes on to further lines when it runs out of
 * room. GtkFlowBox would line them up in columns instead. */
#pragma once

#include <gtk/gtk.h>

#define HR_TYPE_WRAP_BOX (hr_wrap_box_get_type())
G_DECLARE_FINAL_TYPE(HrWrapBox, hr_wrap_box, HR, WRAP_BOX, GtkBox)
