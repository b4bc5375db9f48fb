/* Assigns threads to sockets by a rule, by a list, by the CPUs that they ran on, or by inference.
 */
#include "analysis/scope/placement.h"

#include "base/units.h"
#include "platform/topology.h"

#define UNKNOWN HR_WHOLE

/* A thread that moves between sockets belongs to one only if it stays there this much. */
#define SETTLED_SHARE 0.9

/* The value is a GArray of each rank's socket, which is empty for a rule. */
static gpointer parse_placement(const char *text, GError **error)
{
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(int));
    if (g_ascii_strcasecmp(text, "block") == 0 || g_ascii_strcasecmp(text, "cyclic") == 0 ||
        g_ascii_strcasecmp(text, "node") == 0)
        return g_steal_pointer(&list);
    g_auto(GStrv) words = g_strsplit_set(text, ",; \t", -1);
    gboolean valid = TRUE;
    for (GStrv word = words; *word && valid; word++) {
        guint64 socket = 0;
        if (**word == '\0')
            continue;
        valid = g_ascii_string_to_unsigned(*word, 10, 0, G_MAXINT16, &socket, NULL);
        g_array_append_vals(list, &(int){socket}, 1);
    }
    if (valid && list->len > 0)
        return g_steal_pointer(&list);
    hr_fail(error, HR_ERROR_USAGE,
            _("“%s” is not a placement. Give block, cyclic, node, or each rank’s socket, as in "
              "0,0,1,1."),
            text);
    return NULL;
}

const HrOption hr_placement_options[] = {
    {"placement", "HOW",
     N_("Which socket each rank ran on: block, cyclic or a list such as 0,0,1,1; node infers none"),
     .parse = parse_placement, .free = (GDestroyNotify)g_array_unref, .of_run = TRUE},
    HR_TOPOLOGY_OPTION,
    {NULL},
};

/* What placing needs to know of one node. */
typedef struct {
    guint n_ranks, n_threads, n_sockets;
    guint ranks_placed, threads_placed;
    const HrSeries *whole;
    guint first_row, n_rows; /* in the run's socket rows */
} Node;

typedef struct {
    HrRun *run;
    const GPtrArray *rows;
    Node *nodes;
    guint n_ranks, n_threads;
    int *sockets; /* per thread, or UNKNOWN */
} Layout;

static void layout_clear(Layout *layout)
{
    g_free(layout->nodes);
    g_free(layout->sockets);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Layout, layout_clear)

static gboolean is_program(const HrRun *run, guint app)
{
    return !run->recording->is_reader[app];
}

static Layout layout_new(HrRun *run, const GPtrArray *rows)
{
    const HrInput *input = run->input;
    Layout layout = {run, rows, g_new0(Node, input->n_nodes),
                     .sockets = g_new0(int, input->n_threads)};
    for (guint i = 0; i < input->n_threads; i++)
        layout.sockets[i] = UNKNOWN;

    for (const HrRank *task = input->ranks; task < input->ranks + input->n_ranks; task++) {
        if (!is_program(run, task->program))
            continue;
        layout.nodes[task->node].n_ranks++;
        layout.nodes[task->node].n_threads += task->n_threads;
        layout.n_ranks++;
        layout.n_threads += task->n_threads;
    }
    for (guint i = 0; i < layout.rows->len; i++) {
        const HrSeries *series = layout.rows->pdata[i];
        Node *node = &layout.nodes[series->row.node];
        if (node->n_rows++ == 0)
            node->first_row = i;
        node->n_sockets = MAX(node->n_sockets, (guint)series->row.socket + 1);
    }
    return layout;
}

/* Shares out a node's ranks, or its threads where there are too few ranks to go round. */
static void place_by_rule(Layout *layout, gboolean cyclic)
{
    const HrInput *input = layout->run->input;
    for (const HrRank *task = input->ranks; task < input->ranks + input->n_ranks; task++) {
        Node *node = &layout->nodes[task->node];
        if (!is_program(layout->run, task->program) || node->n_sockets == 0)
            continue;
        gboolean by_thread = node->n_ranks < node->n_sockets;
        guint64 count = by_thread ? node->n_threads : node->n_ranks;
        for (guint i = 0; i < task->n_threads; i++) {
            guint64 place = by_thread ? node->threads_placed++ : node->ranks_placed;
            layout->sockets[task->first_thread + i] =
                cyclic ? place % node->n_sockets : place * node->n_sockets / count;
        }
        node->ranks_placed++;
    }
}

