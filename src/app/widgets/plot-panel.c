/* Prepares a plot in a job, and ties its zoom and picks to the session. */
#include "app/widgets/panel.h"

#include "app/export.h"
#include "app/widgets/layout.h"
#include "app/widgets/plot-view.h"
#include "plot/export.h"

#define MIN_WIDTH 200
#define MIN_HEIGHT 110
#define STRIP_HEIGHT 64

/* Taller pictures are past what cairo can hold on a HiDPI screen. */
#define MAX_HEIGHT 8000
#define BUTTON_ZOOM 1.5

struct _HrPlotPanel {
    HrPanel parent;

    const HrPlotKind *kind;
    HrPlot *plot;
    HrPlotView *view;
    GtkWidget *whole_button;
    gboolean is_strip;
};

G_DEFINE_TYPE(HrPlotPanel, hr_plot_panel, HR_TYPE_PANEL)

static gboolean has_flag(HrPlotPanel *self, HrPlotFlags flag)
{
    return (self->kind->flags & flag) != 0;
}

static gboolean shares_time(HrPlotPanel *self)
{
    return has_flag(self, HR_PLOT_TIME) && !self->is_strip;
}

static gpointer hr_plot_panel_build(const HrQuery *query, const char *name, GError **error)
{
    return hr_plot_new(hr_plot_kind_find(name, NULL), query, error);
}

static void fit_height(HrPlotPanel *self)
{
    if (!self->plot || !has_flag(self, HR_PLOT_TALL))
        return;
    HrCanvas natural = hr_plot_canvas(self->plot, hr_plot_view_canvas(self->view).style);
    gtk_widget_set_size_request(GTK_WIDGET(self->view), MIN_WIDTH, MIN(natural.height, MAX_HEIGHT));
}

static void hr_plot_panel_show(HrPanel *panel, gpointer plot)
{
    HrPlotPanel *self = HR_PLOT_PANEL(panel);
    g_clear_pointer(&self->plot, hr_plot_unref);
    self->plot = plot;
    hr_plot_view_show(self->view, plot);
    fit_height(self);
}

static gboolean write_plot(const HrExport *export, const char *path, HrProgress *progress,
                           GError **error)
{
    g_autoptr(HrPlot) plot = hr_plot_panel_build(export->query, export->name, error);
    return plot && hr_plot_save(plot, &export->canvas, path, error);
}

static void hr_plot_panel_export(HrPanel *panel, const char *format)
{
    g_autoptr(HrQuery) query = hr_panel_query(panel);
    HrExport export = {_("Export the Plot"),
                       (char *)hr_panel_name(panel),
                       format,
                       query,
                       hr_plot_view_canvas(HR_PLOT_PANEL(panel)->view),
                       write_plot,
                       HR_PLOT_PANEL(panel)->kind};
    hr_export_start(panel, hr_panel_session(panel), &export);
}

static void on_picked(HrPanel *panel, const HrPick *pick, gboolean continued)
{
    HrSession *session = hr_panel_session(panel);
    if (pick->option)
        hr_session_set_option(session, pick->option, pick->value);
    if (pick->selection && continued)
        hr_session_adjust(session, pick->selection);
    else if (pick->selection)
        hr_session_select(session, pick->selection, NULL);
    if (pick->selection && HR_PLOT_PANEL(panel)->is_strip)
        hr_session_view_selection(session);
    if (pick->file)
        hr_session_show_source(session, pick->file, pick->line, NULL);
}

static void update_whole_button(HrPlotPanel *self)
{
    HrViewport viewport = hr_plot_view_canvas(self->view).viewport;
    if (self->whole_button)
        gtk_widget_set_sensitive(self->whole_button, !hr_viewport_is_all(&viewport));
}

static void on_moved(HrPlotPanel *self)
{
    if (shares_time(self))
        hr_session_set_time_view(hr_panel_session(HR_PANEL(self)),
                                 hr_plot_view_canvas(self->view).viewport.x);
    update_whole_button(self);
}

static void on_session_changed(HrPlotPanel *self, HrChange what, HrSession *session)
{
    if (what & HR_CHANGE_STYLE) {
        hr_plot_view_set_style(self->view, hr_session_style(session));
        fit_height(self);
    }
    if (what & HR_CHANGE_TIME_VIEW && shares_time(self)) {
        HrViewport viewport = hr_plot_view_canvas(self->view).viewport;
        viewport.x = hr_session_time_view(session);
        hr_plot_view_set_viewport(self->view, viewport);
    }
    update_whole_button(self);
}

static void zoom_in(HrPlotPanel *self)
{
    hr_plot_view_zoom(self->view, BUTTON_ZOOM);
}

static void zoom_out(HrPlotPanel *self)
{
    hr_plot_view_zoom(self->view, 1 / BUTTON_ZOOM);
}

