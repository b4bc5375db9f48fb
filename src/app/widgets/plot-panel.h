/* Any plot, by its name in the plots' catalogue, with zoom, pan, hover, picking and export. */
#pragma once

#include "app/widgets/panel.h"

#define HR_TYPE_PLOT_PANEL (hr_plot_panel_get_type())
G_DECLARE_FINAL_TYPE(HrPlotPanel, hr_plot_panel, HR, PLOT_PANEL, HrPanel)

GtkWidget *hr_plot_panel_new(HrSession *session, const char *name);

/* The time strip. It always shows the whole run, and zooms the other plots over time to what is
 * selected on it. */
GtkWidget *hr_plot_strip_new(HrSession *session);
