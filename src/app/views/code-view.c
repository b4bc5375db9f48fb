/* The Code view: the ranks over time, and the tables of code under load. */
#include "analysis/code/groups.h"
#include "app/dialogs.h"
#include "app/view.h"

#define BY_BAND "code-by-band"

static void show_chosen_table(GtkStack *tables, HrChange what, HrSession *session)
{
    const HrQuery *query = hr_session_query(session);
    HrGrouping grouping = hr_grouping_chosen(query);
    gtk_stack_set_visible_child_name(
        tables, hr_query_get(query, "by-band") ? BY_BAND : hr_groupings[grouping].name);
}

static GtkWidget *tables_new(HrSession *session)
{
    static const char *const first[] = {"name",         "location",   "seconds",
                                        "time_percent", "stress",     "bandwidth_gb_s",
                                        "latency_ns",   "resolution", NULL};
    GtkStack *tables = g_object_new(GTK_TYPE_STACK, "visible", TRUE, "homogeneous", FALSE, NULL);
    for (guint i = 0; i < HR_N_GROUPINGS; i++) {
        GtkWidget *table = hr_table_panel_new(session, hr_groupings[i].name);
        hr_table_panel_put_first(table, first);
        gtk_stack_add_named(tables, table, hr_groupings[i].name);
    }
    gtk_stack_add_named(tables, hr_table_panel_new(session, BY_BAND), BY_BAND);

    show_chosen_table(tables, HR_CHANGE_OPTIONS, session);
    g_signal_connect_object(session, "changed", G_CALLBACK(show_chosen_table), tables,
                            G_CONNECT_SWAPPED);
    return GTK_WIDGET(tables);
}

/* The control's default comes first, and is the finest grouping that the trace has. */
static GtkWidget *grouping_control(HrSession *session)
{
    HrGrouping finest = hr_grouping_finest(hr_session_query(session)->run);
    HrChoice choices[HR_N_GROUPINGS + 1] = {
        {hr_groupings[finest].name, _(hr_groupings[finest].title)}};
    for (guint grouping = 0, n = 1; grouping < HR_N_GROUPINGS; grouping++)
        if (grouping != finest)
            choices[n++] = (HrChoice){hr_groupings[grouping].name, _(hr_groupings[grouping].title)};
    return hr_control_choice(session, "code", _("Group by"), choices);
}

static void on_topology_chosen(gpointer button, const char *path, gpointer session)
{
    hr_session_set_option(session, "placement", NULL);
    hr_session_set_option(session, "topology", path);
}

static void on_topology_clicked(GtkWidget *button, HrSession *session)
{
    if (hr_query_get(hr_session_query(session), "topology")) {
        hr_session_set_option(session, "topology", NULL);
        return;
    }
    HrFileQuestion question = {GTK_FILE_CHOOSER_ACTION_OPEN, _("Choose the Node’s Topology"),
                               .filter = _("hwloc XML files"), .patterns = "*.xml"};
    hr_ask_file(button, &question, on_topology_chosen, g_object_ref(session), g_object_unref);
}

static void label_topology(GtkButton *button, HrChange what, HrSession *session)
{
    gboolean chosen = hr_query_get(hr_session_query(session), "topology") != NULL;
    gtk_button_set_label(button, chosen ? _("Forget Topology") : _("Topology…"));
}

static GtkWidget *topology_control(HrSession *session)
{
    GtkWidget *button = g_object_new(
        GTK_TYPE_BUTTON, "visible", TRUE, "tooltip-text",
        _("Place threads by their CPU events, with a file made by “lstopo node.xml”"), NULL);
    label_topology(GTK_BUTTON(button), HR_CHANGE_OPTIONS, session);
    g_signal_connect_object(button, "clicked", G_CALLBACK(on_topology_clicked), session, 0);
    g_signal_connect_object(session, "changed", G_CALLBACK(label_topology), button,
                            G_CONNECT_SWAPPED);
    return button;
}

static void add_memory_controls(GtkWidget *page, HrSession *session)
{
    static const HrChoice placements[] = {{"", N_("Inferred")},
                                          {"node", N_("Whole node")},
                                          {"block", N_("Block")},
                                          {"cyclic", N_("Cyclic")},
                                          {NULL}};
    hr_page_add_control(page, hr_control_switch(session, "by-band", _("By bandwidth band")));
    hr_page_add_control(page, hr_control_choice(session, "placement", _("Placement"), placements));
    hr_page_add_control(page,
                        hr_control_text(session, "placement", _("Each rank’s socket"), "0,0,1,1"));

    if (hr_query_require(hr_session_query(session), HR_NEED_CPUS, NULL))
        hr_page_add_control(page, topology_control(session));
}

static GtkWidget *create(HrSession *session)
{
    GtkWidget *page = hr_page_new();
    hr_page_add_control(page, grouping_control(session));
    if (hr_query_require(hr_session_query(session), HR_NEED_TRAFFIC, NULL))
        add_memory_controls(page, session);

    GtkWidget *ranks = hr_plot_panel_new(session, "ranks");
    hr_page_set_content(
        page, hr_split_new(GTK_ORIENTATION_VERTICAL, tables_new(session), ranks, 0.58), NULL);
    return page;
}

const HrViewKind hr_code_view = {"code", N_("Code"), create};
