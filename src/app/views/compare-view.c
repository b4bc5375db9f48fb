#include "app/views/compare-view.h"

#include "analysis/predict/inputs.h"
#include "platform/library.h"

static GtkWidget *short_table_new(HrSession *session, const char *name)
{
    GtkWidget *panel = hr_table_panel_new(session, name);
    hr_table_panel_fit(panel);
    return panel;
}

static GtkWidget *over(GtkWidget *top, GtkWidget *rest)
{
    GtkWidget *box =
        g_object_new(GTK_TYPE_BOX, "visible", TRUE, "orientation", GTK_ORIENTATION_VERTICAL, NULL);
    gtk_box_pack_start(GTK_BOX(box), top, FALSE, FALSE, 0);
    gtk_box_pack_start(GTK_BOX(box), rest, TRUE, TRUE, 0);
    return box;
}

static GtkWidget *code_tabs_new(HrSession *session)
{
    static const HrChoice tables[] = {
        {"compare-mpi", N_("MPI calls")},
        {"compare-call-sites", N_("Call sites")},
        {"compare-computations", N_("Computations")},
        {"compare-functions", N_("Functions")},
        {"compare-openmp", N_("OpenMP")},
        {"compare-objects", N_("Objects")},
    };
    GtkWidget *tabs = hr_tabs_new();
    for (guint i = 0; i < G_N_ELEMENTS(tables); i++)
        hr_tabs_add(tabs, _(tables[i].title), hr_table_panel_new(session, tables[i].value));
    return tabs;
}

static GtkWidget *runs_page_new(HrSession *session)
{
    GtkWidget *tabs = hr_tabs_new();
    hr_tabs_add(tabs, _("Figures"), hr_table_panel_new(session, "compare"));
    hr_tabs_add(tabs, _("Curves"), hr_plot_panel_new(session, "compare-curves"));
    hr_tabs_add(tabs, _("Timelines"), hr_plot_panel_new(session, "compare-timeline"));
    hr_tabs_add(tabs, _("Histograms"), hr_plot_panel_new(session, "compare-histogram"));
    hr_tabs_add(tabs, _("Findings"), hr_table_panel_new(session, "compare-findings"));
    hr_tabs_add(tabs, _("Code and data"), code_tabs_new(session));

    GtkWidget *summary = short_table_new(session, "compare-summary");
    hr_panel_add_control(summary, g_object_new(GTK_TYPE_BUTTON, "visible", TRUE, "label",
                                               _("Change B…"), "action-name", "win.compare", NULL));
    GtkWidget *page = hr_page_new();
    hr_page_set_content(page, over(summary, tabs), summary);
    hr_page_set_remedy(page, _("Drop a second trace here"), _("Choose a Trace…"), "win.compare");
    return page;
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
    return hr_control_choice(session, "on", _("With the memory of"), choices);
}

static void add_core_controls(GtkWidget *page, HrSession *session)
{
    const HrPlatform *own = hr_predict_own_platform(hr_session_query(session)->run, NULL);
    HrCore core = own ? own->core : (HrCore){0};
    for (guint i = 0; i < HR_CORE_PARAMETERS; i++) {
        const HrCoreParameter *parameter = &hr_core_parameters[i];
        double value = *hr_core_value(&core, i);
        hr_page_add_control(
            page,
            value > 0
                ? hr_control_number(session, parameter->option, _(parameter->title), parameter->min,
                                    parameter->max, parameter->min, value)
                : hr_control_text(session, parameter->option, _(parameter->title), _("unknown")));
    }
}

static GtkWidget *memory_page_new(HrSession *session)
{
    GtkWidget *estimate = short_table_new(session, "predict");
    GtkWidget *details =
        hr_split_new(GTK_ORIENTATION_HORIZONTAL, hr_plot_panel_new(session, "predict"),
                     hr_table_panel_new(session, "predict-core"), 0.62);
    GtkWidget *result = hr_page_new();
    hr_page_set_content(result, over(estimate, details), estimate);
    hr_page_set_remedy(result, _("What if this ran on another memory?"), NULL, NULL);

    /* The controls are outside the page that gives way to a message, since they answer it. */
    GtkWidget *page = hr_page_new();
    hr_page_add_control(page, target_control_new(session));
    add_core_controls(page, session);
    hr_page_set_content(page, result, NULL);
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
