/* Groups each node's counters into rows by the mapping, with notices on those that are missing. */
#include "analysis/memory/rows.h"

#define NAMES_SHOWN 3

/* A counter whose readings span less than this share of its node's longest has stopped early or
 * started late; a few periods are allowed besides. */
#define SHORT_SHARE 0.9
#define SHORT_PERIODS 3

/* Like cases, counted for one notice. */
typedef struct {
    guint n;
    GString *names;
} Cases;

typedef enum {
    SILENT_NODES,
    MISSING,
    DUPLICATED,
    DEAD,
    ALWAYS_ZERO,
    SHORT,
    ONE_WAY,
    N_CAUSES
} Cause;

typedef struct {
    const HrRun *run;
    HrRowKind kind;
    GPtrArray *plans;
    Cases cases[N_CAUSES];
} Planner;

static void plan_free(gpointer data)
{
    HrRowPlan *plan = data;
    g_free(plan->row.label);
    g_array_unref(plan->inputs);
    g_free(plan);
}

static void add_case(Planner *planner, Cause cause, guint node, const HrCounter *counter)
{
    Cases *cases = &planner->cases[cause];
    const char *place = planner->run->input->node_names[node];
    if (++cases->n > NAMES_SHOWN + 1)
        return;
    if (cases->n > 1)
        g_string_append(cases->names, ", ");
    if (cases->n > NAMES_SHOWN)
        g_string_append(cases->names, "…");
    else if (counter)
        g_string_append_printf(cases->names, _("%s on %s"), counter->name, place);
    else
        g_string_append(cases->names, place);
}

static void report_cases(const Cases *cases, HrNotices *notices)
{
    static const struct {
        const char *kind, *text;
    } causes[] = {
        [SILENT_NODES] = {"silent-nodes",
                          N_("Nodes without readings of the mapped counters are left out")},
        [MISSING] = {"missing-counters", N_("Counters that are declared but have no readings are "
                                            "left out, so bandwidth may be too low")},
        [DUPLICATED] = {"duplicated-counters",
                        N_("Where several threads read one counter, only the "
                           "longest series is used")},
        [DEAD] = {"dead-channels", N_("Channels that read only zero or garbage are left out, so "
                                      "bandwidth is too low if they hold memory")},
        [ALWAYS_ZERO] = {"zero-counters", N_("Some counters always read zero or garbage")},
        [ONE_WAY] = {"one-way",
                     N_("Only reads or only writes were counted, so the share of writes is "
                        "unknown, and bandwidth, latency and stress are too low")},
        [SHORT] = {"short-counters", N_("Some counters start late or stop early, and their sockets "
                                        "have no values outside that time")},
    };
    for (guint i = 0; i < N_CAUSES; i++)
        if (cases[i].n > 0)
            hr_notices_add(notices, causes[i].kind, "%s (%u): %s.", _(causes[i].text), cases[i].n,
                           cases[i].names->str);
}

guint hr_rows_sockets(const HrRun *run)
{
    return hr_mapping_sums_sockets(run->mapping) ? MAX(run->mapping->sockets, 1) : 1;
}

char *hr_rows_node_label(const HrInput *input, guint node)
{
    return g_strdelimit(g_strdup(input->node_names[node]), ".", '-');
}

static char *row_label(const HrRun *run, const HrRow *row)
{
    g_autofree char *node = hr_rows_node_label(run->input, row->node);
    GString *label = g_string_new(node);
    if (row->socket != HR_WHOLE)
        g_string_append_printf(label, ".Skt%d", row->socket);
    if (row->memory == HR_MEMORY_LINK ||
        (row->memory == HR_MEMORY_HBM && hr_mapping_has(run->mapping, HR_MEMORY_DDR)))
        g_string_append_printf(label, ".%s", hr_memory_kind_name(row->memory));
    if (row->channel != HR_WHOLE)
        g_string_append_printf(label, ".MC%d", row->channel);
    return g_string_free(label, FALSE);
}

