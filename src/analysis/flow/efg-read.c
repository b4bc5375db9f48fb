/* Parses and checks an .efg file, and replays a rank's calls from it. */
#include "analysis/flow/efg.h"

#include "base/gzip.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* All graphs share the arrays, so that memory stays in proportion to the text. */
typedef struct {
    guint32 n_calls;
    guint first_node, first_edge, first_branch;
} Graph;

typedef struct {
    guint32 rank, graph;
} Rank;

struct HrEfg {
    char *name;
    GStringChunk *strings;
    GPtrArray *lines;   /* by signature */
    GArray *graphs;     /* Graph, and one more that marks the arrays' ends */
    GArray *signatures; /* guint32, of the nodes after the start */
    GArray *edges;      /* HrFlowEdge */
    GArray *branches;   /* HrBranch */
    GArray *ranks;      /* Rank, rising */
};

/* What is left of a line. */
typedef struct {
    const char *at, *end;
} Line;

static gboolean take(Line *line, const char *word)
{
    gsize length = strlen(word);
    if ((gsize)(line->end - line->at) < length || memcmp(line->at, word, length) != 0)
        return FALSE;
    line->at += length;
    return TRUE;
}

/* Reads the separator and then a number below `limit`. */
static gboolean take_number(Line *line, const char *separator, guint32 limit, guint32 *number)
{
    if (!take(line, separator))
        return FALSE;
    const char *start = line->at;
    guint64 value = 0;
    for (; line->at < line->end && g_ascii_isdigit(*line->at) && value < limit; line->at++)
        value = value * 10 + (*line->at - '0');
    *number = value;
    return line->at > start && value < limit;
}

/* Replayed lines go to terminals, so they may hold no escape sequences. */
static gboolean read_call(HrEfg *efg, Line *line)
{
    gsize length = line->end - line->at;
    if (length == 0 || !g_utf8_validate_len(line->at, length, NULL))
        return FALSE;
    g_ptr_array_add(efg->lines, g_string_chunk_insert_len(efg->strings, line->at, length));
    for (; line->at < line->end; line->at = g_utf8_next_char(line->at)) {
        if (*line->at != '\t' && g_unichar_iscntrl(g_utf8_get_char(line->at)))
            return FALSE;
    }
    return TRUE;
}

static void start_graph(HrEfg *efg, guint32 n_calls)
{
    Graph graph = {n_calls, efg->signatures->len, efg->edges->len, efg->branches->len};
    g_array_append_val(efg->graphs, graph);
}

static gboolean read_graph(HrEfg *efg, Line *line)
{
    guint32 n_calls = 0, signature = 0;
    if (!take_number(line, " ", HR_FLOW_NONE, &n_calls))
        return FALSE;
    start_graph(efg, n_calls);
    for (; line->at < line->end; signature++) {
        if (take(line, " +") ? signature >= efg->lines->len
                             : !take_number(line, " ", efg->lines->len, &signature))
            return FALSE;
        g_array_append_val(efg->signatures, signature);
    }
    return TRUE;
}

/* "first,length" or "first,last,stride,length". No figure can exceed the number of calls. */
static gboolean read_branch(Line *line, guint32 n_calls, HrBranch *branch)
{
    guint32 limit = n_calls + 1;
    if (!take_number(line, " ", limit, &branch->first) ||
        !take_number(line, ",", limit, &branch->length))
        return FALSE;
    branch->last = branch->first;
    branch->stride = 1;
    if (line->at < line->end && *line->at == ',') {
        branch->last = branch->length;
        if (!take_number(line, ",", limit, &branch->stride) ||
            !take_number(line, ",", limit, &branch->length))
            return FALSE;
    }
    return branch->first > 0 && branch->last >= branch->first && branch->length > 0 &&
           branch->stride > 0 && (branch->last - branch->first) % branch->stride == 0;
}

static gboolean read_edge(HrEfg *efg, Line *line)
{
    if (efg->graphs->len == 0)
        return FALSE;
    const Graph *graph = &g_array_index(efg->graphs, Graph, efg->graphs->len - 1);
    guint32 n_nodes = efg->signatures->len - graph->first_node + 1;
    HrFlowEdge edge = {0};
    if (!take_number(line, " ", n_nodes, &edge.from) ||
        !take_number(line, " ", n_nodes, &edge.to) || edge.to == HR_FLOW_START)
        return FALSE;

    while (line->at < line->end) {
        HrBranch branch = {efg->edges->len - graph->first_edge};
        if (!read_branch(line, graph->n_calls, &branch))
            return FALSE;
        g_array_append_val(efg->branches, branch);
    }
    g_array_append_val(efg->edges, edge);
    return TRUE;
}

