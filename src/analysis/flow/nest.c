/* Finds a graph's loops from the outside in. */
#include "analysis/flow/nest.h"

#include "analysis/flow/graph.h"

/* A loop is a set of edges whose nodes all reach each other. Without the edges that start its next
 * iteration, the cycles that remain are the loops inside it. */

/* "A B A B C" is an inner loop followed by C, or a step that sometimes ends with C: the calls
 * cannot tell. It is taken for a step when A B has this many edges and most of the time. */
#define STEP_EDGES 8

/* In a large graph without structure, each search peels off one node and goes over all the others
 * again. So a loop is looked into only while the edges searched so far are under this many, or this
 * many times the graph's. Its cycles are otherwise left as branches. */
#define EDGES_SEARCHED (1 << 18)
#define SEARCHES_PER_EDGE 4

typedef struct {
    HrNest *nest;
    const HrFlowGraph *graph;
    const guint8 *traits;
    const double *times;
    HrCycles *cycles;
    guint32 *entry;   /* by node: the first edge into it from an outer loop, the start left out */
    gint64 allowance; /* of edges to search */
} Search;

typedef GArray Edges; /* guint32, rising */
G_DEFINE_AUTOPTR_CLEANUP_FUNC(Edges, g_array_unref)

static Edges *edges_new(void)
{
    return g_array_new(FALSE, FALSE, sizeof(guint32));
}

static guint32 id_at(const Edges *edges, guint index)
{
    return g_array_index(edges, guint32, index);
}

static const HrFlowEdge *edge_at(const Search *search, const Edges *edges, guint index)
{
    return hr_flow_edge(search->graph, id_at(edges, index));
}

/* A trace that was cut inside a loop does not show where its iterations start. The edges that are
 * passed least often are passed once an iteration, give or take one for the cut. Of those, one that
 * follows a collective call is best, since all ranks agree on it. */
static guint32 choose_cut_header(const Search *search, const Edges *edges)
{
    guint64 least = G_MAXUINT32;
    for (guint i = 0; i < edges->len; i++) {
        if (edge_at(search, edges, i)->count > 1)
            least = MIN(least, edge_at(search, edges, i)->count);
    }

    guint32 first_call = hr_flow_edge(search->graph, 0)->to, header = first_call;
    int best = 0;
    for (guint i = 0; i < edges->len; i++) {
        const HrFlowEdge *edge = edge_at(search, edges, i);
        if (edge->count + 1 < least || edge->count > least + 1)
            continue;
        guint8 traits = search->traits[hr_flow_node(search->graph, edge->from)->signature];
        int merit = traits & HR_SIGNATURE_COLLECTIVE ? 3 : edge->to == first_call ? 2 : 1;
        if (merit >= best) {
            best = merit;
            header = edge->to;
        }
    }
    return header;
}

static guint32 choose_header(const Search *search, const Edges *edges)
{
    guint32 entry = HR_FLOW_NONE;
    for (guint i = 0; i < edges->len; i++)
        entry = MIN(entry, search->entry[edge_at(search, edges, i)->to]);
    return entry == HR_FLOW_NONE ? choose_cut_header(search, edges)
                                 : hr_flow_edge(search->graph, entry)->to;
}

/* Marks the edges to the header that come from the far end of the body. Any others belong to an
 * inner loop with the same header. */
static void mark_last_returns(Search *search, const Edges *edges, guint32 header)
{
    g_autoptr(Edges) onward = edges_new();
    for (guint i = 0; i < edges->len; i++) {
        if (edge_at(search, edges, i)->to != header)
            g_array_append_val(onward, g_array_index(edges, guint32, i));
    }
    const guint32 *component = hr_cycles_find(search->cycles, onward);

    g_autoptr(GHashTable) leads_on = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < onward->len; i++) {
        const HrFlowEdge *edge = edge_at(search, onward, i);
        if (component[edge->from] != component[edge->to])
            g_hash_table_add(leads_on, GUINT_TO_POINTER(component[edge->from]));
    }
    for (guint i = 0; i < edges->len; i++) {
        const HrFlowEdge *edge = edge_at(search, edges, i);
        if (edge->to == header &&
            (onward->len == 0 ||
             !g_hash_table_contains(leads_on, GUINT_TO_POINTER(component[edge->from]))))
            search->nest->repeats[id_at(edges, i)] = TRUE;
    }
}