/* The list has a socket for every rank or thread of the run, or for every rank of the fullest
 * node, and then serves each node. */
static gboolean place_by_list(Layout *layout, const GArray *list, GError **error)
{
    const HrInput *input = layout->run->input;
    guint fullest = 0;
    for (guint i = 0; i < input->n_nodes; i++)
        fullest = MAX(fullest, layout->nodes[i].n_ranks);
    if (list->len != layout->n_ranks && list->len != layout->n_threads && list->len != fullest)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("The placement’s length is %u. Give a socket for each rank of the run "
                         "(%u), each rank of a node (%u), or each thread (%u)."),
                       list->len, layout->n_ranks, fullest, layout->n_threads);

    guint ranks = 0, threads = 0;
    for (const HrRank *task = input->ranks; task < input->ranks + input->n_ranks; task++) {
        Node *node = &layout->nodes[task->node];
        if (!is_program(layout->run, task->program))
            continue;
        for (guint i = 0; i < task->n_threads; i++, threads++) {
            guint entry = list->len == layout->n_ranks     ? ranks
                          : list->len == layout->n_threads ? threads
                                                           : node->ranks_placed;
            int socket = g_array_index(list, int, entry);
            if (node->n_sockets > 0 && (guint)socket >= node->n_sockets)
                return hr_fail(error, HR_ERROR_USAGE,
                               _("The placement names socket %d, but the sockets of %s are "
                                 "numbered from 0 to %u."),
                               socket, input->node_names[task->node], node->n_sockets - 1);
            layout->sockets[task->first_thread + i] = socket;
        }
        node->ranks_placed++;
        ranks++;
    }
    return TRUE;
}

static gboolean told(const HrOptions *options, const char *rule)
{
    const char *text = hr_options_text(options, "placement");
    return text && g_ascii_strcasecmp(text, rule) == 0;
}

static gboolean place_as_told(Layout *layout, const HrQuery *query, HrNotices *notices,
                              GError **error)
{
    const GArray *list = hr_options_value(query->options, "placement");
    if (told(query->options, "node"))
        return TRUE;
    if (list->len == 0)
        place_by_rule(layout, told(query->options, "cyclic"));
    else if (!place_by_list(layout, list, error))
        return FALSE;
    if (layout->rows->len > 0)
        hr_notices_add(notices, "placement",
                       _("Memory figures are those of each rank’s socket, by the placement that "
                         "you gave."));
    return TRUE;
}

static int settled_socket(HrCpuChanges cpus, const HrTopology *topology, guint64 end)
{
    g_autofree guint64 *stays = g_new0(guint64, topology->n_sockets);
    guint64 whole = 0;
    for (const HrCpuChange *next = hr_cpu_changes_next(&cpus); next;) {
        HrCpuChange change = *next;
        next = hr_cpu_changes_next(&cpus);
        guint64 stay = (next ? next->time : MAX(end, change.time + 1)) - change.time;
        int socket = hr_topology_socket(topology, change.cpu);
        whole += stay;
        if (socket != UNKNOWN)
            stays[socket] += stay;
    }
    for (guint socket = 0; whole > 0 && socket < topology->n_sockets; socket++)
        if ((double)stays[socket] >= SETTLED_SHARE * (double)whole)
            return socket;
    return UNKNOWN;
}

static void place_by_cpu(Layout *layout, const HrTopology *topology, HrNotices *notices)
{
    const HrRecording *recording = layout->run->recording;
    guint placed = 0;
    for (guint i = 0; hr_recording_has(recording, HR_NEED_CPUS) && i < recording->input->n_threads;
         i++) {
        layout->sockets[i] =
            settled_socket(hr_cpu_changes(recording->activity, i), topology, recording->end);
        placed += layout->sockets[i] != UNKNOWN;
    }
    if (layout->rows->len == 0)
        return;

    if (placed > 0)
        hr_notices_add(notices, "placement",
                       _("Memory figures are those of each thread’s socket, by its CPU events."));
    guint others = layout->n_threads - placed;
    g_autofree char *text = g_strdup_printf(
        ngettext(
            "%u thread has no CPU events or moved between sockets, and has its node’s figures.",
            "%u threads have no CPU events or moved between sockets, and have their node’s "
            "figures.",
            others),
        others);
    if (others > 0)
        hr_recording_advise(recording, HR_NEED_CPUS, notices, "unplaced", text);
}

