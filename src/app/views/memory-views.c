/* The Curves, Timeline and Histogram views. */
#include "analysis/memory/bands.h"
#include "app/view.h"
#include "plot/memory/parties.h"
#include "plot/timeline.h"

#define OWN_KEY "hr-own"

static GtkWidget *page_of_plot(HrSession *session, const char *name)
{
    GtkWidget *page = hr_page_new();
    GtkWidget *plot = hr_plot_panel_new(session, name);
    hr_page_set_content(page, plot, plot);
    hr_page_set_remedy(page, NULL, _("_Platform and Counters…"), "win.setup");
    return page;
}

static GtkWidget *per_channel_switch(HrSession *session)
{
    return hr_control_switch(session, "per-channel", _("Per channel"));
}

static GtkWidget *appearance_button(HrSession *session)
{
    HrStyle plain = hr_style_default(FALSE);
    GtkWidget *box = hr_column_new(8, 12);
    GtkWidget *controls[] = {
        hr_control_number(session, "opacity", _("Opacity of dots"), 0.05, 1, 0.05, plain.opacity),
        hr_control_number(session, "font-size", _("Size of text"), 8, 28, 1, plain.font_size),
        g_object_new(GTK_TYPE_CHECK_BUTTON, "visible", TRUE, "label",
                     _("Colour-blind-safe colours"), "action-name", "app.colour-blind", NULL),
    };
    for (gsize i = 0; i < G_N_ELEMENTS(controls); i++)
        gtk_container_add(GTK_CONTAINER(box), controls[i]);

    return hr_popover_button_new(_("Appearance"), box);
}

/* Offers "Run" only while there are two. */
static void fill_colour_by(GtkWidget *holder, HrChange what, HrSession *session)
{
    if (!(what & HR_CHANGE_RUN))
        return;
    const HrQuery *query = hr_session_query(session);
    gboolean lines = g_object_get_data(G_OBJECT(holder), OWN_KEY) != NULL;
    HrChoice choices[] = {{"stress", lines ? N_("Read and write") : N_("Stress")},
                          {"socket", N_("Socket")},
                          {query->n_runs > 1 ? "run" : NULL, N_("Run")},
                          {NULL}};
    if (query->n_runs == 1 && hr_options_number(query->options, "colour-by", 0) == HR_COLOUR_BY_RUN)
        hr_session_set_option(session, "colour-by", NULL);
    hr_container_clear(holder);
    gtk_container_add(GTK_CONTAINER(holder),
                      hr_control_choice(session, "colour-by",
                                        lines ? _("Colour lines by") : _("Colour by"), choices));
}

static GtkWidget *colour_by_choice(HrSession *session, gboolean lines)
{
    GtkWidget *holder = hr_column_new(0, 0);
    g_object_set_data(G_OBJECT(holder), OWN_KEY, GINT_TO_POINTER(lines));
    fill_colour_by(holder, HR_CHANGE_RUN, session);
    g_signal_connect_object(session, "changed", G_CALLBACK(fill_colour_by), holder,
                            G_CONNECT_SWAPPED);
    return holder;
}

static GtkWidget *create_curves(HrSession *session)
{
    static const HrChoice statistics[] = {
        {"maximum", N_("Maximum")},
        {"mean", N_("Mean")},
        {"median", N_("Median")},
        {"mode", N_("Mode")},
        {NULL},
    };
    GtkWidget *page = page_of_plot(session, "curves");
    hr_page_add_control(page, colour_by_choice(session, FALSE));
    hr_page_add_control(page, hr_control_switch(session, "grid", _("Separate plots")));
    hr_page_add_control(page, per_channel_switch(session));
    hr_page_add_control(page,
                        hr_control_text(session, "window", _("Time window"), _("as in 20ms")));
    hr_page_add_control(page, hr_control_choice(session, "statistic", _("Statistic"), statistics));
    hr_page_add_control(page, appearance_button(session));
    return page;
}

/* Those that the run can give, of which the first is the default. */
static GtkWidget *colour_ranks_choice(HrSession *session)
{
    static const HrChoice all[] = {
        [HR_RANKS_STRESS] = {"stress", N_("Stress")},
        [HR_RANKS_BUDGET] = {"budget", N_("Time budget")},
        [HR_RANKS_FUNCTION] = {"function", N_("Function")},
        [HR_RANKS_CALL] = {"call", N_("MPI call")},
        [HR_RANKS_IPC] = {"ipc", N_("IPC")},
    };
    HrChoice choices[G_N_ELEMENTS(all) + 1] = {0}, *next = choices;
    for (HrColourRanks by = 0; by < G_N_ELEMENTS(all); by++)
        if (hr_session_has(session, hr_ranks_colouring_needs(by)))
            *next++ = all[by];
    return hr_control_choice(session, "colour-ranks", _("Colour ranks by"), choices);
}

