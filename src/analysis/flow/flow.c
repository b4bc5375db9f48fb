/* Builds each rank's graph from its MPI calls, and groups the ranks whose graphs are equal. */
#include "analysis/flow/flow.h"

#include "base/order.h"
#include "base/parallel.h"

typedef struct {
    HrFlow *flow;
    const HrRecording *recording;
    GCancellable *cancellable;
    GBytes **shapes; /* by rank */
    gboolean of_regions;
} Build;

static void gather_calls(HrFlowRank *rank, const HrActivity *activity, const HrRank *own)
{
    guint callers = 0;
    rank->thread = own->first_thread;
    for (guint thread = own->first_thread + own->n_threads; thread-- > own->first_thread;) {
        if (hr_activity_count(activity, thread, HR_TRACK_CALLS) > 0) {
            rank->thread = thread;
            callers++;
        }
    }
    if (callers > 1)
        rank->merged = hr_activity_merge_calls(activity, own->first_thread, own->n_threads);
}

static void gather_regions(HrFlowRank *rank, const HrRecording *recording, const HrRank *own)
{
    rank->thread = own->first_thread;
    rank->merged = hr_activity_outer_regions(recording->activity, rank->thread, recording->names);
}

/* `path` holds the rank's signatures until trace_path() turns them into edges. */
static void find_shape(gsize index, gpointer data)
{
    const Build *build = data;
    HrFlowRank *rank = &build->flow->ranks[index];
    rank->task = index;
    rank->activity = build->recording->activity;
    const HrRank *own = &build->recording->input->ranks[index];
    if (own->n_threads == 0)
        return;
    if (build->of_regions)
        gather_regions(rank, build->recording, own);
    else
        gather_calls(rank, build->recording->activity, own);
    HrSlices calls = hr_flow_calls(rank);
    rank->n_calls = hr_slices_left(&calls);
    if (rank->n_calls == 0 || g_cancellable_is_cancelled(build->cancellable))
        return;

    rank->path = g_new(guint32, rank->n_calls);
    for (guint32 i = 0; i < rank->n_calls; i++)
        rank->path[i] = hr_slices_next(&calls)->name;
    g_autoptr(HrFlowGraph) graph =
        hr_flow_graph_new(rank->path, rank->n_calls, build->flow->traits);
    build->shapes[index] = hr_flow_graph_shape(graph);
}

static int compare_sizes(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE((*(HrFlowGroup *const *)b)->ranks->len,
                      (*(HrFlowGroup *const *)a)->ranks->len);
}

static void group_ranks(HrFlow *flow, GBytes **shapes)
{
    g_autoptr(GHashTable) by_shape =
        g_hash_table_new_full(g_bytes_hash, g_bytes_equal, (GDestroyNotify)g_bytes_unref, NULL);
    for (guint i = 0; i < flow->n_ranks; i++) {
        if (!shapes[i])
            continue;
        HrFlowGroup *group = g_hash_table_lookup(by_shape, shapes[i]);
        if (!group) {
            group = g_new0(HrFlowGroup, 1);
            group->ranks = g_ptr_array_new();
            g_ptr_array_add(flow->groups, group);
        }
        g_hash_table_insert(by_shape, shapes[i], group);
        g_ptr_array_add(group->ranks, &flow->ranks[i]);
        flow->ranks[i].group = group;
    }
    g_ptr_array_sort(flow->groups, compare_sizes);
}

static void make_graph(gsize index, gpointer data)
{
    const HrFlow *flow = data;
    HrFlowGroup *group = flow->groups->pdata[index];
    const HrFlowRank *first = group->ranks->pdata[0];
    group->number = index + 1;
    group->graph = hr_flow_graph_new(first->path, first->n_calls, flow->traits);
}

static void trace_path(gsize index, gpointer data)
{
    HrFlowRank *rank = &((const HrFlow *)data)->ranks[index];
    if (rank->group)
        hr_flow_graph_walk(rank->group->graph, rank->path, rank->n_calls, rank->path);
}

static void find_loops(gsize index, gpointer data)
{
    const HrFlow *flow = data;
    HrFlowGroup *group = flow->groups->pdata[index];
    const HrFlowGraph *graph = group->graph;
    hr_interner_clear(&group->graph->exits); /* all paths are traced */
    const HrFlowRank *rank = group->ranks->pdata[0];
    HrSlices calls = hr_flow_calls(rank);
    guint64 end = hr_slices_at(&calls, rank->n_calls - 1)->end;
    double unit = 1.0 / MAX(end - hr_slices_at(&calls, 0)->begin, 1);

    g_autofree double *passages = g_new0(double, graph->edges->len);
    group->edge_share = g_new0(double, graph->edges->len);
    for (guint32 i = 0; i < rank->n_calls; i++) {
        HrPassage passage = hr_flow_passage(&calls, i);
        passages[rank->path[i]] += (passage.end - passage.from) * unit;
        group->edge_share[rank->path[i]] += (passage.begin - passage.from) * unit;
    }

    const HrNest *nest = group->nest = hr_nest_new(graph, flow->traits, passages);
    group->node_share = g_new0(double, graph->nodes->len);
    group->loop_share = g_new0(double, nest->loops->len);
    for (guint32 edge = 0; edge < graph->edges->len; edge++) {
        guint32 node = hr_flow_edge(graph, edge)->to;
        double call = passages[edge] - group->edge_share[edge];
        group->node_share[node] += call;
        group->loop_share[nest->node_loop[node]] += call;
        group->loop_share[hr_nest_owner(nest, edge)] += group->edge_share[edge];
    }
    for (guint32 loop = nest->loops->len - 1; loop > 0; loop--)
        group->loop_share[hr_nest_loop(nest, loop)->parent] += group->loop_share[loop];
}

