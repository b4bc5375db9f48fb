/* Shows the selection as times and chips, and reads times that are typed. */
#include "app/results.h"

#include "analysis/flow/main-loop.h"
#include "app/inquiry.h"
#include "app/widgets/filter-button.h"
#include "app/widgets/layout.h"
#include "base/units.h"

struct _HrSelectionBar {
    GtkBox parent;
    GtkWidget *from_entry, *to_entry, *length_label, *moments_button, *ranks_button, *loop_switch;
    HrFilterButton *node_filter, *socket_filter;
    HrSession *session;
    GCancellable *finding_loop;
    gboolean updating;
};

G_DEFINE_TYPE(HrSelectionBar, hr_selection_bar, GTK_TYPE_BOX)

/* With enough decimals to show a thousandth of the selection's length. */
static char *edge_text(guint64 time, guint64 length)
{
    gboolean seconds = time >= HR_SECOND || time == 0;
    double unit = seconds ? HR_SECOND : HR_SECOND / 1000;
    int decimals = time == 0 ? 0 : (int)ceil(log10(1000 * unit / MAX(length, 1000)));
    return g_strdup_printf("%.*f %s", MAX(decimals, 0), time / unit, seconds ? "s" : "ms");
}

static void show_edge(GtkWidget *entry, guint64 time, guint64 length)
{
    char *text = edge_text(time, length);
    gtk_entry_set_text(GTK_ENTRY(entry), text);
    g_object_set_data_full(G_OBJECT(entry), "hr-shown", text, g_free);
}

static void show_chip(GtkWidget *button, const GArray *set, const char *text)
{
    gtk_widget_set_visible(button, set != NULL);
    gtk_button_set_label(GTK_BUTTON(button), text);
}

static void show_chips(HrSelectionBar *self, const HrSelection *selection, guint n_moments)
{
    const GArray *ranks = selection->ranks;
    guint n_ranks = ranks ? ranks->len : 0;
    g_autofree char *moments =
        g_strdup_printf(ngettext("%u moment", "%u moments", n_moments), n_moments);
    g_autofree char *who = n_ranks == 1
                               ? g_strdup_printf(_("Rank %u"), g_array_index(ranks, guint, 0))
                               : g_strdup_printf(ngettext("%u rank", "%u ranks", n_ranks), n_ranks);
    show_chip(self->moments_button, hr_selection_is_loop(selection) ? NULL : selection->moments,
              moments);
    show_chip(self->ranks_button, ranks, who);
}

static void show_loop(HrSelectionBar *self)
{
    self->updating = TRUE;
    HrNeeds contents = hr_session_query(self->session)->run->recording->contents;
    gtk_widget_set_sensitive(self->loop_switch, (contents & (HR_NEED_CALLS | HR_NEED_OPENMP)) != 0);
    gtk_toggle_button_set_active(GTK_TOGGLE_BUTTON(self->loop_switch),
                                 hr_selection_is_loop(hr_session_query(self->session)->selection));
    self->updating = FALSE;
}

static char *describe_length(const HrQuery *query, guint64 selected, guint64 duration)
{
    g_autofree char *length = hr_format_time(selected);
    g_autoptr(GArray) iterations =
        hr_selection_is_loop(query->selection) ? hr_main_loop_iterations(query, NULL) : NULL;
    if (iterations)
        return g_strdup_printf(ngettext("%u iteration, %s", "%u iterations, %s", iterations->len),
                               iterations->len, length);
    return selected == duration
               ? g_strdup(_("The whole run. Drag on the strip to select a part."))
               : g_strdup_printf(_("%s, %.3g%% of the run"), length, 100.0 * selected / duration);
}

static void update(HrSelectionBar *self, HrChange what)
{
    if (!(what & (HR_CHANGE_SELECTION | HR_CHANGE_RUN)))
        return;
    const HrQuery *query = hr_session_query(self->session);
    const HrSelection *selection = query->selection;
    guint64 duration = MAX(hr_plot_duration(query), 1);
    gboolean past_end = selection->from >= duration;
    guint64 end = past_end && query->n_runs > 1 ? MAX(duration, query->runs[1].run->recording->end)
                                                : duration;
    guint64 to = MIN(selection->to, end), from = MIN(selection->from, to);
    show_edge(self->from_entry, from, to - from);
    show_edge(self->to_entry, to, to - from);

    g_autoptr(GArray) spans = hr_selection_spans(selection);
    guint64 selected = hr_spans_length(spans, duration);
    g_autofree char *text = past_end ? g_strdup(_("Past the end of this run."))
                                     : describe_length(query, selected, duration);
    gtk_label_set_text(GTK_LABEL(self->length_label), text);
    show_chips(self, selection, spans->len);
    g_cancellable_cancel(self->finding_loop);
    show_loop(self);
}

