/* Keeps a window's query and the history of its steps, and signals their changes. */
#include "app/session.h"

#include "plot/export.h"

#define HISTORY_LENGTH 50

/* Leaves the edges of the selection in sight. */
#define VIEW_MARGIN 0.04

/* What Back restores. */
typedef struct {
    HrSpot spot;
    HrRange time_view;
    HrSelection *selection; /* NULL in the present step, where it is the query's */
    guint serial;           /* the same for two steps that have the same selection */

    gconstpointer origin;     /* where the selection was picked; only compared */
    HrSelection *origin_view; /* what that widget was showing */
} Step;

struct _HrSession {
    GObject parent;

    HrQuery *query;
    HrStyle style;
    Step now;
    GArray *history;      /* of Step, the latest last */
    gconstpointer picker; /* the widget in which the last step was taken; only compared */
    guint serials;
    gboolean source_closed;
};

G_DEFINE_TYPE(HrSession, hr_session, G_TYPE_OBJECT)

static guint changed_signal, told_signal;

static void step_clear(gpointer data)
{
    Step *step = data;
    g_clear_pointer(&step->selection, hr_selection_free);
    g_clear_pointer(&step->origin_view, hr_selection_free);
}

static void hr_session_finalize(GObject *object)
{
    HrSession *self = HR_SESSION(object);
    hr_query_free(self->query);
    g_array_unref(self->history);
    step_clear(&self->now);
    G_OBJECT_CLASS(hr_session_parent_class)->finalize(object);
}