static gboolean place_by_inference(Layout *layout, HrNotices *notices)
{
    const HrInput *input = layout->run->input;
    const int *sockets = hr_run_inferred_sockets(layout->run);
    gboolean any = FALSE;
    for (guint i = 0; i < input->n_threads; i++) {
        layout->sockets[i] = sockets[input->threads[i].rank];
        any |= layout->sockets[i] != UNKNOWN;
    }
    if (any)
        hr_notices_add(notices, "placement",
                       _("The ranks’ sockets are inferred from how their cache misses follow each "
                         "socket’s reads, and their memory figures are those sockets’. If they ran "
                         "elsewhere, give the placement."));
    return any;
}

static double traffic(const HrSeries *series)
{
    HrSums sums = {0};
    hr_series_sum(series, 0, HR_TIME_END, &sums);
    return sums.integral[HR_METRIC_BANDWIDTH];
}

/* Of a socket with two memories, the one that carried more; NULL if it has no counters. */
static const HrSeries *socket_series(const Layout *layout, const Node *node, int socket)
{
    const HrSeries *best = NULL;
    for (guint i = node->first_row; i < node->first_row + node->n_rows; i++) {
        const HrSeries *series = layout->rows->pdata[i];
        if (series->row.socket == socket && (!best || traffic(series) > traffic(best)))
            best = series;
    }
    return best;
}

/* Whether the node's series is no single socket's. */
static gboolean is_whole(const Layout *layout, const Node *node)
{
    return node->n_rows > 1 ||
           (node->n_rows == 1 &&
            ((const HrSeries *)layout->rows->pdata[node->first_row])->row.socket == HR_WHOLE);
}

static const HrSeries *node_series(Layout *layout, Node *node)
{
    if (node->n_rows == 1)
        return layout->rows->pdata[node->first_row];
    if (node->n_rows > 1 && !node->whole) {
        const GPtrArray *wholes = hr_run_series(layout->run, HR_ROWS_NODES);
        for (guint i = 0; i < wholes->len; i++) {
            const HrSeries *series = wholes->pdata[i];
            layout->nodes[series->row.node].whole = series;
        }
    }
    return node->whole;
}

static gpointer find_series(gpointer data)
{
    const HrPlacement *placement = data;
    const HrInput *input = placement->run->input;
    g_auto(Layout) layout =
        layout_new(placement->run, hr_run_series(placement->run, HR_ROWS_SOCKETS));
    const HrSeries **series = g_new0(const HrSeries *, input->n_threads + 1);
    for (guint i = 0; i < input->n_threads; i++) {
        Node *node = &layout.nodes[input->threads[i].node];
        int socket = placement->sockets[i];
        if (is_program(placement->run, input->threads[i].program))
            series[i] = socket == UNKNOWN ? node_series(&layout, node)
                                          : socket_series(&layout, node, socket);
    }
    return (gpointer)series;
}

const HrSeries *const *hr_placement_series(const HrPlacement *placement)
{
    return (const HrSeries *const *)g_once(placement->series, find_series, (gpointer)placement);
}

gboolean hr_placement_prepare(const HrPlacement *placement, const HrQuery *query, GError **error)
{
    return !placement->has_nodes || hr_query_prepare_series(query, HR_ROWS_NODES, error);
}

