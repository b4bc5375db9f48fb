#include "analysis/program/placement.h"

#include "analysis/program/program.h"
#include "base/units.h"
#include "platform/topology.h"

#define UNKNOWN (-1)

/* A thread that moves between sockets belongs to one only if it stays there this much. */
#define SETTLED_SHARE 0.9

const HrOption hr_placement_options[] = {
    {"placement", "HOW",
     N_("Which socket each rank ran on: block, cyclic or a list such as 0,0,1,1")},
    {"topology", "FILE", N_("A node’s hwloc XML file, to place threads by their CPU events")},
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

static Layout layout_new(HrRun *run)
{
    const HrTrace *trace = run->trace;
    Layout layout = {run, hr_run_series(run, HR_ROWS_SOCKETS), g_new0(Node, trace->n_nodes),
                     .sockets = g_new0(int, trace->n_threads)};
    for (guint i = 0; i < trace->n_threads; i++)
        layout.sockets[i] = UNKNOWN;

    for (const HrTask *task = trace->tasks; task < trace->tasks + trace->n_tasks; task++) {
        if (!is_program(run, task->app))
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
    const HrTrace *trace = layout->run->trace;
    for (const HrTask *task = trace->tasks; task < trace->tasks + trace->n_tasks; task++) {
        Node *node = &layout->nodes[task->node];
        if (!is_program(layout->run, task->app) || node->n_sockets == 0)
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

static GArray *parse_list(const char *text, GError **error)
{
    g_auto(GStrv) words = g_strsplit_set(text, ",; \t", -1);
    g_autoptr(GArray) list = g_array_new(FALSE, FALSE, sizeof(int));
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
            _("“%s” is not a placement. Give block, cyclic, or each rank’s socket, as in 0,0,1,1."),
            text);
    return NULL;
}

/* The list has a socket for every rank or thread of the run, or for every rank of the fullest
 * node, and then serves each node. */
static gboolean place_by_list(Layout *layout, const GArray *list, GError **error)
{
    const HrTrace *trace = layout->run->trace;
    guint fullest = 0;
    for (guint i = 0; i < trace->n_nodes; i++)
        fullest = MAX(fullest, layout->nodes[i].n_ranks);
    if (list->len != layout->n_ranks && list->len != layout->n_threads && list->len != fullest)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("The placement’s length is %u. Give a socket for each rank of the run "
                         "(%u), each rank of a node (%u), or each thread (%u)."),
                       list->len, layout->n_ranks, fullest, layout->n_threads);

    guint ranks = 0, threads = 0;
    for (const HrTask *task = trace->tasks; task < trace->tasks + trace->n_tasks; task++) {
        Node *node = &layout->nodes[task->node];
        if (!is_program(layout->run, task->app))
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
                               socket, trace->node_names[task->node], node->n_sockets - 1);
            layout->sockets[task->first_thread + i] = socket;
        }
        node->ranks_placed++;
        ranks++;
    }
    return TRUE;
}

static gboolean place_as_told(Layout *layout, const char *how, HrNotices *notices, GError **error)
{
    gboolean cyclic = g_ascii_strcasecmp(how, "cyclic") == 0;
    if (cyclic || g_ascii_strcasecmp(how, "block") == 0) {
        place_by_rule(layout, cyclic);
    } else {
        g_autoptr(GArray) list = parse_list(how, error);
        if (!list || !place_by_list(layout, list, error))
            return FALSE;
    }
    if (layout->rows->len > 0)
        hr_notices_add(notices, "placement",
                       _("Memory figures are those of each rank’s socket, by the placement that "
                         "you gave."));
    return TRUE;
}