static void hr_session_class_init(HrSessionClass *class)
{
    G_OBJECT_CLASS(class)->finalize = hr_session_finalize;
    changed_signal = g_signal_new("changed", HR_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                  NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
    told_signal = g_signal_new("told", HR_TYPE_SESSION, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 2, G_TYPE_STRING, G_TYPE_CANCELLABLE);
}

static void hr_session_init(HrSession *self)
{
    self->history = g_array_new(FALSE, FALSE, sizeof(Step));
    g_array_set_clear_func(self->history, step_clear);
    self->style = hr_style_default(FALSE);
    self->now.time_view = HR_VIEWPORT_ALL.x;
}

HrSession *hr_session_new(const HrQuery *query)
{
    HrSession *session = g_object_new(HR_TYPE_SESSION, NULL);
    session->query = hr_query_copy(query);
    g_clear_object(&session->query->cancellable);
    session->style = hr_style_from_query(query);
    return session;
}

const HrQuery *hr_session_query(HrSession *session)
{
    return session->query;
}

gboolean hr_session_has(HrSession *session, HrNeeds needs)
{
    return hr_query_require(session->query, needs, NULL);
}

/* Keeps a zoom on the same moments, now that the time axis is no longer `before` long. */
static void announce_runs(HrSession *session, double before)
{
    double scale = before / hr_plot_duration(session->query);
    HrRange view = session->now.time_view;
    gboolean zoomed = view.from > 0 || view.to < 1;
    session->now.time_view = zoomed && view.from * scale < 1
                                 ? (HrRange){view.from * scale, MIN(view.to * scale, 1)}
                                 : HR_VIEWPORT_ALL.x;
    g_signal_emit(session, changed_signal, 0,
                  HR_CHANGE_RUN | HR_CHANGE_OPTIONS | HR_CHANGE_TIME_VIEW);
}

void hr_session_span_both_runs(HrSession *session, gboolean both)
{
    guint64 duration = hr_plot_duration(session->query);
    hr_query_set(session->query, HR_OPTION_BOTH_RUNS, both ? "true" : NULL, NULL);
    if (duration != hr_plot_duration(session->query))
        announce_runs(session, duration);
}

void hr_session_set_second(HrSession *session, HrRun *second)
{
    guint64 duration = hr_plot_duration(session->query);
    hr_query_keep_runs(session->query, 1);
    if (second)
        hr_query_put_run(session->query, 1, second, NULL);
    announce_runs(session, duration);
}

static gboolean is_style_option(const char *name)
{
    const HrOption *option = hr_style_options;
    while (option->name && !g_str_equal(option->name, name))
        option++;
    return option->name != NULL;
}

void hr_session_set_option(HrSession *session, const char *name, const char *value)
{
    g_autofree char *before = g_strdup(hr_query_get(session->query, name));
    g_autoptr(GError) error = NULL;
    if (!hr_query_set(session->query, name, value, &error))
        hr_session_tell(session, "%s", error->message);
    if (g_strcmp0(hr_query_get(session->query, name), before) == 0)
        return;
    session->style = hr_style_from_query(session->query);
    g_signal_emit(session, changed_signal, 0,
                  is_style_option(name) ? HR_CHANGE_STYLE : HR_CHANGE_OPTIONS);
}

/* Successive picks in one widget count as one step. */
static void begin_step(HrSession *session, gconstpointer picker)
{
    if (picker && picker == session->picker)
        return;
    session->picker = picker;
    if (session->history->len == HISTORY_LENGTH)
        g_array_remove_index(session->history, 0);
    Step step = session->now;
    step.selection = hr_selection_copy(session->query->selection);
    step.origin_view = step.origin ? hr_selection_copy(step.origin_view) : NULL;
    g_array_append_val(session->history, step);
}

static void set_selection(HrSession *session, const HrSelection *selection)
{
    hr_query_select(session->query, selection);
    session->now.serial = ++session->serials;
}

void hr_session_select(HrSession *session, const HrSelection *selection, gconstpointer origin)
{
    if (!selection && hr_selection_is_all(session->query->selection))
        return;

    g_autoptr(HrSelection) chosen = selection ? hr_selection_copy(selection) : hr_selection_new();
    begin_step(session, origin);
    if (origin != session->now.origin) {
        step_clear(&session->now);
        session->now.origin_view = hr_selection_copy(session->query->selection);
        session->now.origin = origin;
    }
    hr_session_adjust(session, chosen);
}

void hr_session_adjust(HrSession *session, const HrSelection *selection)
{
    set_selection(session, selection);
    g_signal_emit(session, changed_signal, 0, HR_CHANGE_SELECTION);
}

const HrSelection *hr_session_selection_for(HrSession *session, gconstpointer widget)
{
    return widget && widget == session->now.origin ? session->now.origin_view
                                                   : session->query->selection;
}

const HrSpot *hr_session_spot(HrSession *session)
{
    return &session->now.spot;
}

void hr_session_go(HrSession *session, HrSpot spot, const HrSelection *selection)
{
    if (session->now.spot.view)
        begin_step(session, NULL);
    session->now.spot =
        (HrSpot){g_intern_string(spot.view), g_intern_string(spot.panel),
                 g_intern_string(spot.file), spot.line, .mark = g_intern_string(spot.mark)};
    if (selection) {
        session->now.origin = NULL;
        set_selection(session, selection);
    }
    g_signal_emit(session, changed_signal, 0,
                  HR_CHANGE_VIEW | HR_CHANGE_SOURCE | (selection ? HR_CHANGE_SELECTION : 0));
    if (selection)
        hr_session_view_selection(session);
}

void hr_session_show_source(HrSession *session, const char *file, guint line, gconstpointer table)
{
    HrSpot *spot = &session->now.spot;
    file = g_intern_string(file);
    session->source_closed = !file;
    if (file != spot->file || line != spot->line)
        begin_step(session, table);
    *spot = (HrSpot){spot->view, NULL, file, line, table ? table : spot->table};
    g_signal_emit(session, changed_signal, 0, HR_CHANGE_SOURCE);
}

gboolean hr_session_source_was_closed(HrSession *session)
{
    return session->source_closed;
}

gboolean hr_session_can_go_back(HrSession *session)
{
    return session->history->len > 0;
}

void hr_session_go_back(HrSession *session)
{
    if (!hr_session_can_go_back(session))
        return;
    Step *last = &g_array_index(session->history, Step, session->history->len - 1);
    Step earlier = *last;
    *last = session->now;
    g_autoptr(HrSelection) selection = g_steal_pointer(&earlier.selection);
    /* A panel ignores a selection that was picked in it, so that is told as a change of options. */
    HrChange what = earlier.serial == last->serial ? 0 : HR_CHANGE_SELECTION | HR_CHANGE_OPTIONS;
    g_array_set_size(session->history, session->history->len - 1);

    session->now = earlier;
    session->picker = NULL;
    hr_query_select(session->query, selection);
    g_signal_emit(session, changed_signal, 0, what | HR_CHANGE_VIEW | HR_CHANGE_SOURCE);
    hr_session_set_time_view(session, earlier.time_view);
}

const HrStyle *hr_session_style(HrSession *session)
{
    return &session->style;
}

HrRange hr_session_time_view(HrSession *session)
{
    return session->now.time_view;
}

void hr_session_set_time_view(HrSession *session, HrRange range)
{
    session->now.time_view = range;
    g_signal_emit(session, changed_signal, 0, HR_CHANGE_TIME_VIEW);
}

void hr_session_view_selection(HrSession *session)
{
    g_autoptr(GArray) spans = hr_selection_spans(session->query->selection);
    double duration = hr_plot_duration(session->query);
    if (spans->len == 0 || duration <= 0)
        return;

    double from = MIN(g_array_index(spans, HrSpan, 0).from / duration, 1);
    double to = MIN(g_array_index(spans, HrSpan, spans->len - 1).to / duration, 1);
    double margin = (to - from) * VIEW_MARGIN;
    if (from < to)
        hr_session_set_time_view(session, (HrRange){MAX(from - margin, 0), MIN(to + margin, 1)});
}

void hr_session_tell(HrSession *session, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *raw = g_strdup_vprintf(format, args);
    va_end(args);

    g_autofree char *text = g_utf8_make_valid(raw, -1);
    hr_session_announce(session, text, NULL);
}

void hr_session_announce(HrSession *session, const char *text, GCancellable *task)
{
    g_signal_emit(session, told_signal, 0, text, task);
}