/* The Edges of each cycle that does not rely on a repeating edge. */
static GPtrArray *find_cycles(Search *search, const Edges *edges)
{
    g_autoptr(Edges) rest = edges_new();
    for (guint i = 0; i < edges->len; i++) {
        if (!search->nest->repeats[id_at(edges, i)])
            g_array_append_val(rest, g_array_index(edges, guint32, i));
    }
    const guint32 *component = hr_cycles_find(search->cycles, rest);
    search->allowance -= edges->len;

    GPtrArray *found = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GHashTable) by_component = g_hash_table_new(NULL, NULL);
    for (guint i = 0; i < rest->len; i++) {
        const HrFlowEdge *edge = edge_at(search, rest, i);
        if (component[edge->from] != component[edge->to])
            continue;
        gpointer key = GUINT_TO_POINTER(component[edge->from]);
        Edges *cycle = g_hash_table_lookup(by_component, key);
        if (!cycle) {
            cycle = edges_new();
            g_ptr_array_add(found, cycle);
            g_hash_table_insert(by_component, key, cycle);
        }
        g_array_append_val(cycle, g_array_index(rest, guint32, i));
    }
    return found;
}

static double time_along(const Search *search, const Edges *edges)
{
    double time = 0;
    for (guint i = 0; search->times && i < edges->len; i++)
        time += search->times[id_at(edges, i)];
    return time;
}

/* Of the cycles inside a loop, the one that is really the loop's own step, or NULL. */
static const Edges *find_step(const Search *search, const GPtrArray *cycles, guint32 header,
                              double loop_time)
{
    for (guint c = 0; c < cycles->len; c++) {
        const Edges *cycle = cycles->pdata[c];
        if (cycle->len < STEP_EDGES || time_along(search, cycle) <= loop_time / 2)
            continue;
        for (guint i = 0; i < cycle->len; i++) {
            if (edge_at(search, cycle, i)->to == header)
                return cycle;
        }
    }
    return NULL;
}

/* Marks a loop's repeating edges and returns the Edges of each loop inside it. */
static GPtrArray *open_loop(Search *search, const Edges *edges, guint32 header)
{
    double time = time_along(search, edges);
    mark_last_returns(search, edges, header);
    GPtrArray *inner = find_cycles(search, edges);

    const Edges *step = NULL;
    for (guint i = 0; i < HR_MAX_LOOP_DEPTH && search->allowance > 0 &&
                      (step = find_step(search, inner, header, time));
         i++) {
        mark_last_returns(search, step, header);
        g_ptr_array_unref(inner);
        inner = find_cycles(search, edges);
    }
    return inner;
}

/* Gives the loop all its nodes and edges, until inner loops claim theirs. */
static void claim(Search *search, const Edges *edges, guint32 loop)
{
    for (guint i = 0; i < edges->len; i++) {
        search->nest->edge_loop[id_at(edges, i)] = loop;
        search->nest->node_loop[edge_at(search, edges, i)->to] = loop;
    }
}

static void note_entries(Search *search, const Edges *edges, const GPtrArray *inner, guint32 loop)
{
    for (guint i = 0; i < inner->len; i++)
        claim(search, inner->pdata[i], HR_FLOW_NONE);
    for (guint i = 0; i < edges->len; i++) {
        guint32 id = id_at(edges, i), *entry = &search->entry[edge_at(search, edges, i)->to];
        if (id > 0 && search->nest->edge_loop[id] == loop)
            *entry = MIN(*entry, id);
    }
}

