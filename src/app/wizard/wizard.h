/* The pages that settle how a trace is analysed. Each starts with the answer, where one is known,
 * so that Enter is enough.
 *
 * Signals:
 *   "finished" (const HrOpening *opening)   the plan is ready to be carried out */
#pragma once

#include "app/opening.h"
#include "app/session.h"
#include "app/widgets/panel.h"

#include <gtk/gtk.h>

#define HR_TYPE_WIZARD (hr_wizard_get_type())
G_DECLARE_FINAL_TYPE(HrWizard, hr_wizard, HR, WIZARD, GtkBox)

/* Takes an opening whose plan has its library. */
HrWizard *hr_wizard_new(HrOpening *opening);

/* The rest is for its pages. A page is made anew each time it is shown, and keeps its answers in
 * the plan. */
typedef struct {
    const char *title, *question; /* marked with N_() */
    GtkWidget *(*create)(HrWizard *wizard);

    /* What stops the user from going on, or NULL. The function may be NULL. */
    char *(*obstacle)(HrWizard *wizard);
} HrWizardPage;

extern const HrWizardPage hr_trace_page, hr_platform_page, hr_mapping_page, hr_output_page;

HrPlan *hr_wizard_plan(HrWizard *wizard);
HrOutput *hr_wizard_output(HrWizard *wizard);

/* Call it after changing the plan. */
void hr_wizard_update(HrWizard *wizard);

/* Makes the present page anew, for a change that it cannot show in place. */
void hr_wizard_reload(HrWizard *wizard);
void hr_wizard_forward(HrWizard *wizard);

/* A session for the plan's run, to show in panels. While the plan has no run, for want of an
 * answer, it selects no time. NULL if the mapping is unusable. */
HrSession *hr_wizard_preview(HrWizard *wizard);

/* Asks for a file or a folder, as `action` says, and for a clock or an id if one is needed. The
 * new platform is then chosen for `memory`. */
void hr_import_start(HrWizard *wizard, HrMemoryKind memory, GtkFileChooserAction action);

/* Measures this machine's own memory. The new platform is then chosen for the DDR. */
void hr_measure_start(HrWizard *wizard);

/* Chooses a platform that was just added to the library, which the plan then shares. */
void hr_wizard_adopt(HrWizard *wizard, HrMemoryKind memory, HrPlatform *platform,
                     GPtrArray *library);

/* Which analyses a trace can feed, and how to record what the others need. */
#define HR_TYPE_CONTENTS_PANEL (hr_contents_panel_get_type())
G_DECLARE_FINAL_TYPE(HrContentsPanel, hr_contents_panel, HR, CONTENTS_PANEL, HrPanel)

GtkWidget *hr_contents_panel_new(HrSession *session);

/* A plan's counter mapping as an editable list, with each counter's traffic as a bar.
 *
 * Signals:
 *   "edited" ()   the mapping was changed */
#define HR_TYPE_COUNTER_LIST (hr_counter_list_get_type())
G_DECLARE_FINAL_TYPE(HrCounterList, hr_counter_list, HR, COUNTER_LIST, GtkTreeView)

/* `plan` must outlive the list. */
void hr_counter_list_show(HrCounterList *list, HrPlan *plan);