gboolean hr_rows_share_memory(const HrRow *a, const HrRow *b)
{
    return a->node == b->node && a->socket == b->socket && a->memory == b->memory;
}

/* Counters come in the rows' order, so a counter's row is the last one or a new one. */
static HrRowPlan *plan_for(Planner *planner, guint node, guint socket, const HrCounter *counter)
{
    const HrRun *run = planner->run;
    gboolean channel = planner->kind == HR_ROWS_CHANNELS && counter->extent == HR_EXTENT_CHANNEL;
    gboolean sum = counter->extent == HR_EXTENT_NODE;
    HrRow row = {node, sum ? HR_WHOLE : (int)socket, channel ? (int)counter->channel : HR_WHOLE,
                 counter->memory, .scale = sum ? 1.0 / MAX(run->mapping->sockets, 1) : 1};
    HrRowPlan *plan = planner->plans->len ? planner->plans->pdata[planner->plans->len - 1] : NULL;
    if (plan && hr_rows_share_memory(&plan->row, &row) && plan->row.channel == row.channel)
        return plan;

    row.model = row.memory < HR_CURVED_MEMORIES ? run->models[row.memory] : NULL;
    row.label = row_label(run, &row);
    double share = isnan(run->mapping->write_share) ? 0 : run->mapping->write_share;
    plan = g_new(HrRowPlan, 1);
    *plan = (HrRowPlan){row, g_array_new(FALSE, FALSE, sizeof(HrRowInput)),
                        row.memory == HR_MEMORY_LINK ? 1 : share};
    g_ptr_array_add(planner->plans, plan);
    return plan;
}

static void add_counter(Planner *planner, guint node, guint socket, const HrCounter *counter,
                        guint64 longest)
{
    guint n = 0;
    const HrStream *const *streams =
        hr_readings_find(planner->run->recording->readings, node, counter->id, &n);
    if (n == 0) {
        add_case(planner, MISSING, node, counter);
        return;
    }
    if (hr_mapping_is_dead(planner->run->mapping, node, counter)) {
        add_case(planner, DEAD, node, counter);
        return;
    }

    double span = hr_stream_span(streams[0]);
    if (n > 1 && !counter->per_core)
        add_case(planner, DUPLICATED, node, counter);
    if (streams[0]->total == 0 && streams[0]->n > 1)
        add_case(planner, ALWAYS_ZERO, node, counter);
    if (span + SHORT_PERIODS * span / streams[0]->n < SHORT_SHARE * longest)
        add_case(planner, SHORT, node, counter);

    HrRowPlan *plan = plan_for(planner, node, socket, counter);
    plan->row.write_assumed |=
        counter->direction == HR_DIRECTION_BOTH && counter->memory != HR_MEMORY_LINK;
    plan->row.write_unknown = plan->row.write_assumed && isnan(planner->run->mapping->write_share);
    for (guint i = 0; i < (counter->per_core ? n : 1); i++)
        g_array_append_vals(plan->inputs, &(HrRowInput){counter, streams[i]}, 1);
}

/* What a node has readings of. */
typedef struct {
    guint64 longest; /* span of any counter */
    guint n_sockets;
    gboolean has_socket[HR_MAX_SOCKETS];
} Survey;

static void survey_node(const HrRun *run, guint node, const GPtrArray *counters, Survey *survey)
{
    for (guint i = 0; i < counters->len; i++) {
        const HrCounter *counter = counters->pdata[i];
        guint n = 0;
        const HrStream *const *streams =
            hr_readings_find(run->recording->readings, node, counter->id, &n);
        if (n == 0)
            continue;
        survey->longest = MAX(survey->longest, hr_stream_span(streams[0]));
        survey->n_sockets += !survey->has_socket[counter->socket];
        survey->has_socket[counter->socket] = TRUE;
    }
}

/* The mapping numbers sockets by cpu= across the whole trace. Where nodes number their CPUs
 * differently, no node has them all, and each counts its own from 0. */