static void zoom_whole(HrPlotPanel *self)
{
    hr_plot_view_zoom(self->view, 0);
}

static void add_zoom_buttons(HrPlotPanel *self)
{
    static const struct {
        const char *icon, *label;
        void (*clicked)(HrPlotPanel *self);
    } buttons[] = {
        {"zoom-out-symbolic", N_("Zoom out"), zoom_out},
        {"zoom-in-symbolic", N_("Zoom in"), zoom_in},
        {"zoom-fit-best-symbolic", N_("Show the whole plot"), zoom_whole},
    };
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
    for (gsize i = 0; i < G_N_ELEMENTS(buttons); i++) {
        self->whole_button = hr_icon_button_new(buttons[i].icon, _(buttons[i].label));
        g_signal_connect_swapped(self->whole_button, "clicked", G_CALLBACK(buttons[i].clicked),
                                 self);
        gtk_container_add(GTK_CONTAINER(box), self->whole_button);
    }
    hr_panel_add_control(GTK_WIDGET(self), box);
}

static void hr_plot_panel_finalize(GObject *object)
{
    g_clear_pointer(&HR_PLOT_PANEL(object)->plot, hr_plot_unref);
    G_OBJECT_CLASS(hr_plot_panel_parent_class)->finalize(object);
}

static void hr_plot_panel_class_init(HrPlotPanelClass *class)
{
    static const char *const formats[] = {"png", "svg", "pdf", NULL};
    HrPanelClass *panel = HR_PANEL_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_plot_panel_finalize;
    panel->build = hr_plot_panel_build;
    panel->free = (GDestroyNotify)hr_plot_unref;
    panel->show = hr_plot_panel_show;
    panel->formats = formats;
    panel->export = hr_plot_panel_export;
}

static void hr_plot_panel_init(HrPlotPanel *self)
{
    self->view = g_object_new(HR_TYPE_PLOT_VIEW, "visible", TRUE, "width-request", MIN_WIDTH,
                              "height-request", MIN_HEIGHT, NULL);
    g_signal_connect_swapped(self->view, "picked", G_CALLBACK(on_picked), self);
    g_signal_connect_swapped(self->view, "moved", G_CALLBACK(on_moved), self);
}

GtkWidget *hr_plot_panel_new(HrSession *session, const char *name)
{
    HrPlotPanel *self = g_object_new(HR_TYPE_PLOT_PANEL, NULL);
    self->kind = hr_plot_kind_find(name, NULL);

    GtkWidget *body = GTK_WIDGET(self->view);
    if (has_flag(self, HR_PLOT_TALL))
        body = g_object_new(GTK_TYPE_SCROLLED_WINDOW, "hscrollbar-policy", GTK_POLICY_NEVER,
                            "min-content-height", MIN_HEIGHT, "child", body, NULL);
    hr_panel_start(HR_PANEL(self), session, name, body);
    hr_panel_describe(HR_PANEL(self), _(self->kind->title), NULL);
    hr_panel_set_help(HR_PANEL(self), _(self->kind->summary));
    hr_widget_set_label(GTK_WIDGET(self->view), _(self->kind->title));
    if (has_flag(self, HR_PLOT_ZOOM))
        add_zoom_buttons(self);

    g_signal_connect_object(session, "changed", G_CALLBACK(on_session_changed), self,
                            G_CONNECT_SWAPPED);
    on_session_changed(self, HR_CHANGE_STYLE | HR_CHANGE_TIME_VIEW, session);
    return GTK_WIDGET(self);
}

static void fit_to_width(gpointer panel)
{
    HrPlotPanel *self = panel;
    HrCanvas canvas = hr_plot_view_canvas(self->view);
    if (self->plot)
        gtk_widget_set_size_request(GTK_WIDGET(self->view), MIN_WIDTH,
                                    hr_plot_height(self->plot, canvas.style, canvas.width));
}

void hr_plot_panel_fit(GtkWidget *panel)
{
    hr_after_layout(GTK_WIDGET(HR_PLOT_PANEL(panel)->view), fit_to_width, panel);
    g_signal_connect(panel, "built", G_CALLBACK(fit_to_width), NULL);
}

GtkWidget *hr_plot_strip_new(HrSession *session)
{
    HrPlotPanel *self = HR_PLOT_PANEL(hr_plot_panel_new(session, "strip"));
    self->is_strip = TRUE;
    hr_plot_view_set_viewport(self->view, HR_VIEWPORT_ALL);
    gtk_widget_set_size_request(GTK_WIDGET(self->view), MIN_WIDTH, STRIP_HEIGHT);
    hr_panel_hide_heading(GTK_WIDGET(self));
    return GTK_WIDGET(self);
}
