/* The Overview: the verdict, the findings and the facts of the run. */
#include "app/view.h"
#include "app/widgets/panel.h"

static void add(GtkWidget *column, GtkWidget *child)
{
    gtk_container_add(GTK_CONTAINER(column), child);
}

static GtkWidget *fitted_table(HrSession *session, const char *name)
{
    GtkWidget *panel = hr_table_panel_new(session, name);
    hr_table_panel_fit(panel);
    hr_widget_add_class(panel, "card");
    return panel;
}

/* Its table is not computed until it is opened. */
static GtkWidget *folded_table(HrSession *session, const char *name, const char *title)
{
    return g_object_new(GTK_TYPE_EXPANDER, "visible", TRUE, "label", title, "child",
                        fitted_table(session, name), NULL);
}

static GtkWidget *create(HrSession *session)
{
    const HrMapping *mapping = hr_session_query(session)->run->mapping;
    gboolean memory = hr_mapping_has_memory(mapping);
    GtkWidget *column = hr_column_new(14, 18);
    GtkWidget *verdict = hr_label_new(NULL, "verdict");
    g_object_set(verdict, "selectable", TRUE, "can-focus", FALSE, NULL);
    GtkWidget *notices = hr_column_new(6, 0);

    add(column, verdict);
    add(column, notices);
    if (memory)
        add(column, fitted_table(session, "sockets"));
    add(column, hr_findings_panel_new(session, GTK_LABEL(verdict)));
    if (memory) {
        add(column, fitted_table(session, "balance"));
        add(column, folded_table(session, "channels", _("Each memory channel")));
    }
    if (hr_mapping_has(mapping, HR_MEMORY_LINK))
        add(column, folded_table(session, "links", _("Links between sockets")));
    add(column, hr_facts_panel_new(session, notices, TRUE));
    return hr_scroller_new(column);
}

const HrViewKind hr_overview_view = {"overview", N_("Overview"), create};
