/* What an analysis of threads starts from: the selected threads, the memory that each ran on, and
 * the selected times. */
#pragma once

#include "analysis/query/finding.h"
#include "analysis/scope/meter.h"
#include "analysis/scope/needs.h"
#include "analysis/scope/placement.h"

typedef struct {
    const HrQuery *query;
    const HrNames *names; /* these three are the recording's */
    const HrActivity *activity;
    const HrAccesses *accesses;
    HrPlacement *placement;
    GArray *spans;      /* HrSpan */
    HrSpan window;      /* from the first span's start to the last one's end */
    guint64 duration;   /* of the spans, within the run */
    gboolean time_only; /* set it where memory figures are not needed: that is quicker */
} HrScope;

/* Fails on a wrong placement. The query must outlive it. */
HrScope *hr_scope_new(const HrQuery *query, GError **error);
/* The same for time alone, until it is given memory figures. It takes the placement, and is NULL if
 * that is. */
HrScope *hr_scope_new_timed(const HrQuery *query, HrPlacement *placement);
gboolean hr_scope_add_memory(HrScope *scope, GError **error);
void hr_scope_free(HrScope *scope);

/* Gives it other times, which it takes. */
void hr_scope_set_spans(HrScope *scope, GArray *spans);

/* The series that a thread's meter should read. */
static inline const HrSeries *hr_scope_series(const HrScope *scope, guint thread)
{
    return scope->time_only ? NULL : hr_placement_series(scope->placement)[thread];
}

/* What part of all selected threads' selected time some nanoseconds are. */
static inline double hr_scope_share(const HrScope *scope, double time)
{
    return time / ((double)scope->duration * scope->placement->n_selected);
}

/* The slices of a thread's track that may lie in the window. */
static inline HrSlices hr_scope_slices(const HrScope *scope, guint thread, HrTrack track)
{
    return hr_slices_within(scope->activity, thread, track, scope->window);
}

static inline gboolean hr_scope_interrupted(const HrScope *scope, guint32 step)
{
    return hr_interrupted(scope->query->cancellable, step);
}

/* The query's selection narrowed to some HrSpan, which are put in order; NULL once cancelled. */
HrSelection *hr_scope_select(const HrScope *scope, GArray *moments);

/* "rank 3", "thread 2" or "thread 2 of rank 3", whichever tells it from the program's others. */
char *hr_thread_describe(const HrRun *run, guint thread);

/* Gives a row a place, which may be NULL. */
static inline void hr_table_locate(HrTable *table, gsize row, const HrPlace *place)
{
    hr_table_set_source(table, row, place ? place->file : NULL, place ? place->line : 0);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrScope, hr_scope_free)
