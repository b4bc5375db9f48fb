/* The findings, each with what it means, what to try and a way to its evidence. */
#pragma once

#include "app/widgets/panel.h"

#define HR_TYPE_FINDINGS_PANEL (hr_findings_panel_get_type())
G_DECLARE_FINAL_TYPE(HrFindingsPanel, hr_findings_panel, HR, FINDINGS_PANEL, HrPanel)

/* It also writes the verdict into `verdict`, which must live as long as it does. */
GtkWidget *hr_findings_panel_new(HrSession *session, GtkLabel *verdict);
