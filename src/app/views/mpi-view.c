/* The Efficiency view: POP's tree, over the tables of time and the communication matrix. */
#include "app/view.h"

/* Beside the source there is room only for the table that it was opened from. */
static void yield_to_source(GtkWidget *matrix, HrChange what, HrSession *session)
{
    gtk_widget_set_visible(matrix, hr_session_spot(session)->file == NULL);
}

static GtkWidget *matrix_new(HrSession *session)
{
    static const HrChoice amounts[] = {
        {"bytes", N_("Bytes")}, {"messages", N_("Messages")}, {NULL}};
    GtkWidget *matrix = hr_plot_panel_new(session, "messages");
    hr_panel_set_title(matrix, _("Matrix"));
    hr_panel_add_control(matrix, hr_control_choice(session, "amount", _("Colour by"), amounts));
    g_signal_connect_object(session, "changed", G_CALLBACK(yield_to_source), matrix,
                            G_CONNECT_SWAPPED);
    return matrix;
}

static GtkWidget *waits_new(HrSession *session)
{
    static const HrChoice totals[] = {{"site", N_("Call site")}, {"rank", N_("Late rank")}, {NULL}};
    GtkWidget *waits = hr_table_panel_new(session, "waits");
    hr_panel_add_control(waits, hr_control_choice(session, "waits-by", _("Total by"), totals));
    return waits;
}

/* A program without MPI or OpenMP gets no tabs for it. */
static GtkWidget *tables_new(HrSession *session)
{
    GtkWidget *tabs = hr_tabs_new();
    hr_tabs_add(tabs, _("Budget"), hr_table_panel_new(session, "budget"));
    if (hr_session_has(session, HR_NEED_CALLS)) {
        hr_tabs_add(tabs, _("Waiting"), waits_new(session));
        hr_tabs_add(tabs, _("Calls"), hr_table_panel_new(session, "mpi"));
    }
    if (hr_session_has(session, HR_NEED_OPENMP))
        hr_tabs_add(tabs, _("Regions"), hr_table_panel_new(session, "openmp"));
    hr_tabs_add(tabs, hr_session_has(session, HR_NEED_CALLS) ? _("Ranks") : _("Threads"),
                hr_table_panel_new(session, "ranks"));
    if (hr_session_has(session, HR_NEED_MESSAGES))
        hr_tabs_add(tabs, _("Messages"), hr_table_panel_new(session, "messages"));
    hr_tabs_add(tabs, _("Figures"), hr_table_panel_new(session, "efficiency"));
    return hr_session_has(session, HR_NEED_MESSAGES)
               ? hr_split_new(GTK_ORIENTATION_HORIZONTAL, tabs, matrix_new(session), 0.6)
               : tabs;
}

static GtkWidget *create(HrSession *session)
{
    GtkWidget *tree = hr_plot_panel_new(session, "efficiency");
    hr_plot_panel_fit(tree);
    if (hr_session_has(session, HR_NEED_CALLS))
        hr_panel_add_control(tree, hr_control_switch(session, "with-startup", NULL));
    GtkWidget *box = hr_column_new(0, 0);
    gtk_box_pack_start(GTK_BOX(box), tree, FALSE, FALSE, 0);
    gtk_box_pack_start(GTK_BOX(box), tables_new(session), TRUE, TRUE, 0);

    GtkWidget *page = hr_page_new();
    hr_page_set_content(page, box, tree);
    return page;
}

const HrViewKind hr_mpi_view = {"mpi", N_("Efficiency"), create, {"efficiency"}};
