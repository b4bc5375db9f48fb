/* Infers which socket each rank ran on. At each moment, a socket's share of its node's reads should
 * be its ranks' share of the node's misses. A layout's error is the mean square of the differences,
 * and the best layout is believed only if every other that is found has a clearly larger one. */
#include "analysis/scope/misses.h"
#include "base/parallel.h"

/* A long run is looked at in this many places, so that the cost does not grow with it. */
#define MOST_STEPS 256
/* With more ranks on a node, one rank's share is lost in the others' errors. */
#define MOST_RANKS 256

/* Misses that are under a third of the reads, or twice as many, do not stand for them. */
#define LEAST_EXPLAINED (1 / 3.0)
#define MOST_EXPLAINED 2.0
/* No layout is believed that is off by a tenth of the reads, on each of two sockets. */
#define MOST_ERROR (2 * 0.1 * 0.1)

/* How much of a rank's reads go to other sockets is unknown, so a layout may take any of these. */
static const double remote_shares[] = {0, 0.05, 0.1};
#define N_REMOTE G_N_ELEMENTS(remote_shares)

/* Prefetches and the system's own reads shift a socket's share p by about this times √(p (1 - p)),
 * however long the run. It is added to every error, so that a lucky fit is no margin. */
#define BIAS 0.04
/* The next best layout's error must be this many times the best's. Over few steps it must be more:
 * the ratio's logarithm, times the steps, must reach the second figure. */
#define CLEAR_RATIO 1.5
#define CLEAR_EVIDENCE 15

/* Searches start from the usual layouts, and then from random ones, to find distant rivals. */
enum {
    START_IN_ORDER,
    START_BLOCK,
    START_CYCLIC,
    USUAL_STARTS,
    ALL_STARTS = 32
};

/* One node. Its n members are the ranks and then the sockets, each a vector of shares over time. */
typedef struct {
    guint n_ranks, n_sockets, n;
    double *products; /* n × n: the mean of each two members' product, weighted by the reads */
    double *means;    /* of each member */
    double n_steps;   /* as many equal steps would tell as much */
} Node;

typedef struct {
    const Node *node;
    int sockets[MOST_RANKS];
    double *excess; /* [socket * n + member]: the product of the member and the socket's error */
    double error;
} Layout;

/* A rank goes to a socket, and `other`, unless it is negative, comes from there in exchange. */
typedef struct {
    int rank, socket, other;
    double cost;
} Change;

static inline double product(const Node *node, guint a, guint b)
{
    return node->products[a * node->n + b];
}

/* Adds a multiple of a member to a socket's error. */
static void shift(Layout *layout, guint member, int socket, double times)
{
    const Node *node = layout->node;
    double *excess = layout->excess + (gsize)socket * node->n;
    layout->error += times * (2 * excess[member] + times * product(node, member, member));
    for (guint i = 0; i < node->n; i++)
        excess[i] += times * product(node, member, i);
}

static void move(Layout *layout, guint rank, int socket)
{
    shift(layout, rank, layout->sockets[rank], -1);
    shift(layout, rank, socket, 1);
    layout->sockets[rank] = socket;
}

static inline double cost_of_move(const Layout *layout, guint rank, int socket)
{
    const Node *node = layout->node;
    return 2 * (layout->excess[socket * node->n + rank] -
                layout->excess[layout->sockets[rank] * node->n + rank] + product(node, rank, rank));
}

static Change cheapest_change(const Layout *layout)
{
    const Node *node = layout->node;
    Change best = {.cost = INFINITY};
    for (int rank = 0; rank < (int)node->n_ranks; rank++) {
        int own = layout->sockets[rank];
        for (int socket = 0; socket < (int)node->n_sockets; socket++)
            if (socket != own && cost_of_move(layout, rank, socket) < best.cost)
                best = (Change){rank, socket, -1, cost_of_move(layout, rank, socket)};
        for (int other = 0; other < rank; other++) {
            int socket = layout->sockets[other];
            double cost = cost_of_move(layout, rank, socket) + cost_of_move(layout, other, own) -
                          4 * product(node, rank, other);
            if (socket != own && cost < best.cost)
                best = (Change){rank, socket, other, cost};
        }
    }
    return best;
}

