/* Writes an .efg file, in which each call and each distinct graph appears once. */
#include "analysis/flow/efg.h"

#include "base/digits.h"

struct HrEfgWriter {
    const char *const *lines;
    const guint8 *traits;
    GString *text;
    GHashTable *calls;  /* each signature so far, to its number in the file plus 1 */
    GHashTable *graphs; /* the text of each graph so far, likewise */
};

HrEfgWriter *hr_efg_writer_new(const char *const *lines, const guint8 *traits)
{
    HrEfgWriter *writer = g_new(HrEfgWriter, 1);
    *writer = (HrEfgWriter){lines, traits, g_string_new(NULL), g_hash_table_new(NULL, NULL),
                            g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL)};
    g_string_printf(writer->text, "%s %d\n", HR_EFG_MAGIC, HR_EFG_VERSION);
    return writer;
}

void hr_efg_writer_free(HrEfgWriter *writer)
{
    g_string_free(writer->text, TRUE);
    g_hash_table_unref(writer->calls);
    g_hash_table_unref(writer->graphs);
    g_free(writer);
}

static void append_number(GString *text, char separator, guint32 number)
{
    char digits[HR_DIGITS_ROOM + 1] = {separator};
    g_string_append_len(text, digits, hr_put_digits(digits + 1, number) - digits);
}

static void append_branch(GString *text, const HrBranch *branch)
{
    append_number(text, ' ', branch->first);
    if (branch->last > branch->first) {
        append_number(text, ',', branch->last);
        append_number(text, ',', branch->stride);
    }
    append_number(text, ',', branch->length);
}

/* An edge to the next node in line is not written if its node has no other exit. */
static gboolean is_implied(const HrFlowGraph *graph, const HrFlowEdge *edge)
{
    return hr_flow_node(graph, edge->from)->n_exits == 1 && edge->to == edge->from + 1;
}

/* Calls are written when they are first used, so most nodes' numbers simply count on. */
static guint32 number_call(HrEfgWriter *writer, guint32 signature)
{
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(writer->calls, GUINT_TO_POINTER(signature)));
    if (!known) {
        known = g_hash_table_size(writer->calls) + 1;
        g_hash_table_insert(writer->calls, GUINT_TO_POINTER(signature), GUINT_TO_POINTER(known));
        g_string_append_printf(writer->text, "call %s\n", writer->lines[signature]);
    }
    return known - 1;
}

static char *describe_graph(HrEfgWriter *writer, const HrFlowGraph *graph, const GArray *branches)
{
    GString *text = g_string_new("graph");
    append_number(text, ' ', graph->n_calls);
    for (guint32 node = 1, expected = 0; node < graph->nodes->len; node++) {
        guint32 call = number_call(writer, hr_flow_node(graph, node)->signature);
        if (call == expected)
            g_string_append(text, " +");
        else
            append_number(text, ' ', call);
        expected = call + 1;
    }

    guint next = 0;
    for (guint32 id = 0; id < graph->edges->len; id++) {
        const HrFlowEdge *edge = hr_flow_edge(graph, id);
        if (is_implied(graph, edge))
            continue;
        g_string_append(text, "\nedge");
        append_number(text, ' ', edge->from);
        append_number(text, ' ', edge->to);
        for (; next < branches->len && g_array_index(branches, HrBranch, next).edge == id; next++)
            append_branch(text, &g_array_index(branches, HrBranch, next));
    }
    return g_string_free(g_string_append_c(text, '\n'), FALSE);
}

void hr_efg_writer_add(HrEfgWriter *writer, guint32 rank, const guint32 *signatures,
                       guint32 n_calls)
{
    g_autoptr(HrFlowGraph) graph = hr_flow_graph_new(signatures, n_calls, writer->traits);
    g_autofree guint32 *path = g_new(guint32, n_calls);
    hr_flow_graph_walk(graph, signatures, n_calls, path);
    g_autoptr(GArray) branches = hr_flow_branches(graph, path, n_calls);

    g_autofree char *text = describe_graph(writer, graph, branches);
    guint known = GPOINTER_TO_UINT(g_hash_table_lookup(writer->graphs, text));
    if (!known) {
        known = g_hash_table_size(writer->graphs) + 1;
        g_string_append(writer->text, text);
        g_hash_table_insert(writer->graphs, g_steal_pointer(&text), GUINT_TO_POINTER(known));
    }
    g_string_append_printf(writer->text, "rank %u %u\n", rank, known - 1);
}

GBytes *hr_efg_writer_finish(HrEfgWriter *writer, GError **error)
{
    g_string_append(writer->text, "end\n");
    if (writer->text->len > HR_EFG_MAX_SIZE) {
        hr_fail(error, HR_ERROR_LIMIT,
                _("The flow graphs take more than the %zu MiB that an .efg file can hold. Select "
                  "fewer ranks or less time."),
                HR_EFG_MAX_SIZE >> 20);
        return NULL;
    }
    g_autoptr(GOutputStream) gzip = hr_packer_new();
    g_output_stream_write_all(gzip, writer->text->str, writer->text->len, NULL, NULL, NULL);
    return hr_packer_finish(gzip);
}
