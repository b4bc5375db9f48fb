/* What the trace and the machine are, with the notices about them. */
#pragma once

#include "app/widgets/panel.h"

#define HR_TYPE_FACTS_PANEL (hr_facts_panel_get_type())
G_DECLARE_FINAL_TYPE(HrFactsPanel, hr_facts_panel, HR, FACTS_PANEL, HrPanel)

/* Without `analysed`, the notices are only those of reading the trace, which needs no series. */
GtkWidget *hr_facts_panel_new(HrSession *session, gboolean analysed);