/* `stray` is the share of the reads that falls on each socket whatever the layout. */
static void lay_out(Layout *layout, guint start, double stray, GRand *random)
{
    const Node *node = layout->node;
    memset(layout->excess, 0, sizeof(double) * node->n * node->n_sockets);
    layout->error = 0;
    for (guint socket = 0; socket < node->n_sockets; socket++)
        for (guint read = 0; read < node->n_sockets; read++)
            shift(layout, node->n_ranks + read, socket,
                  (stray - (read == socket)) / (1 - stray * node->n_sockets));

    /* In order, ranks fill each socket until it has its share. */
    guint filling = 0;
    double room = node->means[node->n_ranks];
    for (guint rank = 0; rank < node->n_ranks; rank++) {
        while (filling + 1 < node->n_sockets && room < node->means[rank] / 2)
            room += node->means[node->n_ranks + ++filling];
        room -= node->means[rank];
        layout->sockets[rank] = start == START_IN_ORDER ? filling
                                : start == START_BLOCK  ? rank * node->n_sockets / node->n_ranks
                                : start == START_CYCLIC ? rank % node->n_sockets
                                                        : g_rand_int(random) % node->n_sockets;
        shift(layout, rank, layout->sockets[rank], 1);
    }
}

/* Improves the layout while one change can, and returns the error of its best neighbour. */
static double improve(Layout *layout)
{
    const double rounding = 1e-9;
    Change change;
    while ((change = cheapest_change(layout)).cost < -rounding) {
        if (change.other >= 0)
            move(layout, change.other, layout->sockets[change.rank]);
        move(layout, change.rank, change.socket);
    }
    return layout->error + change.cost;
}

static gboolean is_clear(const Node *node, double error, double rival)
{
    double bias = 1e-9; /* for a perfect fit with all on one socket */
    for (const double *share = node->means + node->n_ranks; share < node->means + node->n; share++)
        bias += BIAS * BIAS * *share * (1 - *share);
    double ratio = (rival + bias) / (error + bias);
    return error < MOST_ERROR && ratio >= CLEAR_RATIO &&
           node->n_steps * log(ratio) >= CLEAR_EVIDENCE;
}

/* Fills `best` with the best layout, and says whether it is clearly so. */
static gboolean search(const Node *node, int *best)
{
    g_autofree double *excess = g_new(double, (gsize)node->n * node->n_sockets);
    g_autoptr(GRand) random = g_rand_new_with_seed(0);
    Layout layout = {node, .excess = excess};
    gsize size = node->n_ranks * sizeof *best;
    double error = INFINITY, rival = INFINITY;
    for (guint i = 0; i < ALL_STARTS * N_REMOTE; i++) {
        if (i == USUAL_STARTS * N_REMOTE && !is_clear(node, error, rival))
            return FALSE;
        double stray = remote_shares[i % N_REMOTE] / (node->n_sockets - 1);
        double scale = pow(1 - stray * node->n_sockets, 2);
        lay_out(&layout, i / N_REMOTE, stray, random);
        double neighbour = scale * improve(&layout), own = scale * layout.error;
        if (i > 0 && memcmp(best, layout.sockets, size) == 0) {
            rival = MIN(rival, neighbour);
        } else if (own < error) {
            rival = MIN(error, neighbour);
            memcpy(best, layout.sockets, size);
        } else {
            rival = MIN(rival, own);
        }
        error = MIN(error, own);
    }
    return is_clear(node, error, rival);
}

/* Turns each member's bytes in each step into the node's figures. Steps that are not `usable` are
 * left out. Fails if the misses cannot stand for the reads. */
static gboolean compare_members(Node *node, double *bytes, const gboolean *usable, guint n_steps)
{
    double all_misses = 0, all_reads = 0, squares = 0;
    for (guint step = 0; step < n_steps; step++) {
        double totals[2] = {0}; /* of the ranks, and of the sockets */
        for (guint i = 0; i < node->n; i++)
            totals[i >= node->n_ranks] += bytes[i * n_steps + step];
        double reads = usable[step] && totals[0] > 0 ? totals[1] : 0;
        all_misses += reads > 0 ? totals[0] : 0;
        all_reads += reads;
        squares += reads * reads;
        for (guint i = 0; i < node->n; i++) {
            double share = reads > 0 ? bytes[i * n_steps + step] / totals[i >= node->n_ranks] : 0;
            node->means[i] += share * reads;
            bytes[i * n_steps + step] = share * sqrt(reads);
        }
    }
    if (!(all_misses > LEAST_EXPLAINED * all_reads && all_misses < MOST_EXPLAINED * all_reads))
        return FALSE;

    node->n_steps = all_reads * all_reads / squares;
    for (guint a = 0; a < node->n; a++) {
        node->means[a] /= all_reads;
        for (guint b = 0; b <= a; b++) {
            double sum = 0;
            for (guint step = 0; step < n_steps; step++)
                sum += bytes[a * n_steps + step] * bytes[b * n_steps + step];
            node->products[a * node->n + b] = node->products[b * node->n + a] = sum / all_reads;
        }
    }
    return TRUE;
}

