/* Builds the series of all rows of one kind, and keeps them with the run. */
#include "analysis/memory/series-set.h"

#include "analysis/memory/intervals.h"
#include "base/parallel.h"

typedef struct {
    float read, write, latency, stress;
    guint8 curve, flags;
} Values;

typedef struct {
    GPtrArray *series; /* HrSeries */
    HrNotices *notices;
    HrArena *arena;
} HrSeriesSet;

typedef struct {
    HrSeriesSet *set;
    const HrInput *input;
    const GPtrArray *sources; /* HrRowPlan, or for nodes the sockets' HrSeries */
    HrRowTally *tallies;
    GArray *node_starts; /* guint: each node's first socket, then the end */
    GCancellable *cancellable;
} Builder;

void hr_series_free(gpointer data)
{
    g_free(data ? ((HrSeries *)data)->row.label : NULL);
    g_free(data);
}

HrSeries *hr_series_new(HrArena *arena, const HrRow *row, gsize capacity)
{
    HrSeries *series = g_new0(HrSeries, 1);
    series->row = *row;
    series->row.label = g_strdup(row->label);
    series->time = hr_arena_array(arena, guint64, capacity + 1);
    series->read = hr_arena_array(arena, float, capacity);
    series->write = hr_arena_array(arena, float, capacity);
    series->latency = hr_arena_array(arena, float, capacity);
    series->stress = hr_arena_array(arena, float, capacity);
    series->curve = hr_arena_array(arena, guint8, capacity);
    series->flags = hr_arena_array(arena, guint8, capacity);
    return series;
}

/* Counters that are read at the same instants leave most of the capacity unused. */
static void finish(HrSeries *series, HrArena *arena, gsize capacity)
{
    gsize n = series->n;
    float *const values[] = {series->read, series->write, series->latency, series->stress};
    hr_arena_trim(series->time, (n + 1) * sizeof(guint64), (capacity + 1) * sizeof(guint64));
    for (gsize i = 0; i < G_N_ELEMENTS(values); i++)
        hr_arena_trim(values[i], n * sizeof(float), capacity * sizeof(float));
    hr_arena_trim(series->curve, n, capacity);
    hr_arena_trim(series->flags, n, capacity);
    hr_series_summarise(series, arena);
}

/* Adds a gap first if the last interval ended earlier. */
static inline void append(HrSeries *series, guint64 from, guint64 to, Values values)
{
    gsize i = series->n;
    if (i > 0 && series->time[i] < from)
        series->flags[i++] = HR_INTERVAL_GAP;
    series->time[i] = from;
    series->time[i + 1] = to;
    series->read[i] = values.read;
    series->write[i] = values.write;
    series->latency[i] = values.latency;
    series->stress[i] = values.stress;
    series->curve[i] = values.curve;
    series->flags[i] = values.flags;
    series->n = i + 1;
}

static void build_row(gsize index, gpointer data)
{
    const Builder *builder = data;
    const HrRowPlan *plan = builder->sources->pdata[index];
    gsize capacity = hr_intervals_bound(plan);
    HrSeries *series = hr_series_new(builder->set->arena, &plan->row, capacity);

    g_auto(HrIntervalCursor) cursor = {0};
    hr_intervals_start(&cursor, plan);
    HrInterval intervals[HR_INTERVAL_BATCH];
    for (gsize n; !g_cancellable_is_cancelled(builder->cancellable) &&
                  (n = hr_intervals_next(&cursor, intervals, HR_INTERVAL_BATCH));)
        for (const HrInterval *interval = intervals; interval < intervals + n; interval++) {
            HrMetrics metrics = hr_interval_metrics(&plan->row, interval);
            hr_tally_add(&cursor.tally, interval, metrics.flags);
            append(series, interval->from, interval->to,
                   (Values){interval->read, interval->write, metrics.latency, metrics.stress,
                            metrics.curve, metrics.flags});
        }
    finish(series, builder->set->arena, capacity);
    builder->tallies[index] = cursor.tally;
    builder->set->series->pdata[index] = series;
}

