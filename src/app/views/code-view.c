/* The Code view: the ranks over time, and the tables of code under load. */
#include "analysis/code/groups.h"
#include "app/dialogs.h"
#include "app/view.h"

#define BY_BAND "code-by-band"
#define SHAPE_OPTION "code-shape"

/* By the choices of that option, of which the last is a grouping's own list. */
static const char *const trees[] = {"code-by-function", "code-by-caller"};

static void show_chosen_table(GtkStack *tables, HrChange what, HrSession *session)
{
    const HrQuery *query = hr_session_query(session);
    guint shape = (guint)hr_options_number(query->options, SHAPE_OPTION, 0);
    gtk_stack_set_visible_child_name(tables, hr_query_get(query, "by-band") ? BY_BAND
                                             : shape < G_N_ELEMENTS(trees)
                                                 ? trees[shape]
                                                 : hr_groupings[hr_grouping_chosen(query)].name);
}

static void add_table(GtkStack *tables, HrSession *session, const char *name, gboolean is_tree)
{
    static const char *const of_tree[] = {"name", "time_percent", "stress", "location",
                                          "",     "resolution",   NULL};
    static const char *const of_list[] = {"function", "name",     "time_percent", "stress",
                                          "",         "location", "resolution",   NULL};
    GtkWidget *table = hr_table_panel_new(session, name);
    hr_table_panel_put_first(table, is_tree ? of_tree : of_list);
    hr_table_panel_set_role(table, HR_SOURCE_OPENS);
    gtk_stack_add_named(tables, table, name);
}

static GtkWidget *tables_new(HrSession *session)
{
    GtkStack *tables = g_object_new(GTK_TYPE_STACK, "visible", TRUE, "homogeneous", FALSE, NULL);
    for (guint i = 0; i < G_N_ELEMENTS(trees); i++)
        add_table(tables, session, trees[i], TRUE);
    for (guint i = 0; i < HR_N_GROUPINGS; i++)
        add_table(tables, session, hr_groupings[i].name, FALSE);
    add_table(tables, session, BY_BAND, TRUE);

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

static GtkWidget *placement_button(HrSession *session)
{
    static const HrChoice placements[] = {{"", N_("Inferred")},
                                          {"node", N_("Whole node")},
                                          {"block", N_("Block")},
                                          {"cyclic", N_("Cyclic")},
                                          {NULL}};
    GtkContainer *box = GTK_CONTAINER(hr_column_new(8, 12));
    gtk_container_add(box, hr_control_choice(session, "placement", _("Placement"), placements));
    gtk_container_add(box,
                      hr_control_text(session, "placement", _("Each rank’s socket"), "0,0,1,1"));
    if (hr_session_has(session, HR_NEED_CPUS))
        gtk_container_add(box, topology_control(session));
    return hr_popover_button_new(_("Placement…"), GTK_WIDGET(box));
}

static GtkWidget *create(HrSession *session)
{
    static const HrChoice shapes[] = {{"function", N_("By function")},
                                      {"caller", N_("By caller")},
                                      {"list", N_("As a list")},
                                      {NULL}};
    GtkWidget *page = hr_page_new();
    hr_page_add_control(page, grouping_control(session));
    GtkWidget *shape = hr_control_choice(session, SHAPE_OPTION, _("Show"), shapes);
    hr_page_add_control(page, shape);
    if (hr_session_has(session, HR_NEED_TRAFFIC)) {
        GtkWidget *by_band = hr_control_switch(session, "by-band", _("By band"));
        gtk_widget_set_tooltip_text(by_band,
                                    _("What ran while bandwidth was high, medium and low"));
        g_object_bind_property(by_band, "active", shape, "sensitive",
                               G_BINDING_SYNC_CREATE | G_BINDING_INVERT_BOOLEAN);
        hr_page_add_control(page, by_band);
        hr_page_add_control(page, placement_button(session));
    }

    GtkWidget *ranks = hr_plot_panel_new(session, "ranks");
    hr_page_set_content(
        page, hr_split_new(GTK_ORIENTATION_VERTICAL, tables_new(session), ranks, 0.58), NULL);
    return page;
}

const HrViewKind hr_code_view = {"code", N_("Code"), create, {"code-by-function"}};
