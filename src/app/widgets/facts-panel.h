/* What the trace and the machine are, with the notices about them. */
#pragma once

#include "app/widgets/panel.h"

#define HR_TYPE_FACTS_PANEL (hr_facts_panel_get_type())
G_DECLARE_FINAL_TYPE(HrFactsPanel, hr_facts_panel, HR, FACTS_PANEL, HrPanel)

/* The notices go into the box `notices`, which belongs where they cannot be missed. Without
 * `analysed`, the platform is left out, and the notices are only those of reading the trace. */
GtkWidget *hr_facts_panel_new(HrSession *session, GtkWidget *notices, gboolean analysed);
