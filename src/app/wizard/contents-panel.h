/* Which analyses a trace can feed, and how to record what the others need. */
#pragma once

#include "app/widgets/panel.h"

#define HR_TYPE_CONTENTS_PANEL (hr_contents_panel_get_type())
G_DECLARE_FINAL_TYPE(HrContentsPanel, hr_contents_panel, HR, CONTENTS_PANEL, HrPanel)

GtkWidget *hr_contents_panel_new(HrSession *session);