static void fill(HrPlacement *placement, Layout *layout, const HrSelection *selection)
{
    const HrInput *input = layout->run->input;
    gboolean shared = FALSE, unmeasured = FALSE;
    for (guint i = 0; i < input->n_threads; i++) {
        const HrThread *thread = &input->threads[i];
        if (!is_program(layout->run, thread->program))
            continue;

        const Node *node = &layout->nodes[thread->node];
        int socket = layout->sockets[i];
        placement->has_nodes |= socket == UNKNOWN && node->n_rows > 1;
        if (hr_selection_has(selection->ranks, thread->rank) &&
            hr_selection_has(selection->nodes, thread->node) &&
            (socket == UNKNOWN || hr_selection_has(selection->sockets, socket))) {
            placement->selected[placement->n_selected++] = i;
            placement->is_selected[i] = TRUE;
            shared |= socket == UNKNOWN && node->n_sockets > 1;
            unmeasured |=
                socket == UNKNOWN ? node->n_rows == 0 : !socket_series(layout, node, socket);
            placement->whole_nodes |= socket == UNKNOWN && is_whole(layout, node);
        }
    }
    placement->sockets = g_steal_pointer(&layout->sockets);
    if (shared)
        hr_notices_add(placement->notices, "node-figures",
                       _("The trace does not say which socket each rank ran on, so memory figures "
                         "are the whole node’s: the bandwidth of all its sockets, and the latency "
                         "and stress of the most stressed. Give the placement to narrow them."));
    if (unmeasured && layout->rows->len > 0)
        hr_notices_add(placement->notices, "unmeasured-ranks",
                       _("Some ranks ran where no memory counters were read. Their time is "
                         "counted, but not in the memory figures."));
}

static HrPlacement *placement_new(const HrQuery *query)
{
    guint n_threads = query->run->input->n_threads;
    HrPlacement *placement = g_new(HrPlacement, 1);
    *placement =
        (HrPlacement){query->run, g_new0(GOnce, 1), .selected = g_new(guint32, n_threads),
                      .is_selected = g_new0(guint8, n_threads), .notices = hr_notices_new()};
    return placement;
}

HrPlacement *hr_placement_new_unplaced(const HrQuery *query, GError **error)
{
    if (query->selection->sockets)
        return hr_placement_new(query, error);
    g_autoptr(GPtrArray) none = g_ptr_array_new();
    g_auto(Layout) layout = layout_new(query->run, none);
    HrPlacement *placement = placement_new(query);
    fill(placement, &layout, query->selection);
    return placement;
}

HrPlacement *hr_placement_new(const HrQuery *query, GError **error)
{
    if (!hr_query_prepare_series(query, HR_ROWS_SOCKETS, error))
        return NULL;
    g_autoptr(HrPlacement) placement = placement_new(query);
    g_auto(Layout) layout = layout_new(query->run, hr_run_series(query->run, HR_ROWS_SOCKETS));
    gboolean given = hr_options_given(query->options, "placement");
    const HrTopology *topology = hr_options_value(query->options, "topology");
    if (!topology && hr_recording_has(query->run->recording, HR_NEED_CPUS))
        topology = query->run->input->topology;
    if (given && !place_as_told(&layout, query, placement->notices, error))
        return NULL;
    if (!given && topology)
        place_by_cpu(&layout, topology, placement->notices);
    if (!given && !topology)
        placement->inferred = place_by_inference(&layout, placement->notices);
    fill(placement, &layout, query->selection);
    placement->period = hr_readings_period(query->run->recording->readings);
    return g_steal_pointer(&placement);
}

gboolean hr_placement_has_sockets(HrRun *run, const HrOptions *options)
{
    if (hr_options_given(options, "placement") || hr_options_given(options, "topology"))
        return !told(options, "node");
    const int *sockets = hr_run_inferred_sockets(run);
    for (guint i = 0; i < run->input->n_ranks; i++)
        if (sockets[i] != UNKNOWN)
            return TRUE;
    return FALSE;
}

void hr_placement_free(HrPlacement *placement)
{
    g_free((gpointer)placement->series->retval);
    g_free(placement->series);
    g_free(placement->sockets);
    g_free(placement->selected);
    g_free(placement->is_selected);
    g_ptr_array_unref(placement->notices);
    g_free(placement);
}

void hr_placement_name_bandwidth(const HrPlacement *placement, HrTable *table)
{
    int column = hr_table_column(table, "bandwidth_gb_s");
    if (column >= 0 && placement->whole_nodes)
        table->columns[column].title = HR_NODE_BANDWIDTH;
}

void hr_placement_explain_short(const HrPlacement *placement, HrNotices *notices)
{
    if (hr_notices_find(notices, "unresolved"))
        return;
    g_autofree char *period = hr_format_time((double)placement->period);
    hr_notices_add(notices, "unresolved",
                   _("The memory counters were read every %s. Code marked “too short” mostly "
                     "runs for less, so its memory figures also reflect what ran around it."),
                   period);
}
