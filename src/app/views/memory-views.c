/* The Curves, Timeline and Histogram views. */
#include "analysis/memory/bands.h"
#include "app/view.h"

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
    hr_page_add_control(page, hr_control_switch(session, "grid", _("Separate plots")));
    hr_page_add_control(page, per_channel_switch(session));
    hr_page_add_control(page,
                        hr_control_text(session, "window", _("Time window"), _("as in 20ms")));
    hr_page_add_control(page, hr_control_choice(session, "statistic", _("Statistic"), statistics));
    hr_page_add_control(page, appearance_button(session));
    return page;
}

static GtkWidget *create_timeline(HrSession *session)
{
    GtkWidget *page = page_of_plot(session, "timeline");
    if (hr_query_require(hr_session_query(session), HR_NEED_TRAFFIC, NULL))
        hr_page_add_control(page, per_channel_switch(session));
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