/* A node has values while all its sockets have. */
static void merge_sockets(HrSeries *node, const HrSeries *const *sockets, guint n,
                          GCancellable *cancellable)
{
    g_autofree gsize *at = g_new0(gsize, n);
    guint64 from = 0, end = HR_TIME_END;
    for (guint i = 0; i < n; i++) {
        from = MAX(from, sockets[i]->time[0]);
        end = MIN(end, sockets[i]->time[sockets[i]->n]);
    }

    for (guint64 to; from < end && !hr_interrupted(cancellable, node->n); from = to) {
        Values values = {.stress = -1};
        gboolean gap = FALSE;
        to = end;
        for (guint i = 0; i < n; i++) {
            const HrSeries *socket = sockets[i];
            while (socket->time[at[i] + 1] <= from)
                at[i]++;
            gsize k = at[i];
            to = MIN(to, socket->time[k + 1]);
            gap |= socket->flags[k] & HR_INTERVAL_GAP;
            values.read += socket->read[k];
            values.write += socket->write[k];
            values.flags |= socket->flags[k];
            if (socket->stress[k] > values.stress || isnan(socket->stress[k])) {
                values.latency = socket->latency[k];
                values.stress = socket->stress[k];
            }
        }
        if (!gap)
            append(node, from, to, values);
    }
}

static void build_node(gsize index, gpointer data)
{
    const Builder *builder = data;
    guint first = g_array_index(builder->node_starts, guint, index);
    guint n = g_array_index(builder->node_starts, guint, index + 1) - first;
    const HrSeries *const *sockets = (const HrSeries *const *)builder->sources->pdata + first;

    g_autofree char *label = hr_rows_node_label(builder->input, sockets[0]->row.node);
    HrRow row = {sockets[0]->row.node,   HR_WHOLE, HR_WHOLE,
                 sockets[0]->row.memory, 1,        .label = label};
    gsize capacity = 0;
    for (guint i = 0; i < n; i++) {
        capacity += sockets[i]->n;
        row.one_way |= sockets[i]->row.one_way;
        row.write_assumed |= sockets[i]->row.write_assumed;
        row.write_unknown |= sockets[i]->row.write_unknown;
    }

    HrSeries *node = hr_series_new(builder->set->arena, &row, capacity);
    if (!g_cancellable_is_cancelled(builder->cancellable))
        merge_sockets(node, sockets, n, builder->cancellable);
    finish(node, builder->set->arena, capacity);
    builder->set->series->pdata[index] = node;
}

static void build_nodes(HrSeriesSet *set, HrRun *run, GCancellable *cancellable)
{
    const GPtrArray *sockets = hr_run_series(run, HR_ROWS_SOCKETS);
    const HrSeries *const *all = (const HrSeries *const *)sockets->pdata;
    g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint i = 0; i <= sockets->len; i++)
        if (i == 0 || i == sockets->len || all[i]->row.node != all[i - 1]->row.node)
            g_array_append_val(starts, i);

    g_ptr_array_set_size(set->series, starts->len - 1);
    hr_parallel_for(starts->len - 1, build_node,
                    &(Builder){set, run->input, sockets, NULL, starts, cancellable});
}

static void build_rows(HrSeriesSet *set, const HrRun *run, HrRowKind kind,
                       GCancellable *cancellable)
{
    g_autoptr(GPtrArray) plans = hr_rows_plan(run, kind, set->notices);
    g_autofree HrRowTally *tallies = g_new0(HrRowTally, plans->len);
    g_ptr_array_set_size(set->series, plans->len);
    hr_parallel_for(plans->len, build_row,
                    &(Builder){set, run->input, plans, tallies, NULL, cancellable});
    hr_tallies_report(plans, tallies, set->notices);
}