/* An entry that was not edited keeps its exact time, which its text may have rounded. */
static gboolean read_edge(HrSelectionBar *self, GtkWidget *entry, guint64 blank, guint64 *time)
{
    const char *text = gtk_entry_get_text(GTK_ENTRY(entry));
    g_autoptr(GError) error = NULL;
    if (!*text)
        *time = blank;
    else if (!g_str_equal(text, g_object_get_data(G_OBJECT(entry), "hr-shown")) &&
             !hr_parse_time(text, time, &error))
        hr_session_tell(self->session, "%s", error->message);
    return error == NULL;
}

static HrSelection *copy_selection(HrSelectionBar *self)
{
    return hr_selection_copy(hr_session_query(self->session)->selection);
}

static void on_typed(HrSelectionBar *self)
{
    g_autoptr(HrSelection) selection = copy_selection(self);
    if (!read_edge(self, self->from_entry, 0, &selection->from) ||
        !read_edge(self, self->to_entry, HR_TIME_END, &selection->to)) {
        update(self, HR_CHANGE_SELECTION);
        return;
    }
    if (selection->from >= MIN(selection->to, hr_plot_duration(hr_session_query(self->session)))) {
        hr_session_tell(self->session, "%s",
                        _("The selection must start before it ends, and within the run."));
        update(self, HR_CHANGE_SELECTION);
        return;
    }
    hr_session_select(self->session, selection, NULL);
    hr_session_view_selection(self->session);
}

static void on_chip(HrSelectionBar *self, GtkWidget *chip)
{
    g_autoptr(HrSelection) selection = copy_selection(self);
    g_clear_pointer(chip == self->ranks_button ? &selection->ranks : &selection->moments,
                    g_array_unref);
    hr_session_select(self->session, selection, NULL);
}

static gpointer find_loop(HrInquiry *inquiry, GError **error)
{
    return hr_main_loop_select(inquiry->query, error) ? inquiry->query->selection : NULL;
}

static void loop_found(gpointer owner, const HrInquiry *inquiry, const GError *error)
{
    HrSelectionBar *self = owner;
    if (error)
        hr_session_tell(self->session, "%s", error->message);
    else
        hr_session_select(self->session, inquiry->answer, NULL);
    show_loop(self);
}

static void on_loop_switched(HrSelectionBar *self, GtkToggleButton *button)
{
    static const HrInquiryKind kind = {find_loop, loop_found};
    if (self->updating)
        return;
    const HrQuery *query = hr_session_query(self->session);
    g_autoptr(HrSelection) around = hr_selection_around_loop(query->selection);
    if (gtk_toggle_button_get_active(button))
        hr_inquiry_start(&kind, self, query, NULL, hr_job_renew(&self->finding_loop));
    else
        hr_session_select(self->session, around, NULL);
}

static void hr_selection_bar_finalize(GObject *object)
{
    g_clear_object(&HR_SELECTION_BAR(object)->finding_loop);
    g_clear_object(&HR_SELECTION_BAR(object)->session);
    G_OBJECT_CLASS(hr_selection_bar_parent_class)->finalize(object);
}

static void hr_selection_bar_class_init(HrSelectionBarClass *class)
{
    GtkWidgetClass *widget = GTK_WIDGET_CLASS(class);
    G_OBJECT_CLASS(class)->finalize = hr_selection_bar_finalize;
    g_type_ensure(HR_TYPE_FILTER_BUTTON);
    gtk_widget_class_set_template_from_resource(widget, HR_UI("selection-bar"));
    gtk_widget_class_bind_template_child(widget, HrSelectionBar, from_entry);
    gtk_widget_class_bind_template_child(widget, HrSelectionBar, to_entry);
    gtk_widget_class_bind_template_child(widget, HrSelectionBar, length_label);
    gtk_widget_class_bind_template_child(widget, HrSelectionBar, moments_button);
    gtk_widget_class_bind_template_child(widget, HrSelectionBar, ranks_button);
    gtk_widget_class_bind_template_child(widget, HrSelectionBar, node_filter);
    gtk_widget_class_bind_template_child(widget, HrSelectionBar, socket_filter);
    gtk_widget_class_bind_template_child(widget, HrSelectionBar, loop_switch);
    gtk_widget_class_bind_template_callback(widget, on_loop_switched);
    gtk_widget_class_bind_template_callback(widget, on_typed);
    gtk_widget_class_bind_template_callback(widget, on_chip);
}

static void hr_selection_bar_init(HrSelectionBar *self)
{
    gtk_widget_init_template(GTK_WIDGET(self));
}

void hr_selection_bar_follow(HrSelectionBar *bar, HrSession *session)
{
    bar->session = g_object_ref(session);
    hr_filter_button_follow(bar->node_filter, session, HR_FILTER_NODES);
    hr_filter_button_follow(bar->socket_filter, session, HR_FILTER_SOCKETS);
    g_signal_connect_object(session, "changed", G_CALLBACK(update), bar, G_CONNECT_SWAPPED);
    update(bar, HR_CHANGE_SELECTION);
}
