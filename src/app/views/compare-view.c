/* The Compare view: this run beside another run, or on another memory. */
#include "analysis/predict/inputs.h"
#include "analysis/predict/predict.h"
#include "app/view.h"
#include "platform/library.h"

#define SPACING 10
#define MARGIN 12
#define CODE_HEIGHT 340
#define PLOT_HEIGHT 380
#define TIMELINE_HEIGHT 520

static void add_card(GtkWidget *box, GtkWidget *card, int height)
{
    hr_widget_add_class(card, "card");
    gtk_widget_set_size_request(card, -1, height);
    gtk_box_pack_start(GTK_BOX(box), card, FALSE, TRUE, 0);
}

/* What the first run cannot feed is left out. Where only the second cannot, a panel says why. */
static gboolean can_feed(HrSession *session, const char *name)
{
    const HrFeature *feature = hr_features();
    while (!g_str_equal(feature->name, name))
        feature++;
    return hr_session_has(session, feature->needs & ~HR_NEED_ASKED);
}

/* Without a height, it takes the one that suits its width. */
static void add_plot(GtkWidget *box, HrSession *session, const char *name, int height)
{
    if (!can_feed(session, name))
        return;
    GtkWidget *panel = hr_plot_panel_new(session, name);
    if (height < 0)
        hr_plot_panel_fit(panel);
    add_card(box, panel, height);
}

static void add_table(GtkWidget *box, HrSession *session, const char *name)
{
    if (!can_feed(session, name))
        return;
    GtkWidget *panel = hr_table_panel_new(session, name);
    hr_table_panel_fit_all(panel);
    add_card(box, panel, -1);
}

/* The code in each grouping that the run has, finest first. */
static void add_code(GtkWidget *box, HrSession *session)
{
    static const HrChoice tables[] = {
        {"compare-sampled", N_("Samples")},       {"compare-openmp", N_("OpenMP")},
        {"compare-functions", N_("Functions")},   {"compare-computations", N_("Computations")},
        {"compare-call-sites", N_("Call sites")}, {"compare-mpi", N_("MPI calls")},
        {"compare-objects", N_("Objects")},
    };
    static const char *const first[] = {"function",
                                        "name",
                                        "location",
                                        "seconds_per_iteration_a",
                                        "seconds_per_iteration_b",
                                        "seconds_per_iteration_change",
                                        "seconds_per_thread_a",
                                        "seconds_per_thread_b",
                                        "seconds_per_thread_change",
                                        "time_percent_a",
                                        "time_percent_b",
                                        "time_percent_change",
                                        "effect",
                                        NULL};
    GtkWidget *tabs = NULL;
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++) {
        if (!can_feed(session, tables[i].value))
            continue;
        GtkWidget *panel = hr_table_panel_new(session, tables[i].value);
        hr_table_panel_put_first(panel, first);
        tabs = tabs ? tabs : hr_tabs_new();
        hr_tabs_add(tabs, _(tables[i].title), panel);
    }
    if (tabs)
        add_card(box, tabs, CODE_HEIGHT);
}

static void show_if_comparing(GtkWidget *widget, HrChange what, HrSession *session)
{
    gtk_widget_set_visible(widget, hr_session_query(session)->n_runs > 1);
}

static GtkWidget *controls_new(HrSession *session)
{
    GtkWidget *row =
        g_object_new(GTK_TYPE_BOX, "spacing", 12, "margin", 4, "margin-start", MARGIN, NULL);
    GtkWidget *totals = hr_control_switch(session, "totals", _("By totals"));
    gtk_widget_set_tooltip_text(
        totals, _("Compare two runs by their totals, even if they have the same main loop"));
    gtk_container_add(GTK_CONTAINER(row), totals);
    gboolean memory = hr_session_has(session, HR_NEED_TRAFFIC);
    for (guint side = 0; memory && side < 2; side++) {
        GtkWidget *placement =
            hr_control_text(session, side ? "placement-b" : "placement",
                            side ? _("Placement of B") : _("Placement of A"), _("not given"));
        gtk_widget_set_tooltip_text(
            placement, _("Which socket each rank ran on: block, cyclic or a list such as 0,0,1,1"));
        gtk_container_add(GTK_CONTAINER(row), placement);
    }
    show_if_comparing(row, HR_CHANGE_RUN, session);
    g_signal_connect_object(session, "changed", G_CALLBACK(show_if_comparing), row,
                            G_CONNECT_SWAPPED);
    return row;
}

