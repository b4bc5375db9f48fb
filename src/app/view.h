/* A view in the results' sidebar. Most are a page with a few controls and panels:
 *
 *     static GtkWidget *create(HrSession *session)
 *     {
 *         GtkWidget *page = hr_page_new();
 *         GtkWidget *table = hr_table_panel_new(session, "mpi");
 *         GtkWidget *plot = hr_plot_panel_new(session, "messages");
 *         hr_page_add_control(page, hr_control_switch(session, "with-startup", NULL));
 *         hr_page_set_content(page, hr_split_new(GTK_ORIENTATION_VERTICAL, table, plot, 0.4),
 *                             table);
 *         return page;
 *     }
 */
#pragma once

#include "analysis/query/finding.h"
#include "app/widgets/controls.h"
#include "app/widgets/layout.h"
#include "app/widgets/page.h"
#include "app/widgets/panel.h"
#include "app/widgets/table-panel.h"
#include "report/features.h"

typedef struct {
    const char *name;  /* kept in saved analyses */
    const char *title; /* marked with N_() */

    /* Called when the view is first shown. Its icon is "hr-NAME-symbolic". */
    GtkWidget *(*create)(HrSession *session);

    /* The tables and plots of which it needs one at least, if not that of its own name. The sidebar
     * dims it for a run that can feed none of them. */
    const char *shows[3];
} HrViewKind;

#define HR_DECLARE_VIEW(name) extern const HrViewKind hr_##name##_view;
HR_FEATURES(HR_SKIP, HR_SKIP, HR_DECLARE_VIEW)

/* NULL-terminated, in the sidebar's order. */
const HrViewKind *const *hr_views(void);

/* By its name or its English title. NULL for one that no view has, or for NULL. */
const HrViewKind *hr_view_find(const char *name);

/* Fails, saying how to record what is missing, if the run cannot feed the view. */
gboolean hr_view_require(const HrViewKind *kind, const HrQuery *query, GError **error);

/* Selects a finding's evidence in the view that shows it, or opens its source line beside its code
 * or data. Back returns from either. */
void hr_show_evidence(HrSession *session, const HrFinding *finding, const HrSelection *evidence);
void hr_show_finding_source(HrSession *session, const HrFinding *finding);

/* The findings, each with what it means, what to try and a way to its evidence. */
#define HR_TYPE_FINDINGS_PANEL (hr_findings_panel_get_type())
G_DECLARE_FINAL_TYPE(HrFindingsPanel, hr_findings_panel, HR, FINDINGS_PANEL, HrPanel)

/* It also fills the box `verdict`, which must live as long as it does. */
GtkWidget *hr_findings_panel_new(HrSession *session, GtkWidget *verdict);

/* The part of it that holds the first finding. */
GtkWidget *hr_findings_panel_leading(GtkWidget *panel);
