/* Follows one rank through its loops, noting where each phase and iteration starts. */
#include "analysis/flow/phases.h"

#define PHASE_SHARE 0.01

/* For each loop, the one around it whose iterations are wanted, or 0. */
static guint32 *find_wanted(const HrFlowGroup *group, guint32 wanted)
{
    const HrNest *nest = group->nest;
    guint32 *around = g_new0(guint32, nest->loops->len);
    for (guint32 id = 1; id < nest->loops->len; id++) {
        const HrLoop *loop = hr_nest_loop(nest, id);
        gboolean is_phase = loop->depth == 1 && group->loop_share[id] >= PHASE_SHARE;
        around[id] = id == wanted || (wanted == 0 && is_phase) ? id : around[loop->parent];
    }
    return around;
}

static guint64 iteration_start(const HrFlowRank *rank, HrSlices *calls, guint32 loop, guint32 first)
{
    const HrNest *nest = rank->group->nest;
    HrPassage passage = hr_flow_passage(calls, first);
    return hr_nest_holds(nest, loop, hr_nest_owner(nest, rank->path[first])) ? passage.from
                                                                             : passage.begin;
}

GArray *hr_flow_iterations(const HrFlowRank *rank, guint32 loop)
{
    const HrNest *nest = rank->group->nest;
    g_autofree guint32 *around = find_wanted(rank->group, loop);
    GArray *iterations = g_array_new(FALSE, FALSE, sizeof(HrIteration));
    HrIteration current = {0};
    HrSlices calls = hr_flow_calls(rank);

    for (guint32 i = 0; i < rank->n_calls; i++) {
        guint32 node = hr_flow_edge(nest->graph, rank->path[i])->to;
        guint32 here = around[nest->node_loop[node]];
        guint32 next = i + 1 < rank->n_calls ? rank->path[i + 1] : HR_FLOW_NONE;
        if (here && !hr_nest_ends_iteration(nest, here, node, next))
            continue;
        if (here) {
            guint64 start = iteration_start(rank, &calls, here, current.first);
            current.ending = hr_flow_passage(&calls, i);
            current.span = (HrSpan){start, current.ending.end};
            current.number = here == current.loop ? current.number + 1 : 1;
            current.loop = here;
            current.last = i;
            g_array_append_val(iterations, current);
        }
        current.first = i + 1;
    }
    return iterations;
}

/* Either loop may be 0, for an end of the run. */
static char *name_interlude(const HrNest *nest, guint32 before, guint32 after)
{
    if (before && after) {
        return g_strdup_printf(_("Between loops %s and %s"), hr_nest_loop(nest, before)->number,
                               hr_nest_loop(nest, after)->number);
    }
    return g_strdup(before ? _("End") : after ? _("Start") : _("Whole run"));
}

/* Fills any time from the latest loop's phase up to `time`, at which the loop `next` starts. */
static void add_interlude(GArray *phases, const HrNest *nest, const HrPhase *latest, guint64 time,
                          guint32 next)
{
    if (latest->span.to < time) {
        HrPhase phase = {name_interlude(nest, latest->loop, next), {latest->span.to, time}};
        g_array_append_val(phases, phase);
    }
}

static void clear_phase(gpointer phase)
{
    g_free(((HrPhase *)phase)->name);
}

GArray *hr_flow_phases(const HrFlowRank *rank, guint64 end)
{
    const HrNest *nest = rank->group->nest;
    g_autoptr(GArray) iterations = hr_flow_iterations(rank, 0);
    GArray *phases = g_array_new(FALSE, FALSE, sizeof(HrPhase));
    g_array_set_clear_func(phases, clear_phase);

    HrPhase phase = {0};
    for (guint i = 0; i < iterations->len; i++) {
        const HrIteration *last = &g_array_index(iterations, HrIteration, i);
        if (i + 1 < iterations->len && last[1].loop == last->loop)
            continue;
        const HrIteration *first = last - (last->number - 1);
        add_interlude(phases, nest, &phase, first->span.from, last->loop);
        phase = (HrPhase){g_strdup_printf(_("Loop %s"), hr_nest_loop(nest, last->loop)->number),
                          {first->span.from, last->span.to},
                          last->loop,
                          last->number};
        g_array_append_val(phases, phase);
    }
    add_interlude(phases, nest, &phase, end, 0);
    return phases;
}

static gpointer build_phases(gconstpointer from, guint number, GCancellable *cancellable,
                             GError **error)
{
    const HrQuery *query = from;
    const HrFlow *flow = hr_flow_get(query, error);
    const HrFlowGroup *largest = flow ? flow->groups->pdata[0] : NULL;
    return largest ? hr_flow_phases(largest->ranks->pdata[0], query->run->recording->end) : NULL;
}

const GArray *hr_phases_get(const HrQuery *query, GError **error)
{
    static const HrCached phases = {build_phases, (GDestroyNotify)g_array_unref};
    return hr_cache_get(query->run->cache, &phases, 0, query, query->cancellable, error);
}
