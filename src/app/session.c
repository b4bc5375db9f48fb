/* Keeps a window's query and the history of its selections, and signals their changes. */
#include "app/session.h"

#include "plot/export.h"

#define HISTORY_LENGTH 50

/* Leaves the edges of the selection in sight. */
#define VIEW_MARGIN 0.04

struct _HrSession {
    GObject parent;

    HrQuery *query;
    HrStyle style;
    HrRange time_view;
    GPtrArray *history; /* of HrSelection, the latest last */

    gconstpointer origin;     /* where the present selection was picked; only compared */
    HrSelection *origin_view; /* what that widget was showing */
};

G_DEFINE_TYPE(HrSession, hr_session, G_TYPE_OBJECT)

static guint changed_signal, told_signal;

static void hr_session_finalize(GObject *object)
{
    HrSession *self = HR_SESSION(object);
    hr_query_free(self->query);
    g_ptr_array_unref(self->history);
    g_clear_pointer(&self->origin_view, hr_selection_free);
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
    self->history = g_ptr_array_new_with_free_func((GDestroyNotify)hr_selection_free);
    self->style = hr_style_default(FALSE);
    self->time_view = HR_VIEWPORT_ALL.x;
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

/* Keeps a zoom on the same moments, now that the time axis is no longer `before` long. */
static void announce_runs(HrSession *session, double before)
{
    double scale = before / hr_plot_duration(session->query);
    HrRange view = session->time_view;
    gboolean zoomed = view.from > 0 || view.to < 1;
    session->time_view = zoomed && view.from * scale < 1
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

static void remember_selection(HrSession *session)
{
    if (session->history->len == HISTORY_LENGTH)
        g_ptr_array_remove_index(session->history, 0);
    g_ptr_array_add(session->history, hr_selection_copy(session->query->selection));
}

void hr_session_select(HrSession *session, const HrSelection *selection, gconstpointer origin)
{
    if (!selection && hr_selection_is_all(session->query->selection))
        return;

    /* Successive picks in one widget count as one step of the history. */
    if (!origin || origin != session->origin) {
        remember_selection(session);
        g_clear_pointer(&session->origin_view, hr_selection_free);
        session->origin_view = hr_selection_copy(session->query->selection);
        session->origin = origin;
    }
    g_autoptr(HrSelection) chosen = selection ? hr_selection_copy(selection) : hr_selection_new();
    hr_session_adjust(session, chosen);
}

void hr_session_adjust(HrSession *session, const HrSelection *selection)
{
    hr_query_select(session->query, selection);
    g_signal_emit(session, changed_signal, 0, HR_CHANGE_SELECTION);
}

const HrSelection *hr_session_selection_for(HrSession *session, gconstpointer widget)
{
    return widget && widget == session->origin ? session->origin_view : session->query->selection;
}

gboolean hr_session_can_go_back(HrSession *session)
{
    return session->history->len > 0;
}

void hr_session_go_back(HrSession *session)
{
    if (!hr_session_can_go_back(session))
        return;
    g_autoptr(HrSelection) earlier =
        g_ptr_array_steal_index(session->history, session->history->len - 1);
    session->origin = NULL;
    hr_session_adjust(session, earlier);
}

const HrStyle *hr_session_style(HrSession *session)
{
    return &session->style;
}

HrRange hr_session_time_view(HrSession *session)
{
    return session->time_view;
}

void hr_session_set_time_view(HrSession *session, HrRange range)
{
    session->time_view = range;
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