static GtkWidget *runs_page_new(HrSession *session)
{
    GtkWidget *summary = hr_table_panel_new(session, "compare-summary");
    hr_table_panel_as_verdict(summary);
    hr_panel_add_control(summary, g_object_new(GTK_TYPE_BUTTON, "visible", TRUE, "label",
                                               _("Change B…"), "action-name", "win.compare", NULL));
    GtkWidget *column = hr_column_new(SPACING, MARGIN);
    add_card(column, summary, -1);
    add_plot(column, session, "compare-budget", -1);
    add_table(column, session, "compare");
    add_table(column, session, "compare-findings");
    add_table(column, session, "compare-budget");
    add_code(column, session);
    add_plot(column, session, "compare-curves", PLOT_HEIGHT);
    add_plot(column, session, "compare-timeline", TIMELINE_HEIGHT);
    add_plot(column, session, "compare-histogram", PLOT_HEIGHT);

    GtkWidget *page = hr_page_new();
    hr_page_set_content(page, hr_scroller_new(column), summary);
    hr_page_set_remedy(page, _("Drop a second trace here"), _("Choose a Trace…"), "win.compare");

    /* Outside the page, so that a wrong placement can be mended while its message shows. */
    GtkWidget *whole = hr_column_new(0, 0);
    gtk_box_pack_start(GTK_BOX(whole), controls_new(session), FALSE, FALSE, 0);
    gtk_box_pack_start(GTK_BOX(whole), page, TRUE, TRUE, 0);
    return whole;
}

static GtkWidget *target_control_new(HrSession *session)
{
    g_autoptr(GPtrArray) platforms = hr_library_list(NULL);
    g_autofree HrChoice *choices = g_new0(HrChoice, platforms->len + 2);
    choices[0] = (HrChoice){"", N_("Choose a platform")};
    for (guint i = 0; i < platforms->len; i++) {
        const HrPlatform *platform = platforms->pdata[i];
        choices[i + 1] = (HrChoice){platform->id, platform->name};
    }
    return hr_control_choice(session, "on", NULL, choices);
}

static GtkWidget *core_control_new(HrSession *session, guint parameter, double value)
{
    const HrOption *option = &hr_predict_options[parameter];
    return value > 0 ? hr_control_number(session, option->name, NULL, option->min, option->max,
                                         option->min, value)
                     : hr_control_text(session, option->name, NULL, _("unknown"));
}

static GtkWidget *core_column_new(HrSession *session)
{
    const HrQuery *query = hr_session_query(session);
    HrCore core = hr_session_has(session, HR_NEED_STRESS)
                      ? hr_predict_own_platform(query->run)->core
                      : (HrCore){0};
    GtkWidget *column = hr_column_new(6, 12);
    gtk_container_add(GTK_CONTAINER(column), hr_label_new(_("The core"), "heading"));
    for (guint i = 0; i < HR_CORE_PARAMETERS; i++)
        gtk_container_add(GTK_CONTAINER(column),
                          core_control_new(session, i, *hr_core_value(&core, i)));

    GtkWidget *source = hr_label_new(core.source ? core.source : "", "dim-label");
    gtk_label_set_max_width_chars(GTK_LABEL(source), 1);
    gtk_container_add(GTK_CONTAINER(column), source);
    gtk_widget_set_hexpand(column, FALSE);
    return column;
}

static GtkWidget *memory_page_new(HrSession *session)
{
    static const char *const first[] = {
        "phase",   "speedup",           "speedup_low", "speedup_high",
        "seconds", "predicted_seconds", "latency_ns",  "predicted_latency_ns",
        NULL};
    GtkWidget *estimate = hr_table_panel_new(session, "predict");
    hr_table_panel_put_first(estimate, first);
    hr_table_panel_set_sentence(estimate, hr_predict_headline);
    GtkWidget *result = hr_page_new();
    hr_page_set_content(result,
                        hr_split_new(GTK_ORIENTATION_VERTICAL, estimate,
                                     hr_plot_panel_new(session, "predict"), 0.48),
                        estimate);
    hr_page_set_remedy(result, _("What if this ran on another memory?"), NULL, NULL);

    /* The controls are outside the page that gives way to a message, since they answer it. */
    GtkWidget *row = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    gtk_box_pack_start(GTK_BOX(row), result, TRUE, TRUE, 0);
    gtk_box_pack_start(GTK_BOX(row), core_column_new(session), FALSE, FALSE, 0);
    GtkWidget *page = hr_page_new();
    hr_page_add_control(page, target_control_new(session));
    hr_page_set_content(page, row, NULL);
    return page;
}

static GtkWidget *create(HrSession *session)
{
    GtkWidget *tabs = hr_tabs_new();
    hr_tabs_add(tabs, _("Another run"), runs_page_new(session));
    hr_tabs_add(tabs, _("Another memory"), memory_page_new(session));
    return tabs;
}

const HrViewKind hr_compare_view = {"compare", N_("Compare"), create};