static gboolean read_rank(HrEfg *efg, Line *line)
{
    Rank rank = {0};
    guint n = efg->ranks->len;
    if (!take_number(line, " ", HR_FLOW_NONE, &rank.rank) ||
        !take_number(line, " ", efg->graphs->len, &rank.graph) ||
        (n > 0 && rank.rank <= g_array_index(efg->ranks, Rank, n - 1).rank))
        return FALSE;
    g_array_append_val(efg->ranks, rank);
    return line->at == line->end;
}

static gboolean read_record(HrEfg *efg, Line *line)
{
    if (take(line, "call "))
        return read_call(efg, line);
    if (take(line, "graph"))
        return read_graph(efg, line);
    if (take(line, "edge"))
        return read_edge(efg, line);
    return take(line, "rank") && read_rank(efg, line);
}

static gboolean fail_foreign(GError **error, const char *name)
{
    return hr_fail(error, HR_ERROR_INPUT,
                   _("%s is not an event flow graph. Make one with “headroom-cli flow TRACE -o "
                     "FILE.efg”."),
                   name);
}

static gboolean fail_damaged(GError **error, const char *name)
{
    return hr_fail(error, HR_ERROR_INPUT,
                   _("%s is damaged or cut short. Save it again from the trace."), name);
}

/* Passes over the first line of the text. */
static gboolean read_version(Line *text, const char *name, GError **error)
{
    guint32 version = 0;
    if (!take_number(text, HR_EFG_MAGIC " ", HR_FLOW_NONE, &version) || version == 0)
        return fail_foreign(error, name);
    if (version > HR_EFG_VERSION) {
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s is in version %u of the .efg format, but this Headroom reads only up "
                         "to version %d. Use a newer Headroom."),
                       name, version, HR_EFG_VERSION);
    }
    return take(text, "\n") || fail_damaged(error, name);
}

static gboolean read_records(HrEfg *efg, Line text, GError **error)
{
    for (guint number = 2; !take(&text, "end\n"); number++) {
        Line line = {text.at, memchr(text.at, '\n', text.end - text.at)};
        if (!line.end)
            return fail_damaged(error, efg->name);
        text.at = line.end + 1;
        if (!read_record(efg, &line)) {
            return hr_fail(error, HR_ERROR_INPUT,
                           _("%s, line %u: the record is damaged. Save the file again from the "
                             "trace."),
                           efg->name, number);
        }
    }
    start_graph(efg, 0);
    return text.at == text.end || fail_damaged(error, efg->name);
}

HrEfg *hr_efg_parse(const char *text, gsize size, const char *name, GError **error)
{
    Line rest = {text, text + size};
    if (!read_version(&rest, name, error))
        return NULL;

    g_autoptr(HrEfg) efg = g_new(HrEfg, 1);
    *efg = (HrEfg){g_strdup(name),
                   g_string_chunk_new(4096),
                   g_ptr_array_new(),
                   g_array_new(FALSE, FALSE, sizeof(Graph)),
                   g_array_new(FALSE, FALSE, sizeof(guint32)),
                   g_array_new(FALSE, FALSE, sizeof(HrFlowEdge)),
                   g_array_new(FALSE, FALSE, sizeof(HrBranch)),
                   g_array_new(FALSE, FALSE, sizeof(Rank))};
    return read_records(efg, rest, error) ? g_steal_pointer(&efg) : NULL;
}

/* Looks at the first line early, so that a large file of another kind is not unpacked. */
static gboolean unpack(HrGzip *gzip, GString *text, const char *path, GError **error)
{
    char block[1 << 16];
    for (gsize size = sizeof block; size == sizeof block;) {
        if (!hr_gzip_read(gzip, block, sizeof block, &size, NULL) || hr_gzip_cut_short(gzip))
            return fail_damaged(error, path);
        if (text->len == 0 && !read_version(&(Line){block, block + size}, path, error))
            return FALSE;
        if (text->len + size > HR_EFG_MAX_SIZE) {
            return hr_fail(error, HR_ERROR_LIMIT,
                           _("%s unpacks to more than the %zu MiB that an .efg file can hold."),
                           path, HR_EFG_MAX_SIZE >> 20);
        }
        g_string_append_len(text, block, size);
    }
    return TRUE;
}

