/* Which memory each thread ran on. The options `placement` or `topology` say so, or else it is
 * inferred from the ranks' misses. Where that fails, a thread gets the figures of its whole node.
 */
#pragma once

#include "analysis/scope/misses.h"
#include "base/table.h"

typedef struct {
    HrRun *run;
    GOnce *series; /* see hr_placement_series() */
    int *sockets;  /* per thread of the trace: its socket, or HR_WHOLE if that is not known */

    /* The program's threads that the query's ranks, nodes and sockets select, rising. */
    guint n_selected;
    guint32 *selected;
    guint8 *is_selected; /* the same, per thread of the trace */

    /* The nanoseconds between two readings of the memory counters, 0 without any. Anything shorter
     * shares its figures with what ran around it. */
    guint64 period;

    gboolean has_nodes;   /* some thread has the figures of several sockets together */
    gboolean whole_nodes; /* a selected one has */
    gboolean inferred;    /* the sockets that are known were inferred */
    HrNotices *notices;   /* where the figures come from */
} HrPlacement;

extern const HrOption hr_placement_options[];

/* Quick enough to make for every table. Fails on a wrong option. It must not outlive the run. */
HrPlacement *hr_placement_new(const HrQuery *query, GError **error);
/* For a caller that needs only the selected threads, and so no series. */
HrPlacement *hr_placement_new_unplaced(const HrQuery *query, GError **error);
void hr_placement_free(HrPlacement *placement);

/* Per thread of the trace: its socket's series or its node's; NULL for a counter reader and where
 * the node has no memory counters. Fits HrConvertOptions.thread_stress. */
const HrSeries *const *hr_placement_series(const HrPlacement *placement);
/* The nodes' series are made when they are first needed, or now, which can be cancelled. */
gboolean hr_placement_prepare(const HrPlacement *placement, const HrQuery *query, GError **error);

/* The place of a selected thread in `selected`. */
static inline guint hr_placement_row(const HrPlacement *placement, guint32 thread)
{
    guint low = 0;
    for (guint high = placement->n_selected; low + 1 < high;) {
        guint middle = low + (high - low) / 2;
        *(placement->selected[middle] <= thread ? &low : &high) = middle;
    }
    return low;
}

/* Whether, with those options, sockets are given or inferred. */
gboolean hr_placement_has_sockets(HrRun *run, const HrOptions *options);

/* Heads a table's `bandwidth_gb_s` as a node's, if it is that. */
void hr_placement_name_bandwidth(const HrPlacement *placement, HrTable *table);

/* Says what the mark “too short” on a table's row means. */
void hr_placement_explain_short(const HrPlacement *placement, HrNotices *notices);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrPlacement, hr_placement_free)