static void read_traits(HrFlow *flow, const HrRecording *recording)
{
    flow->traits = g_new0(guint8, flow->names->sites.n);
    guint unplaced = 0;
    for (guint i = 0; i < flow->names->sites.n; i++) {
        const HrSite *site = &flow->names->sites.at[i];
        flow->traits[i] = (site->collective ? HR_SIGNATURE_COLLECTIVE : 0) |
                          (site->n_frames == 0 ? HR_SIGNATURE_UNPLACED : 0);
        unplaced += site->n_frames == 0;
    }
    if (unplaced == flow->names->sites.n)
        hr_recording_advise(recording, HR_NEED_LINES, flow->notices, "no-call-sites",
                            _("The trace has no call sites, so all calls of one MPI function are "
                              "one node, and the loops may differ from those in the source."));
}

static void note_merged_ranks(HrFlow *flow)
{
    guint merged = 0;
    for (guint i = 0; i < flow->n_ranks; i++)
        merged += flow->ranks[i].merged != NULL;
    if (merged == 0)
        return;
    hr_notices_add(flow->notices, "merged-threads",
                   ngettext("%u rank calls MPI from several threads. Its graph takes the calls in "
                            "the order in which they began.",
                            "%u ranks call MPI from several threads. Their graphs take the calls "
                            "in the order in which they began.",
                            merged),
                   merged);
}

static void free_group(gpointer data)
{
    HrFlowGroup *group = data;
    g_ptr_array_unref(group->ranks);
    hr_nest_free(group->nest);
    hr_flow_graph_free(group->graph);
    g_free(group->edge_share);
    g_free(group->node_share);
    g_free(group->loop_share);
    g_free(group);
}

static void free_flow(gpointer data)
{
    HrFlow *flow = data;
    for (guint i = 0; i < flow->n_ranks; i++) {
        g_free(flow->ranks[i].path);
        g_clear_pointer(&flow->ranks[i].merged, hr_activity_free);
    }
    g_free(flow->ranks);
    g_free(flow->traits);
    g_ptr_array_unref(flow->groups);
    g_ptr_array_unref(flow->notices);
    g_free(flow);
}

static gpointer build_flow(gconstpointer from, guint of_regions, GCancellable *cancellable,
                           GError **error)
{
    const HrRecording *recording = from;
    HrFlow *flow = g_new0(HrFlow, 1);
    flow->names = recording->names;
    flow->n_ranks = recording->input->n_ranks;
    flow->ranks = g_new0(HrFlowRank, flow->n_ranks);
    flow->groups = g_ptr_array_new_with_free_func(free_group);
    flow->notices = hr_notices_new();
    if (of_regions)
        flow->traits = g_new0(guint8, flow->names->regions.n);
    else
        read_traits(flow, recording);

    g_autofree GBytes **shapes = g_new0(GBytes *, flow->n_ranks);
    hr_parallel_for(flow->n_ranks, find_shape,
                    &(Build){flow, recording, cancellable, shapes, of_regions});
    group_ranks(flow, shapes);
    hr_parallel_for(flow->groups->len, make_graph, flow);
    hr_parallel_for(flow->n_ranks, trace_path, flow);
    hr_parallel_for(flow->groups->len, find_loops, flow);
    note_merged_ranks(flow);
    if (g_cancellable_set_error_if_cancelled(cancellable, error))
        g_clear_pointer(&flow, free_flow);
    return flow;
}

static const HrFlow *get_flow(const HrQuery *query, gboolean of_regions, GError **error)
{
    static const HrCached flow = {build_flow, free_flow};
    return hr_cache_get(query->run->cache, &flow, of_regions, query->run->recording,
                        query->cancellable, error);
}

const HrFlow *hr_flow_get(const HrQuery *query, GError **error)
{
    return get_flow(query, FALSE, error);
}

const HrFlow *hr_flow_of_regions(const HrQuery *query, GError **error)
{
    return get_flow(query, TRUE, error);
}

char *hr_flow_callers(const HrSite *site)
{
    GString *text = g_string_new(NULL);
    for (guint i = 0; i < site->n_frames; i++) {
        const HrPlace *frame = site->frames[i];
        g_string_append(text, i > 0 ? " < " : "");
        g_string_append(text, frame->location ? frame->location : frame->function);
    }
    return g_string_free(text, FALSE);
}

char *hr_flow_describe_node(const HrFlow *flow, const HrFlowGroup *group, guint32 node)
{
    if (node == HR_FLOW_START)
        return g_strdup(_("Start of the trace"));
    const HrSite *site = hr_flow_site(flow, group, node);
    g_autofree char *callers = hr_flow_callers(site);
    return *callers ? g_strdup_printf("%s (%s)", site->name, callers) : g_strdup(site->name);
}

char *hr_flow_describe_ranks(const GPtrArray *ranks)
{
    const HrFlowRank *const *all = (const HrFlowRank *const *)ranks->pdata;
    GString *text = g_string_new(NULL);
    for (guint first = 0, last = 0; first < ranks->len; first = ++last) {
        while (last + 1 < ranks->len && all[last + 1]->task == all[last]->task + 1)
            last++;
        g_string_append_printf(text, "%s%u", first > 0 ? "," : "", all[first]->task);
        if (last > first)
            g_string_append_printf(text, "-%u", all[last]->task);
    }
    return g_string_free(text, FALSE);
}