static int settled_socket(const HrActivity *activity, const HrTopology *topology, guint64 end)
{
    if (activity->cpus.n == 0)
        return UNKNOWN;

    g_autofree guint64 *stays = g_new0(guint64, topology->n_sockets);
    const HrCpuChange *cpus = activity->cpus.at;
    end = MAX(end, cpus[activity->cpus.n - 1].time + 1);
    for (guint32 i = 0; i < activity->cpus.n; i++) {
        int socket = hr_topology_socket(topology, cpus[i].cpu);
        if (socket != UNKNOWN)
            stays[socket] += (i + 1 < activity->cpus.n ? cpus[i + 1].time : end) - cpus[i].time;
    }
    for (guint socket = 0; socket < topology->n_sockets; socket++)
        if ((double)stays[socket] >= SETTLED_SHARE * (double)(end - cpus[0].time))
            return socket;
    return UNKNOWN;
}

static gboolean place_by_cpu(Layout *layout, const char *path, HrNotices *notices, GError **error)
{
    g_autoptr(HrTopology) topology = hr_topology_read(path, error);
    if (!topology)
        return FALSE;

    const HrRecording *recording = layout->run->recording;
    const HrProgram *program = hr_program_get(recording);
    guint placed = 0;
    for (guint i = 0; program && i < program->n_threads; i++) {
        layout->sockets[i] = settled_socket(&program->threads[i], topology, recording->end);
        placed += layout->sockets[i] != UNKNOWN;
    }
    if (layout->rows->len == 0)
        return TRUE;

    if (placed > 0)
        hr_notices_add(notices, "placement",
                       _("Memory figures are those of each thread’s socket, by its CPU events."));
    guint others = layout->n_threads - placed;
    if (others > 0)
        hr_notices_add(notices, "unplaced",
                       ngettext("%u thread has no CPU events or moved between sockets, and has its "
                                "node’s figures. <cpu-events> in extrae.xml records them.",
                                "%u threads have no CPU events or moved between sockets, and have "
                                "their node’s figures. <cpu-events> in extrae.xml records them.",
                                others),
                       others);
    return TRUE;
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

static void fill(HrPlacement *placement, Layout *layout, const HrSelection *selection)
{
    const HrTrace *trace = layout->run->trace;
    gboolean shared = FALSE, unmeasured = FALSE;
    for (guint i = 0; i < trace->n_threads; i++) {
        const HrThread *thread = &trace->threads[i];
        if (!is_program(layout->run, thread->app))
            continue;

        Node *node = &layout->nodes[thread->node];
        int socket = layout->sockets[i];
        placement->series[i] =
            socket == UNKNOWN ? node_series(layout, node) : socket_series(layout, node, socket);
        if (hr_selection_has(selection->ranks, thread->task) &&
            hr_selection_has(selection->nodes, thread->node) &&
            (socket == UNKNOWN || hr_selection_has(selection->sockets, socket))) {
            placement->selected[placement->n_selected++] = i;
            placement->is_selected[i] = TRUE;
            shared |= socket == UNKNOWN && node->n_sockets > 1;
            unmeasured |= !placement->series[i];
        }
    }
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

HrPlacement *hr_placement_new(const HrQuery *query, GError **error)
{
    guint n_threads = query->run->trace->n_threads;
    g_autoptr(HrPlacement) placement = g_new(HrPlacement, 1);
    *placement = (HrPlacement){.series = g_new0(const HrSeries *, n_threads),
                               .selected = g_new(guint32, n_threads),
                               .is_selected = g_new0(guint8, n_threads),
                               .notices = hr_notices_new()};

    g_auto(Layout) layout = layout_new(query->run);
    const char *how = hr_query_get(query, "placement", NULL);
    const char *topology = hr_query_get(query, "topology", NULL);
    if (how && !place_as_told(&layout, how, placement->notices, error))
        return NULL;
    if (!how && topology && !place_by_cpu(&layout, topology, placement->notices, error))
        return NULL;

    fill(placement, &layout, query->selection);
    placement->period = hr_recording_period(query->run->recording);
    return g_steal_pointer(&placement);
}

void hr_placement_free(HrPlacement *placement)
{
    g_free(placement->series);
    g_free(placement->selected);
    g_free(placement->is_selected);
    g_ptr_array_unref(placement->notices);
    g_free(placement);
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