static gboolean nodes_differ(const HrRun *run, const GPtrArray *counters)
{
    Survey all = {0};
    guint most = 0;
    for (guint node = 0; node < run->input->n_nodes; node++) {
        Survey own = {0};
        survey_node(run, node, counters, &own);
        survey_node(run, node, counters, &all);
        most = MAX(most, own.n_sockets);
    }
    return most > 1 && most < all.n_sockets;
}

static void plan_node(Planner *planner, guint node, const GPtrArray *counters, gboolean renumber)
{
    Survey survey = {0};
    survey_node(planner->run, node, counters, &survey);
    if (survey.n_sockets == 0)
        add_case(planner, SILENT_NODES, node, NULL);

    for (guint i = 0; survey.n_sockets > 0 && i < counters->len; i++) {
        const HrCounter *counter = counters->pdata[i];
        guint socket = counter->socket;
        for (guint below = 0; renumber && below < counter->socket; below++)
            socket -= !survey.has_socket[below];
        if (!renumber || survey.has_socket[counter->socket])
            add_counter(planner, node, socket, counter, survey.longest);
    }
}

static void mark_one_way(Planner *planner, HrRowPlan *plan)
{
    guint directions = 0;
    for (guint i = 0; i < plan->inputs->len; i++)
        directions |= 1u << g_array_index(plan->inputs, HrRowInput, i).counter->direction;
    plan->row.one_way =
        directions == 1u << HR_DIRECTION_READ || directions == 1u << HR_DIRECTION_WRITE;
    if (plan->row.one_way && plan->row.memory != HR_MEMORY_LINK)
        add_case(planner, ONE_WAY, plan->row.node,
                 g_array_index(plan->inputs, HrRowInput, 0).counter);
}

/* A channel stands for its whole socket on the curves. */
static void scale_channels(GPtrArray *plans)
{
    HrRowPlan **all = (HrRowPlan **)plans->pdata;
    for (guint first = 0, end = 0; first < plans->len; first = end) {
        while (end < plans->len && hr_rows_share_memory(&all[first]->row, &all[end]->row))
            end++;
        for (guint i = first; i < end; i++)
            all[i]->row.scale *= end - first;
    }
}

/* By name last, so that sums do not depend on the order of the labels. */
static int compare_counters(gconstpointer a, gconstpointer b)
{
    const HrCounter *x = *(HrCounter *const *)a, *y = *(HrCounter *const *)b;
    if (x->socket != y->socket)
        return x->socket < y->socket ? -1 : 1;
    if (x->memory != y->memory)
        return x->memory < y->memory ? -1 : 1;
    if (x->channel != y->channel)
        return x->channel < y->channel ? -1 : 1;
    return strcmp(x->name, y->name);
}

GPtrArray *hr_rows_plan(const HrRun *run, HrRowKind kind, HrNotices *notices)
{
    if (run->mapping->doubt)
        return g_ptr_array_new();

    g_autoptr(GPtrArray) counters = g_ptr_array_new();
    for (guint i = 0; i < run->mapping->counters->len; i++) {
        HrCounter *counter = hr_mapping_counter(run->mapping, i);
        if (counter->used && (counter->memory == HR_MEMORY_LINK) == (kind == HR_ROWS_LINKS))
            g_ptr_array_add(counters, counter);
    }
    g_ptr_array_sort(counters, compare_counters);

    Planner planner = {run, kind, g_ptr_array_new_with_free_func(plan_free)};
    for (guint i = 0; i < N_CAUSES; i++)
        planner.cases[i].names = g_string_new(NULL);
    gboolean renumber = counters->len > 0 && nodes_differ(run, counters);
    for (guint node = 0; counters->len > 0 && node < run->input->n_nodes; node++)
        plan_node(&planner, node, counters, renumber);
    scale_channels(planner.plans);
    for (guint i = 0; i < planner.plans->len; i++)
        mark_one_way(&planner, planner.plans->pdata[i]);

    if (!run->input->is_result || planner.plans->len > 0)
        report_cases(planner.cases, notices);
    for (guint i = 0; i < N_CAUSES; i++)
        g_string_free(planner.cases[i].names, TRUE);
    return planner.plans;
}
