/* Sums threads' misses over steps of time, and makes each node's series of them. */
#include "analysis/scope/misses.h"

#include "base/parallel.h"

/* The usual period of memory counters, so that peaks can be compared with measured ones. */
#define USUAL_STEP (HR_SECOND / 100)
/* A short run still gets enough steps for a picture, and a long one no more than a node needs. */
#define FEWEST_STEPS 100
#define MOST_STEPS 8192

static void add_track(HrSlices slices, HrSteps steps, double *misses, double *counted)
{
    for (guint i = 0; i < steps.n; i++) {
        guint64 from = i * steps.stride, to = from + steps.length;
        if (!hr_slices_seek(&slices, from))
            return;
        for (const HrSlice *slice; (slice = hr_slices_peek(&slices)) && slice->begin < to;
             hr_slices_next(&slices)) {
            double time = (double)(gint64)(MIN(slice->end, to) - MAX(slice->begin, from));
            float own = hr_slices_counts(&slices, slice).misses;
            if (own >= 0 && time > 0) {
                misses[i] += own * time / (double)(gint64)(slice->end - slice->begin);
                counted[i] += time;
            }
        }
    }
}

void hr_misses_add(const HrActivity *activity, const HrRank *rank, HrSteps steps, double *misses,
                   double *counted)
{
    for (guint thread = rank->first_thread; thread < rank->first_thread + rank->n_threads;
         thread++) {
        add_track(hr_slices(activity, thread, HR_TRACK_COMPUTING), steps, misses, counted);
        add_track(hr_slices(activity, thread, HR_TRACK_CALLS), steps, misses, counted);
    }
}

GPtrArray *hr_ranks_by_node(const HrRecording *recording)
{
    const HrInput *input = recording->input;
    GPtrArray *nodes = g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
    for (guint i = 0; i < input->n_nodes; i++)
        g_ptr_array_add(nodes, g_ptr_array_new());
    for (HrRank *rank = input->ranks; rank < input->ranks + input->n_ranks; rank++)
        if (!recording->is_reader[rank->program])
            g_ptr_array_add(nodes->pdata[rank->node], rank);
    return nodes;
}

typedef struct {
    GPtrArray *series;
    HrArena *arena;
    const HrRecording *recording;
    HrSteps steps;
    const GPtrArray *nodes; /* while it is built */
} OwnReads;

static void build_node(gsize node, gpointer data)
{
    const OwnReads *own = data;
    const HrInput *input = own->recording->input;
    guint n = own->steps.n;
    g_autofree double *misses = g_new0(double, n), *counted = g_new0(double, n);
    const GPtrArray *ranks = own->nodes->pdata[node];
    for (guint i = 0; i < ranks->len; i++)
        hr_misses_add(own->recording->activity, ranks->pdata[i], own->steps, misses, counted);
    while (n > 0 && counted[n - 1] == 0)
        n--;
    if (n == 0)
        return;

    g_autofree char *label = hr_rows_node_label(input, node);
    HrRow row = {node, HR_WHOLE, HR_WHOLE, HR_MEMORY_DDR, 1, .label = label, .from_misses = TRUE};
    HrSeries *series = own->series->pdata[node] = hr_series_new(own->arena, &row, n);
    for (series->n = 0; series->n < n; series->n++) {
        gsize i = series->n;
        series->time[i + 1] = MIN((i + 1) * own->steps.stride, own->recording->end);
        series->read[i] =
            misses[i] * HR_MISS_BYTES / (double)(series->time[i + 1] - series->time[i]);
        series->latency[i] = series->stress[i] = NAN;
        series->flags[i] = counted[i] > 0 ? 0 : HR_INTERVAL_GAP;
    }
    hr_series_summarise(series, own->arena);
}

static gpointer own_reads_new(gconstpointer from, guint number, GCancellable *cancellable,
                              GError **error)
{
    const HrRecording *recording = from;
    guint64 end = MAX(recording->end, 1);
    guint64 step = CLAMP((guint64)USUAL_STEP, end / MOST_STEPS + 1, end / FEWEST_STEPS + 1);
    g_autoptr(GPtrArray) nodes = hr_ranks_by_node(recording);
    OwnReads *own = g_new(OwnReads, 1);
    *own = (OwnReads){g_ptr_array_new_with_free_func(hr_series_free),
                      hr_arena_new(),
                      recording,
                      {step, step, recording->end / step + (recording->end % step > 0)},
                      nodes};
    if (recording->activity && hr_recording_has(recording, HR_NEED_MISSES))
        g_ptr_array_set_size(own->series, recording->input->n_nodes);
    hr_parallel_for(own->series->len, build_node, own);
    for (guint i = own->series->len; i-- > 0;)
        if (!own->series->pdata[i])
            g_ptr_array_remove_index(own->series, i);
    return own;
}

static void own_reads_free(gpointer data)
{
    OwnReads *own = data;
    g_ptr_array_unref(own->series);
    hr_arena_free(own->arena);
    g_free(own);
}

GPtrArray *hr_query_own_reads(const HrQuery *query)
{
    static const HrCached kind = {own_reads_new, own_reads_free};
    const OwnReads *own =
        hr_cache_get(query->run->cache, &kind, 0, query->run->recording, NULL, NULL);
    GPtrArray *selected = g_ptr_array_new();
    for (guint i = 0; i < own->series->len; i++)
        if (hr_selection_has(query->selection->nodes,
                             ((HrSeries *)own->series->pdata[i])->row.node))
            g_ptr_array_add(selected, own->series->pdata[i]);
    return selected;
}
