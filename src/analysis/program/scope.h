/* What the analyses of a program start from: its store, the selected threads and the selected
 * times. */
#pragma once

#include "analysis/program/meter.h"
#include "analysis/program/placement.h"
#include "analysis/program/program.h"
#include "analysis/program/spans.h"

typedef struct {
    const HrQuery *query;
    const HrProgram *program;
    HrPlacement *placement;
    GArray *spans;      /* HrSpan */
    HrSpan window;      /* from the first span's start to the last one's end */
    guint64 duration;   /* of the spans, within the run */
    gboolean time_only; /* set it where memory figures are not needed: that is quicker */
} HrScope;

/* Fails with HR_ERROR_MISSING for a recording without a program. The query must outlive it. */
HrScope *hr_scope_new(const HrQuery *query, GError **error);
void hr_scope_free(HrScope *scope);

/* Leaves out the times outside a span. */
void hr_scope_restrict(HrScope *scope, HrSpan within);

/* The series that a thread's meter should read. */
static inline const HrSeries *hr_scope_series(const HrScope *scope, guint thread)
{
    return scope->time_only ? NULL : scope->placement->series[thread];
}

/* What part of all selected threads' selected time some nanoseconds are. */
static inline double hr_scope_share(const HrScope *scope, double time)
{
    return time / ((double)scope->duration * scope->placement->n_selected);
}

/* The places in a thread's calls, bursts or regions of those that may lie in the window. */
typedef struct {
    guint32 first, end;
} HrSlice;

#define hr_scope_slice(scope, list)                                                                \
    hr_stretch_slice((list).at, sizeof *(list).at, (list).n, (scope)->window)
HrSlice hr_stretch_slice(gconstpointer items, gsize size, guint32 n, HrSpan window);

/* Whether a loop should stop; it only looks now and then, by the number of the step. */
static inline gboolean hr_scope_interrupted(const HrScope *scope, guint32 step)
{
    return G_UNLIKELY((step & 0xffff) == 0xffff) &&
           g_cancellable_is_cancelled(scope->query->cancellable);
}

/* FALSE, with G_IO_ERROR_CANCELLED, once the query is cancelled. */
gboolean hr_scope_check(const HrScope *scope, GError **error);

/* The query's selection narrowed to some HrSpan, which are put in order; NULL once cancelled. */
HrSelection *hr_scope_select(const HrScope *scope, GArray *moments);

/* "rank 3", "thread 2" or "thread 2 of rank 3", whichever tells it from the program's others. */
char *hr_thread_describe(const HrRun *run, guint thread);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrScope, hr_scope_free)