static gboolean read_text(int fd, GString *text, const char *path, GError **error)
{
    struct stat status;
    if (fd < 0 || fstat(fd, &status) != 0)
        return hr_fail_errno(error, path);
    g_autofree HrGzip *gzip =
        S_ISREG(status.st_mode) ? hr_gzip_new(fd, path, status.st_size) : NULL;
    return gzip ? unpack(gzip, text, path, error) : fail_foreign(error, path);
}

HrEfg *hr_efg_read(const char *path, GError **error)
{
    g_autoptr(GString) text = g_string_new(NULL);
    int fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    gboolean whole = read_text(fd, text, path, error);
    if (fd >= 0)
        close(fd);
    return whole ? hr_efg_parse(text->str, text->len, path, error) : NULL;
}

void hr_efg_free(HrEfg *efg)
{
    g_free(efg->name);
    g_string_chunk_free(efg->strings);
    g_ptr_array_unref(efg->lines);
    g_array_unref(efg->graphs);
    g_array_unref(efg->signatures);
    g_array_unref(efg->edges);
    g_array_unref(efg->branches);
    g_array_unref(efg->ranks);
    g_free(efg);
}

static void add_edge(HrFlowGraph *graph, HrFlowEdge edge)
{
    HrFlowNode *from = hr_flow_node(graph, edge.from);
    from->last_exit = graph->edges->len;
    from->n_exits++;
    g_array_append_val(graph->edges, edge);
}

static HrFlowGraph *unfold_graph(const HrEfg *efg, const Graph *stored)
{
    HrFlowGraph *graph = hr_flow_graph_new(NULL, 0, NULL);
    for (guint i = stored[0].first_node; i < stored[1].first_node; i++) {
        HrFlowNode node = {g_array_index(efg->signatures, guint32, i), .last_exit = HR_FLOW_NONE};
        g_array_append_val(graph->nodes, node);
    }
    for (guint i = stored[0].first_edge; i < stored[1].first_edge; i++)
        add_edge(graph, g_array_index(efg->edges, HrFlowEdge, i));
    for (guint32 node = 0; node + 1 < graph->nodes->len; node++) {
        if (hr_flow_node(graph, node)->n_exits == 0)
            add_edge(graph, (HrFlowEdge){node, node + 1});
    }
    return graph;
}

static const Graph *find_rank(const HrEfg *efg, guint32 rank, GError **error)
{
    const Rank *ranks = (const Rank *)(gconstpointer)efg->ranks->data;
    guint n = efg->ranks->len;
    for (guint i = 0; i < n; i++) {
        if (ranks[i].rank == rank)
            return &g_array_index(efg->graphs, Graph, ranks[i].graph);
    }
    if (n == 0) {
        hr_fail(error, HR_ERROR_INPUT, _("%s holds no ranks."), efg->name);
    } else {
        hr_fail(error, HR_ERROR_INPUT, _("%s has no rank %u. Its first is %u and its last is %u."),
                efg->name, rank, ranks[0].rank, ranks[n - 1].rank);
    }
    return NULL;
}

gboolean hr_efg_replay(const HrEfg *efg, guint32 rank, HrReplayFunc func, gpointer data,
                       GError **error)
{
    const Graph *stored = find_rank(efg, rank, error);
    if (!stored)
        return FALSE;
    g_autoptr(HrFlowGraph) graph = unfold_graph(efg, stored);
    g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(HrBranch));
    for (guint i = stored[0].first_branch; i < stored[1].first_branch; i++)
        g_array_append_val(branches, g_array_index(efg->branches, HrBranch, i));

    g_autoptr(HrReplay) replay = hr_replay_new(graph, branches);
    for (guint32 i = 0; i < stored->n_calls; i++) {
        guint32 signature = hr_replay_next(replay);
        if (signature == HR_FLOW_NONE)
            return fail_damaged(error, efg->name);
        if (!func(efg->lines->pdata[signature], data))
            break;
    }
    return TRUE;
}
