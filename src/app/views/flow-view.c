/* The Flow view: one group's event flow graph, with its tables and exports. */
#include "analysis/flow/efg.h"
#include "analysis/flow/tables.h"
#include "app/export.h"
#include "app/inquiry.h"
#include "app/view.h"
#include "plot/export.h"
#include "plot/flow/diagram.h"

/* A longer menu is of no use; the table of groups reaches the others. */
#define LISTED_GROUPS 100
#define LISTED_RANKS_LENGTH 24

static const HrChoice colours[] = {
    {"auto", N_("Automatic")}, {"time", N_("Time")}, {"stress", N_("Stress")}, {NULL}};

static const HrChoice foldings[] = {{"auto", N_("The longest loops")},
                                    {"none", N_("Nothing")},
                                    {"loops", N_("All loops")},
                                    {"all", N_("Everything")},
                                    {NULL}};

/* The groups are known only once the graphs are built, so their menu is made by a job. */
static gpointer find_groups(HrInquiry *inquiry, GError **error)
{
    const HrQuery *query = inquiry->query;
    const HrFlow *flow =
        hr_query_require(query, HR_NEED_CALLS, error) ? hr_flow_get(query, error) : NULL;
    return flow ? flow->groups : NULL;
}

static char *group_title(const HrFlowGroup *group)
{
    g_autofree char *ranks = hr_flow_describe_ranks(group->ranks);
    guint n = group->ranks->len;
    if (strlen(ranks) <= LISTED_RANKS_LENGTH)
        return g_strdup_printf(n == 1 ? _("%u: rank %s") : _("%u: ranks %s"), group->number, ranks);
    return g_strdup_printf(ngettext("%u: %u rank", "%u: %u ranks", n), group->number, n);
}

static void show_groups(gpointer holder, const HrInquiry *inquiry, const GError *error)
{
    const GPtrArray *groups = inquiry->answer;
    if (error)
        return;
    g_autoptr(GPtrArray) strings = g_ptr_array_new_with_free_func(g_free);
    HrChoice choices[LISTED_GROUPS + 2] = {{"", N_("Largest selected")}};
    for (guint i = 0; i < MIN(groups->len, LISTED_GROUPS); i++) {
        char *value = g_strdup_printf("%u", i + 1);
        char *title = group_title(groups->pdata[i]);
        g_ptr_array_add(strings, value);
        g_ptr_array_add(strings, title);
        choices[i + 1] = (HrChoice){value, title};
    }
    gtk_container_add(
        holder, hr_control_choice(inquiry->data, HR_OPTION_RANK_GROUP, _("Rank group"), choices));
}

static GtkWidget *group_control_new(HrSession *session)
{
    static const HrInquiryKind kind = {find_groups, show_groups};
    GtkWidget *holder = g_object_new(GTK_TYPE_BOX, "visible", TRUE, NULL);
    hr_inquiry_start(&kind, holder, hr_session_query(session), session, NULL);
    return holder;
}

static gboolean write_export(const HrExport *export, const char *path, HrProgress *progress,
                             GError **error)
{
    g_autoptr(GBytes) content = NULL;
    if (g_str_equal(export->suffix, "efg")) {
        content = hr_flow_efg(export->query, error);
    } else if (g_str_equal(export->suffix, "dot")) {
        content = hr_flow_dot(export->query, export->canvas.style, error);
    } else {
        g_autoptr(HrPlot) plot = hr_plot_new(&hr_flow_plot, export->query, error);
        HrCanvas whole = plot ? hr_plot_canvas(plot, export->canvas.style) : export->canvas;
        content = plot ? hr_plot_render(plot, &whole, HR_PICTURE_SVG, error) : NULL;
    }
    return content && hr_query_save(export->query, path, content, error);
}

static void on_export(GtkWidget *button, HrPanel *panel)
{
    g_autoptr(HrQuery) query = hr_panel_query(panel);
    HrExport export = {_("Export the Flow Graph"), "flow",
                       g_object_get_data(G_OBJECT(button), "suffix"), query, .write = write_export};
    hr_export_start(panel, hr_panel_session(panel), &export);
}

static GtkWidget *export_buttons_new(GtkWidget *panel)
{
    static const struct {
        const char *suffix, *label, *help;
    } exports[] = {
        {"efg", N_("Save .efg"), N_("The selected ranks’ graphs, which replay their calls")},
        {"dot", N_("Save DOT"), N_("This group’s graph, for Graphviz")},
        {"svg", N_("Save SVG"), N_("The whole picture, at its natural size")},
    };
    GtkWidget *box = g_object_new(GTK_TYPE_BOX, "visible", TRUE, NULL);
    hr_widget_add_class(box, "linked");
    for (gsize i = 0; i < G_N_ELEMENTS(exports); i++) {
        GtkWidget *button =
            g_object_new(GTK_TYPE_BUTTON, "visible", TRUE, "label", _(exports[i].label),
                         "tooltip-text", _(exports[i].help), NULL);
        g_object_set_data(G_OBJECT(button), "suffix", (gpointer)exports[i].suffix);
        g_signal_connect(button, "clicked", G_CALLBACK(on_export), panel);
        gtk_container_add(GTK_CONTAINER(box), button);
    }
    return box;
}

static GtkWidget *tables_new(HrSession *session, GtkWidget *groups)
{
    static const char *const first[] = {"name",   "loop",           "iteration",         "seconds",
                                        "stress", "bandwidth_gb_s", "saturated_percent", NULL};
    GtkWidget *tabs = hr_tabs_new();
    GtkWidget *iterations = hr_table_panel_new(session, "iterations");
    hr_panel_add_control(iterations,
                         hr_control_text(session, HR_OPTION_LOOP, _("Loop"), _("outermost")));
    GtkWidget *phases = hr_table_panel_new(session, "phases");
    hr_table_panel_put_first(phases, first);
    hr_table_panel_put_first(iterations, first);
    hr_table_panel_defer_notices(iterations, phases);
    hr_tabs_add(tabs, _("Phases"), hr_split_new(GTK_ORIENTATION_VERTICAL, phases, iterations, 0.4));
    hr_tabs_add(tabs, _("Loops"), hr_table_panel_new(session, "loops"));
    hr_tabs_add(tabs, _("Edges"), hr_table_panel_new(session, "flow"));

    hr_table_panel_bind(groups, "group", HR_OPTION_RANK_GROUP);
    hr_tabs_add(tabs, _("Rank groups"), groups);
    hr_tabs_add(tabs, _("Size"), hr_table_panel_new(session, "flow-size"));
    return tabs;
}

static GtkWidget *create(HrSession *session)
{
    GtkWidget *page = hr_page_new();
    GtkWidget *graph = hr_plot_panel_new(session, "flow");
    hr_page_add_control(page, group_control_new(session));
    hr_page_add_control(page,
                        hr_control_choice(session, HR_OPTION_FLOW_COLOUR, _("Colour"), colours));
    hr_page_add_control(page, hr_control_choice(session, HR_OPTION_UNFOLD, _("Unfold"), foldings));
    hr_page_add_control(page, export_buttons_new(graph));

    /* A table tells whether the trace has a flow: the picture also fails where dot is missing. */
    GtkWidget *groups = hr_table_panel_new(session, "flow-groups");
    GtkWidget *tables = tables_new(session, groups);
    hr_page_set_content(page, hr_split_new(GTK_ORIENTATION_HORIZONTAL, graph, tables, 0.37),
                        groups);
    return page;
}

const HrViewKind hr_flow_view = {"flow", N_("Flow"), create};
