/* A whole run put through the PROFET model, window by window. */
#pragma once

#include "analysis/predict/profet.h"
#include "analysis/scope/placement.h"

/* What was measured in one window of time on one memory, and what is predicted for it. */
typedef struct {
    float busy;         /* the share of the ranks' time that was computation */
    gboolean predicted; /* otherwise counters were lacking, and it keeps its duration */
    float bandwidth, latency, new_bandwidth, new_latency; /* NAN where unknown */
    float duration[HR_PROFET_STEPS];                      /* as in HrOutcome */
} HrWindow;

/* The threads that share a memory: a socket's if their placement is known, or else a node's. */
typedef struct {
    const HrSeries *series;
    GArray *threads; /* guint32 */
    HrWindow *windows;
} HrTenants;

/* Shared by reference, and never changed. It must not outlive its run. */
typedef struct {
    HrCurveModel *own, *target; /* no target stands for its own memory, unloaded */
    HrCore core;                /* without its source */

    guint64 window; /* nanoseconds each, from time 0 */
    guint64 end;
    guint n_windows;
    GArray *groups; /* HrTenants */
    HrNotices *notices;
} HrPrediction;

/* The prediction for the query's options. The run keeps the latest, so that a new selection costs
 * little. The query must have HR_NEED_PREDICTION. */
HrPrediction *hr_prediction_get(const HrQuery *query, GError **error);
/* Likewise for the run's own memory, if its latency stayed that of idle memory. It needs no target.
 */
HrPrediction *hr_prediction_unloaded(const HrQuery *query, GError **error);
void hr_prediction_unref(HrPrediction *prediction);

/* How many of each group's ranks the query selects. Free with g_free(). */
guint *hr_prediction_weights(const HrPrediction *prediction, const HrQuery *query, GError **error);

/* Calls `visit` for each window of each selected group that overlaps the joined spans, with the
 * overlap in nanoseconds times the group's weight. */
typedef void (*HrWindowVisitor)(const HrWindow *window, double weight, gpointer data);
void hr_prediction_visit(const HrPrediction *prediction, const guint *weights, const GArray *spans,
                         HrWindowVisitor visit, gpointer data);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrPrediction, hr_prediction_unref)