static void add_loop(Search *search, const Edges *edges, HrLoop loop)
{
    GArray *loops = search->nest->loops;
    guint32 id = loops->len;
    loop.header = id == 0 ? HR_FLOW_START : choose_header(search, edges);
    g_array_append_val(loops, loop);
    claim(search, edges, id);

    g_autoptr(GPtrArray) inner =
        id == 0 ? find_cycles(search, edges) : open_loop(search, edges, loop.header);
    if (loop.depth == HR_MAX_LOOP_DEPTH || search->allowance <= 0)
        g_ptr_array_set_size(inner, 0);
    note_entries(search, edges, inner, id);

    for (guint i = 0; i < inner->len; i++) {
        char *number = g_strdup_printf("%s%s%u", loop.number, id == 0 ? "" : ".", i + 1);
        add_loop(search, inner->pdata[i],
                 (HrLoop){.parent = id, .depth = loop.depth + 1, .number = number});
    }
    g_array_index(loops, HrLoop, id).end = loops->len;
}

static void clear_loop(gpointer loop)
{
    g_free(((HrLoop *)loop)->number);
}

HrNest *hr_nest_new(const HrFlowGraph *graph, const guint8 *traits, const double *times)
{
    guint n_nodes = graph->nodes->len, n_edges = graph->edges->len;
    HrNest *nest = g_new(HrNest, 1);
    *nest = (HrNest){graph, g_array_new(FALSE, FALSE, sizeof(HrLoop)), g_new0(guint32, n_nodes),
                     g_new0(guint32, n_edges), g_new0(guint8, n_edges)};
    g_array_set_clear_func(nest->loops, clear_loop);

    g_autoptr(HrCycles) cycles = hr_cycles_new(graph);
    g_autofree guint32 *entry = g_new(guint32, n_nodes);
    memset(entry, 0xff, n_nodes * sizeof *entry);
    g_autoptr(Edges) all = edges_new();
    for (guint32 i = 0; i < n_edges; i++)
        g_array_append_val(all, i);

    Search search = {nest,
                     graph,
                     traits,
                     times,
                     cycles,
                     entry,
                     MAX(EDGES_SEARCHED, SEARCHES_PER_EDGE * (gint64)n_edges)};
    add_loop(&search, all, (HrLoop){.number = g_strdup("")});
    return nest;
}

void hr_nest_free(HrNest *nest)
{
    g_array_unref(nest->loops);
    g_free(nest->node_loop);
    g_free(nest->edge_loop);
    g_free(nest->repeats);
    g_free(nest);
}

guint32 hr_nest_owner(const HrNest *nest, guint32 edge)
{
    if (edge > 0)
        return nest->edge_loop[edge];
    guint32 loop = nest->node_loop[hr_flow_edge(nest->graph, edge)->to];
    while (hr_nest_loop(nest, loop)->depth > 1)
        loop = hr_nest_loop(nest, loop)->parent;
    return loop;
}

guint32 hr_nest_find(const HrNest *nest, const char *number)
{
    for (guint32 loop = 1; loop < nest->loops->len; loop++) {
        if (g_str_equal(hr_nest_loop(nest, loop)->number, number))
            return loop;
    }
    return HR_FLOW_NONE;
}

gboolean hr_nest_ends_iteration(const HrNest *nest, guint32 loop, guint32 node, guint32 next)
{
    if (!hr_nest_holds(nest, loop, nest->node_loop[node]))
        return FALSE;
    if (next != HR_FLOW_NONE) {
        return nest->edge_loop[next] == loop ? nest->repeats[next]
                                             : !hr_nest_holds(nest, loop, nest->edge_loop[next]);
    }
    for (guint32 edge = 0; edge < nest->graph->edges->len; edge++) {
        if (hr_flow_edge(nest->graph, edge)->from == node &&
            hr_nest_ends_iteration(nest, loop, node, edge))
            return TRUE;
    }
    return FALSE;
}