typedef struct {
    const HrRecording *recording;
    const GPtrArray *rows, *nodes;
    HrSteps steps;
    int *sockets;
} Job;

/* A step is usable only if the rank's misses were counted for most of it. */
static void measure_rank(const Job *job, const HrRank *rank, double *bytes, gboolean *usable)
{
    double counted[MOST_STEPS] = {0};
    hr_misses_add(job->recording->activity, rank, job->steps, bytes, counted);
    for (guint step = 0; step < job->steps.n; step++) {
        bytes[step] *= HR_MISS_BYTES;
        usable[step] &= 2 * counted[step] > (double)job->steps.length;
    }
}

/* And only if the socket's reads were counted for all of it. */
static void measure_socket(const Job *job, const HrSeries *series, double *bytes, gboolean *usable)
{
    for (guint step = 0; step < job->steps.n; step++) {
        HrSums sums = {0};
        guint64 from = step * job->steps.stride;
        hr_series_sum(series, from, from + job->steps.length, &sums);
        bytes[step] += sums.integral[HR_METRIC_READ] * 1e9;
        usable[step] &= sums.seconds * HR_SECOND > 0.99 * (double)job->steps.length;
    }
}

/* Works on the node whose last row that is. */
static void infer_node(gsize last, gpointer data)
{
    const Job *job = data;
    const HrInput *input = job->recording->input;
    const HrSeries *const *rows = (const HrSeries *const *)job->rows->pdata;
    guint number = rows[last]->row.node, n_threads = 0;
    const GPtrArray *tenants = job->nodes->pdata[number];
    const HrRank *const *ranks = (const HrRank *const *)tenants->pdata;
    Node node = {tenants->len, rows[last]->row.socket + 1};
    if (node.n_sockets < 2 || node.n_ranks > MOST_RANKS ||
        (last + 1 < job->rows->len && rows[last + 1]->row.node == number))
        return;
    for (guint i = 0; i < node.n_ranks; i++)
        n_threads += ranks[i]->n_threads;
    /* The threads of so few ranks may well span the sockets. */
    if (node.n_ranks == 0 || (node.n_ranks < node.n_sockets && n_threads > node.n_ranks))
        return;

    gsize n_steps = job->steps.n;
    node.n = node.n_ranks + node.n_sockets;
    g_autofree double *bytes = g_new0(double, node.n *n_steps);
    gboolean usable[MOST_STEPS];
    for (guint step = 0; step < n_steps; step++)
        usable[step] = TRUE;
    for (guint i = 0; i < node.n_ranks; i++)
        measure_rank(job, ranks[i], bytes + i * n_steps, usable);
    for (gsize i = last + 1; i-- > 0 && rows[i]->row.node == number;)
        measure_socket(job, rows[i], bytes + (node.n_ranks + rows[i]->row.socket) * n_steps,
                       usable);

    g_autofree double *products = node.products = g_new(double, (gsize)node.n *node.n);
    g_autofree double *means = node.means = g_new0(double, node.n);
    int best[MOST_RANKS];
    if (compare_members(&node, bytes, usable, n_steps) && search(&node, best))
        for (guint i = 0; i < node.n_ranks; i++)
            job->sockets[ranks[i] - input->ranks] = best[i];
}

static gpointer sockets_new(gconstpointer from, guint number, GCancellable *cancellable,
                            GError **error)
{
    HrRun *run = (HrRun *)from;
    const HrRecording *recording = run->recording;
    int *sockets = g_new(int, run->input->n_ranks + 1);
    for (guint i = 0; i < run->input->n_ranks; i++)
        sockets[i] = HR_WHOLE;
    guint64 period = hr_readings_period(recording->readings);
    if (period == 0 || period > recording->end || !hr_recording_has(recording, HR_NEED_MISSES))
        return sockets;

    guint64 stride = MAX(period, recording->end / MOST_STEPS + 1);
    g_autoptr(GPtrArray) nodes = hr_ranks_by_node(recording);
    Job job = {recording,
               hr_run_series(run, HR_ROWS_SOCKETS),
               nodes,
               {stride, period, recording->end / stride},
               sockets};
    hr_parallel_for(job.rows->len, infer_node, &job);
    return sockets;
}

const int *hr_run_inferred_sockets(HrRun *run)
{
    static const HrCached sockets = {sockets_new, g_free};
    return hr_cache_get(run->cache, &sockets, 0, run, NULL, NULL);
}
