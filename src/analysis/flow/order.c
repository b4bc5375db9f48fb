/* Records which exit each node takes on each visit, as runs, and follows them again. */
#include "analysis/flow/order.h"

#include "base/order.h"

/* A node's current run. */
typedef struct {
    guint32 number, edge, length;
} Run;

/* Folds a finished run into its edge's latest label, if it continues that. `latest` holds each
 * edge's place in `branches`, plus 1. */
static void add_run(GArray *branches, guint32 *latest, const Run *run)
{
    if (run->length == 0)
        return;
    if (latest[run->edge]) {
        HrBranch *branch = &g_array_index(branches, HrBranch, latest[run->edge] - 1);
        guint32 stride = run->number - branch->last;
        if (branch->length == run->length &&
            (branch->first == branch->last || branch->stride == stride)) {
            branch->last = run->number;
            branch->stride = stride;
            return;
        }
    }
    HrBranch branch = {run->edge, run->number, run->number, 1, run->length};
    g_array_append_val(branches, branch);
    latest[run->edge] = branches->len;
}

static int compare_edges(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(((const HrBranch *)a)->edge, ((const HrBranch *)b)->edge);
}

GArray *hr_flow_branches(const HrFlowGraph *graph, const guint32 *path, guint32 n_calls)
{
    GArray *branches = g_array_new(FALSE, FALSE, sizeof(HrBranch));
    g_autofree Run *runs = g_new0(Run, graph->nodes->len);
    g_autofree guint32 *latest = g_new0(guint32, graph->edges->len);

    for (guint32 i = 0; i < n_calls; i++) {
        guint32 node = hr_flow_edge(graph, path[i])->from;
        if (hr_flow_node(graph, node)->n_exits < 2)
            continue;
        Run *run = &runs[node];
        if (run->length == 0 || run->edge != path[i]) {
            add_run(branches, latest, run);
            *run = (Run){run->number + 1, path[i], 0};
        }
        run->length++;
    }
    for (guint node = 0; node < graph->nodes->len; node++)
        add_run(branches, latest, &runs[node]);

    g_array_sort(branches, compare_edges); /* which is stable */
    return branches;
}

struct HrReplay {
    const HrFlowGraph *graph;
    const GArray *branches;
    Run *runs;            /* by node; `length` is what is left */
    Run *nexts;           /* by label: its next run; `edge` holds the node that it leaves */
    GHashTable *upcoming; /* those that are still to come */
    guint32 node;
};

static guint run_hash(gconstpointer data)
{
    const Run *run = data;
    return ((guint64)run->edge << 32 | run->number) * HR_GOLDEN >> 32;
}

static gboolean run_equal(gconstpointer a, gconstpointer b)
{
    return ((const Run *)a)->number == ((const Run *)b)->number &&
           ((const Run *)a)->edge == ((const Run *)b)->edge;
}

HrReplay *hr_replay_new(const HrFlowGraph *graph, const GArray *branches)
{
    HrReplay *replay = g_new(HrReplay, 1);
    *replay = (HrReplay){graph,
                         branches,
                         g_new0(Run, graph->nodes->len),
                         g_new(Run, branches->len),
                         g_hash_table_new(run_hash, run_equal),
                         HR_FLOW_START};
    for (guint i = 0; i < branches->len; i++) {
        const HrBranch *branch = &g_array_index(branches, HrBranch, i);
        replay->nexts[i] = (Run){branch->first, hr_flow_edge(graph, branch->edge)->from};
        g_hash_table_add(replay->upcoming, &replay->nexts[i]);
    }
    return replay;
}

void hr_replay_free(HrReplay *replay)
{
    g_free(replay->runs);
    g_free(replay->nexts);
    g_hash_table_unref(replay->upcoming);
    g_free(replay);
}

static guint32 take_branch(HrReplay *replay)
{
    Run *run = &replay->runs[replay->node];
    if (run->length == 0) {
        guint32 number = run->number + 1;
        Run *next = g_hash_table_lookup(replay->upcoming, &(Run){number, replay->node});
        if (!next)
            return HR_FLOW_NONE;

        const HrBranch *branch = &g_array_index(replay->branches, HrBranch, next - replay->nexts);
        g_hash_table_remove(replay->upcoming, next);
        next->number += branch->stride;
        if (number < branch->last)
            g_hash_table_add(replay->upcoming, next);
        *run = (Run){number, branch->edge, branch->length};
    }
    run->length--;
    return run->edge;
}

guint32 hr_replay_next(HrReplay *replay)
{
    const HrFlowNode *node = hr_flow_node(replay->graph, replay->node);
    guint32 edge = node->n_exits < 2 ? node->last_exit : take_branch(replay);
    if (edge == HR_FLOW_NONE)
        return HR_FLOW_NONE;
    replay->node = hr_flow_edge(replay->graph, edge)->to;
    return hr_flow_node(replay->graph, replay->node)->signature;
}