static void set_free(gpointer data)
{
    HrSeriesSet *set = data;
    g_ptr_array_unref(set->series);
    g_ptr_array_unref(set->notices);
    hr_arena_free(set->arena);
    g_free(set);
}

static gpointer set_new(gconstpointer run, guint kind, GCancellable *cancellable, GError **error)
{
    HrSeriesSet *set = g_new(HrSeriesSet, 1);
    *set = (HrSeriesSet){g_ptr_array_new_with_free_func(hr_series_free), hr_notices_new(),
                         hr_arena_new()};
    if (kind == HR_ROWS_NODES)
        build_nodes(set, (HrRun *)run, cancellable);
    else
        build_rows(set, run, kind, cancellable);
    if (g_cancellable_set_error_if_cancelled(cancellable, error)) {
        set_free(set);
        return NULL;
    }
    for (guint i = set->series->len; i-- > 0;)
        if (((const HrSeries *)set->series->pdata[i])->n == 0)
            g_ptr_array_remove_index(set->series, i);
    return set;
}

static const HrSeriesSet *get_set(HrRun *run, HrRowKind kind, GCancellable *cancellable,
                                  GError **error)
{
    static const HrCached sets = {set_new, set_free};
    return hr_cache_get(run->cache, &sets, kind, run, cancellable, error);
}

const GPtrArray *hr_run_series(HrRun *run, HrRowKind kind)
{
    return get_set(run, kind, NULL, NULL)->series;
}

gboolean hr_query_prepare_series(const HrQuery *query, HrRowKind kind, GError **error)
{
    return get_set(query->run, kind, query->cancellable, error) != NULL;
}

GPtrArray *hr_query_series(const HrQuery *query, HrRowKind kind)
{
    const GPtrArray *all =
        hr_query_prepare_series(query, kind, NULL) ? hr_run_series(query->run, kind) : NULL;
    GPtrArray *selected = g_ptr_array_new();
    for (guint i = 0; all && i < all->len; i++)
        if (hr_row_selected(&((const HrSeries *)all->pdata[i])->row, query->selection))
            g_ptr_array_add(selected, all->pdata[i]);
    return selected;
}

static gboolean is_busier(const HrSums *a, const HrSums *b)
{
    double more = hr_sums_mean(a, HR_METRIC_STRESS) - hr_sums_mean(b, HR_METRIC_STRESS);
    return isnan(more) || more == 0
               ? hr_sums_mean(a, HR_METRIC_BANDWIDTH) > hr_sums_mean(b, HR_METRIC_BANDWIDTH)
               : more > 0;
}

const HrSeries *hr_busiest_socket(const HrQuery *query, const GArray *spans, HrSums *sums)
{
    g_autoptr(GPtrArray) sockets = hr_query_series(query, HR_ROWS_SOCKETS);
    const HrSeries *busiest = NULL;
    for (guint i = 0; i < sockets->len; i++) {
        HrSums own = {0};
        hr_series_sum_spans(sockets->pdata[i], spans, &own);
        if (own.seconds > 0 && (!busiest || is_busier(&own, sums))) {
            busiest = sockets->pdata[i];
            *sums = own;
        }
    }
    return busiest;
}

gboolean hr_run_require_series(HrRun *run, HrRowKind kind, GCancellable *cancellable,
                               GError **error)
{
    const HrSeriesSet *set = get_set(run, kind, cancellable, error);
    if (!set || set->series->len > 0)
        return set != NULL;
    return kind == HR_ROWS_LINKS
               ? hr_recording_require(run->recording, HR_NEED_LINKS, error)
               : hr_recording_lacks_traffic(run->recording, run->mapping, set->notices, error);
}

HrNotices *hr_run_notices(HrRun *run)
{
    HrNotices *notices = hr_run_input_notices(run);
    hr_notices_extend(notices, get_set(run, HR_ROWS_SOCKETS, NULL, NULL)->notices);
    return notices;
}