/* The last panel cannot be switched off. */
static void on_panel_toggled(GtkToggleButton *toggled, HrSession *session)
{
    g_autoptr(GList) checks =
        gtk_container_get_children(GTK_CONTAINER(gtk_widget_get_parent(GTK_WIDGET(toggled))));
    g_autoptr(GString) names = g_string_new(NULL);
    gboolean all = TRUE;
    for (GList *item = checks; item; item = item->next) {
        const HrPanelKind *kind = g_object_get_data(item->data, OWN_KEY);
        if (gtk_toggle_button_get_active(item->data))
            g_string_append_printf(names, "%s%s", names->len ? "," : "", kind->name);
        else
            all = FALSE;
    }
    if (names->len == 0)
        gtk_toggle_button_set_active(toggled, TRUE);
    else
        hr_session_set_option(session, "panels", all ? NULL : names->str);
}

static GtkWidget *panel_checks(HrSession *session)
{
    const HrQuery *query = hr_session_query(session);
    GtkWidget *box = hr_column_new(4, 0);
    for (const HrPanelKind *kind = hr_panel_kinds; kind->name; kind++) {
        if (!hr_session_has(session, kind->needs))
            continue;
        GtkWidget *check =
            g_object_new(GTK_TYPE_CHECK_BUTTON, "visible", TRUE, "label", _(kind->title), "active",
                         (hr_panels_chosen(query) & kind->panel) != 0, NULL);
        g_object_set_data(G_OBJECT(check), OWN_KEY, (gpointer)kind);
        g_signal_connect_object(check, "toggled", G_CALLBACK(on_panel_toggled), session, 0);
        gtk_container_add(GTK_CONTAINER(box), check);
    }
    return box;
}

static GtkWidget *panels_button(HrSession *session)
{
    GtkWidget *box = hr_column_new(8, 12);
    gtk_container_add(GTK_CONTAINER(box), panel_checks(session));
    gtk_container_add(GTK_CONTAINER(box), g_object_new(GTK_TYPE_SEPARATOR, "visible", TRUE, NULL));
    if (hr_session_has(session, HR_NEED_MESSAGES))
        gtk_container_add(GTK_CONTAINER(box),
                          hr_control_switch(session, "no-messages", _("Hide messages")));
    if (hr_session_has(session, HR_NEED_TRAFFIC))
        gtk_container_add(GTK_CONTAINER(box), colour_by_choice(session, TRUE));
    gtk_container_add(GTK_CONTAINER(box),
                      hr_control_text(session, "colour-range", _("Colour scale"), _("as in 0:1")));
    return hr_popover_button_new(_("Panels"), box);
}

static GtkWidget *create_timeline(HrSession *session)
{
    GtkWidget *page = page_of_plot(session, "timeline");
    if (hr_session_has(session, HR_NEED_CODE))
        hr_page_add_control(page, colour_ranks_choice(session));
    if (hr_session_has(session, HR_NEED_TRAFFIC))
        hr_page_add_control(page, per_channel_switch(session));
    hr_page_add_control(page, panels_button(session));
    hr_page_add_control(page,
                        hr_hint_new(_("Drag to select, scroll to zoom, and drag with Shift to "
                                      "pan. Ctrl and scroll zooms the rows.")));
    return page;
}

static void reset_limits(HrSession *session)
{
    for (guint memory = 0; memory <= HR_MEMORY_LINK; memory++)
        hr_session_set_option(session, hr_band_options[memory].name, NULL);
}

static GtkWidget *create_histogram(HrSession *session)
{
    GtkWidget *page = page_of_plot(session, "histogram");
    GtkWidget *reset = gtk_button_new_with_label(_("Reset Limits"));
    g_signal_connect_object(reset, "clicked", G_CALLBACK(reset_limits), session, G_CONNECT_SWAPPED);
    hr_page_add_control(page, reset);
    hr_page_add_control(
        page, hr_hint_new(_("Click a band to select its moments, or drag the limit between two.")));
    return page;
}

const HrViewKind hr_curves_view = {"curves", N_("Curves"), create_curves};
const HrViewKind hr_timeline_view = {"timeline", N_("Timeline"), create_timeline};
const HrViewKind hr_histogram_view = {"histogram", N_("Histogram"), create_histogram};
