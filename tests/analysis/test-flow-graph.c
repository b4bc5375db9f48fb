/* Flow graphs of plain sequences: branch labels, replay, loops and the .efg file. */
#include "analysis/flow/efg.h"
#include "analysis/flow/nest.h"
#include "support/support.h"

#define N_SIGNATURES 4096

/* In sequences written as text, a letter is a call: "R" is collective and "?" has no call site. */
static const guint8 traits[N_SIGNATURES] = {
    ['R'] = HR_SIGNATURE_COLLECTIVE, ['?'] = HR_SIGNATURE_UNPLACED};
static const guint8 no_traits[N_SIGNATURES];

static GArray *sequence_new(const char *letters)
{
    GArray *sequence = g_array_new(FALSE, FALSE, sizeof(guint32));
    for (; *letters; letters++)
        g_array_append_vals(sequence, &(guint32){*letters}, 1);
    return sequence;
}

static guint32 *calls_of(const GArray *sequence)
{
    return (guint32 *)(gpointer)sequence->data;
}

static guint32 *path_new(const HrFlowGraph *graph, const GArray *sequence)
{
    guint32 *path = g_new(guint32, sequence->len);
    hr_flow_graph_walk(graph, calls_of(sequence), sequence->len, path);
    return path;
}

static guint count_iterations(const HrNest *nest, const guint32 *path, guint32 loop)
{
    guint count = 0, n = nest->graph->n_calls;
    for (guint i = 0; i < n; i++) {
        count += hr_nest_ends_iteration(nest, loop, hr_flow_edge(nest->graph, path[i])->to,
                                        i + 1 < n ? path[i + 1] : HR_FLOW_NONE);
    }
    return count;
}

/* Each loop as "NUMBER:HEADER*ITERATIONS". Every call takes the same time. */
static void assert_loops(const char *letters, const char *expected)
{
    g_autoptr(GArray) sequence = sequence_new(letters);
    g_autoptr(HrFlowGraph) graph = hr_flow_graph_new(calls_of(sequence), sequence->len, traits);
    g_autofree guint32 *path = path_new(graph, sequence);
    g_autofree double *times = g_new0(double, graph->edges->len);
    for (guint i = 0; i < sequence->len; i++)
        times[path[i]]++;
    g_autoptr(HrNest) nest = hr_nest_new(graph, traits, times);

    g_autoptr(GString) found = g_string_new(NULL);
    for (guint32 id = 1; id < nest->loops->len; id++) {
        const HrLoop *loop = hr_nest_loop(nest, id);
        g_assert_cmpuint(hr_nest_find(nest, loop->number), ==, id);
        g_string_append_printf(found, "%s%s:%c*%u", id > 1 ? " " : "", loop->number,
                               hr_flow_node(graph, loop->header)->signature,
                               count_iterations(nest, path, id));
    }
    g_assert_cmpstr(found->str, ==, expected);
}

static void test_loops(void)
{
    assert_loops("", "");
    assert_loops("Iabc", "");
    assert_loops("IaaaF", "1:a*3");
    assert_loops("IababcdcdcdF", "1:a*2 2:c*3");
    assert_loops("IabbbcabbbcF", "1:a*2 1.1:b*6");
    /* Two ways through one body, and a loop that is left in the middle. */
    assert_loops("IabdacdabdF", "1:a*3");
    assert_loops("IabcabcaF", "1:a*3");
}

static void test_shared_header(void)
{
    assert_loops("IabababcabababcF", "1:a*2 1.1:a*6");
    /* A long step that sometimes ends with X is one loop. */
    assert_loops("IabcdefghabcdefghXabcdefghabcdefghXF", "1:a*4");
}

static void test_cut_loops(void)
{
    assert_loops("abRcabRcabRc", "1:c*3");
    assert_loops("abRcabRcabR", "1:c*3");
    assert_loops("abcabcabc", "1:a*3");
    /* The cut falls inside an inner loop. */
    assert_loops("babababRcababababRcababababRcab", "1:c*3 1.1:a*13");
}

static void test_unplaced_calls(void)
{
    assert_loops("Ia?a?a?b?b?F", "1:a*3 2:b*2");
    assert_loops("??????", "1:?*6");
}

static void test_labels(void)
{
    g_autoptr(GArray) sequence = sequence_new("aaaabaaaabaaaabaac");
    g_autoptr(HrFlowGraph) graph = hr_flow_graph_new(calls_of(sequence), sequence->len, traits);
    g_autofree guint32 *path = path_new(graph, sequence);
    g_autoptr(GArray) branches = hr_flow_branches(graph, path, sequence->len);

    const HrBranch expected[] = {
        {1, 1, 5, 2, 3}, {1, 7, 7, 1, 1}, {2, 2, 6, 2, 1}, {4, 8, 8, 1, 1}};
    g_assert_cmpmem(branches->data, branches->len * sizeof(HrBranch), expected, sizeof expected);
}

static GBytes *shape_of(const char *letters)
{
    g_autoptr(GArray) sequence = sequence_new(letters);
    g_autoptr(HrFlowGraph) graph = hr_flow_graph_new(calls_of(sequence), sequence->len, traits);
    return hr_flow_graph_shape(graph);
}

static void test_shapes(void)
{
    g_autoptr(GBytes) shape = shape_of("IabacaF");
    g_autoptr(GBytes) reordered = shape_of("IacacabaF");
    g_autoptr(GBytes) other = shape_of("IabcaF");
    g_assert_true(g_bytes_equal(shape, reordered));
    g_assert_false(g_bytes_equal(shape, other));
}

static gboolean collect_call(const char *line, gpointer sequence)
{
    g_array_append_vals(sequence, &(guint32){g_ascii_strtoull(line, NULL, 10)}, 1);
    return TRUE;
}

/* A file in which rank i makes the calls of sequences[i], each named by its number. */
static GBytes *write_efg(const GPtrArray *sequences)
{
    g_auto(GStrv) lines = g_new0(char *, N_SIGNATURES + 1);
    for (guint i = 0; i < N_SIGNATURES; i++)
        lines[i] = g_strdup_printf("%u\tfile.c:%u", i, i);
    g_autoptr(HrEfgWriter) writer = hr_efg_writer_new((const char *const *)lines, traits);
    for (guint i = 0; i < sequences->len; i++) {
        const GArray *sequence = sequences->pdata[i];
        hr_efg_writer_add(writer, i, calls_of(sequence), sequence->len);
    }
    return hr_efg_writer_finish(writer, NULL);
}

static HrEfg *read_efg(const void *content, gsize size, GError **error)
{
    g_autofree char *path = test_path("calls.efg");
    g_assert_true(g_file_set_contents_full(path, content, size, 0, 0600, NULL));
    return hr_efg_read(path, error);
}

static void assert_replays(const GPtrArray *sequences)
{
    g_autoptr(GBytes) file = write_efg(sequences);
    g_autoptr(GError) error = NULL;
    g_autoptr(HrEfg) efg = read_efg(g_bytes_get_data(file, NULL), g_bytes_get_size(file), &error);
    g_assert_no_error(error);

    for (guint i = 0; i < sequences->len; i++) {
        const GArray *sequence = sequences->pdata[i];
        g_autoptr(GArray) replayed = sequence_new("");
        g_assert_true(hr_efg_replay(efg, i, collect_call, replayed, NULL));
        g_assert_cmpmem(replayed->data, replayed->len * sizeof(guint32), sequence->data,
                        sequence->len * sizeof(guint32));
    }
}

/* A random program: a call, or a loop over a body of them. */
typedef struct {
    guint32 signature;
    GPtrArray *body; /* NULL for a call */
    guint trips;     /* 0 for a number that varies */
    guint iterations;
} Statement;

static void statement_free(gpointer data)
{
    Statement *statement = data;
    g_clear_pointer(&statement->body, g_ptr_array_unref);
    g_free(statement);
}

/* A body has two statements or more unless it is one call: a loop around only a loop makes the same
 * calls as a single loop. */
static Statement *random_statement(GRand *rand, guint depth, gboolean loop, guint32 *signatures)
{
    Statement *statement = g_new0(Statement, 1);
    statement->signature = *signatures;
    if (!loop) {
        ++*signatures;
        return statement;
    }
    statement->body = g_ptr_array_new_with_free_func(statement_free);
    statement->trips = g_rand_boolean(rand) ? g_rand_int_range(rand, 2, 6) : 0;
    for (guint i = 0, n = g_rand_int_range(rand, 1, 5); i < n; i++) {
        gboolean inner = n > 1 && depth > 0 && g_rand_int_range(rand, 0, 5) < 2;
        g_ptr_array_add(statement->body, random_statement(rand, depth - 1, inner, signatures));
    }
    return statement;
}

static void execute(Statement *statement, GRand *rand, GArray *sequence)
{
    if (!statement->body) {
        g_array_append_val(sequence, statement->signature);
        return;
    }
    guint trips = statement->trips ? statement->trips : (guint)g_rand_int_range(rand, 2, 5);
    statement->iterations += trips;
    for (guint i = 0; i < trips * statement->body->len; i++)
        execute(statement->body->pdata[i % statement->body->len], rand, sequence);
}

/* Returns the loop after those of the statement. */
static guint32 assert_nest(const Statement *statement, const HrNest *nest, const guint32 *path,
                           guint32 parent, guint32 id)
{
    if (!statement->body) {
        g_assert_cmpuint(nest->node_loop[statement->signature + 1], ==, parent);
        return id;
    }
    g_assert_cmpuint(id, <, nest->loops->len);
    const HrLoop *loop = hr_nest_loop(nest, id);
    g_assert_cmpuint(loop->parent, ==, parent);
    g_assert_cmpuint(hr_flow_node(nest->graph, loop->header)->signature, ==, statement->signature);
    g_assert_cmpuint(count_iterations(nest, path, id), ==, statement->iterations);

    guint32 next = id + 1;
    for (guint i = 0; i < statement->body->len; i++)
        next = assert_nest(statement->body->pdata[i], nest, path, id, next);
    g_assert_cmpuint(loop->end, ==, next);
    return next;
}

static GPtrArray *sequences_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
}

static void test_random_nests(void)
{
    g_autoptr(GPtrArray) sequences = sequences_new();
    for (guint seed = 0; seed < 500; seed++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        g_autoptr(GPtrArray) program = g_ptr_array_new_with_free_func(statement_free);
        GArray *sequence = sequence_new("");
        g_ptr_array_add(sequences, sequence);
        guint32 signatures = 0;
        for (guint i = 0; i < 4; i++) {
            gboolean loop = i == 1 || (i > 1 && g_rand_boolean(rand));
            g_ptr_array_add(program, random_statement(rand, 4, loop, &signatures));
            execute(program->pdata[i], rand, sequence);
        }

        g_autoptr(HrFlowGraph) graph =
            hr_flow_graph_new(calls_of(sequence), sequence->len, no_traits);
        g_autofree guint32 *path = path_new(graph, sequence);
        g_autoptr(HrNest) nest = hr_nest_new(graph, no_traits, NULL);
        guint32 next = 1;
        for (guint i = 0; i < program->len; i++)
            next = assert_nest(program->pdata[i], nest, path, 0, next);
        g_assert_cmpuint(nest->loops->len, ==, next);
    }
    assert_replays(sequences);
}

/* With no structure at all, replay is still exact and the nest still holds together. */
static void test_random_noise(void)
{
    g_autoptr(GPtrArray) sequences = sequences_new();
    for (guint seed = 0; seed < 300; seed++) {
        g_autoptr(GRand) rand = g_rand_new_with_seed(seed);
        GArray *sequence = sequence_new("");
        g_ptr_array_add(sequences, sequence);
        for (guint i = 0; i < seed * 3; i++)
            g_array_append_vals(sequence, &(guint32){'?' + g_rand_int(rand) % (1 + seed % 90)}, 1);

        g_autoptr(HrFlowGraph) graph = hr_flow_graph_new(calls_of(sequence), sequence->len, traits);
        g_autoptr(HrNest) nest = hr_nest_new(graph, traits, NULL);
        for (guint32 id = 0; id < graph->edges->len; id++) {
            const HrFlowEdge *edge = hr_flow_edge(graph, id);
            g_assert_true(hr_nest_holds(nest, nest->edge_loop[id], nest->node_loop[edge->from]));
            g_assert_true(hr_nest_holds(nest, nest->edge_loop[id], nest->node_loop[edge->to]));
            g_assert_cmpuint(hr_nest_loop(nest, nest->edge_loop[id])->depth, <=, HR_MAX_LOOP_DEPTH);
        }
    }
    assert_replays(sequences);
}

static void test_long_chain(void)
{
    const guint32 length = 200000;
    g_autofree guint8 *plain = g_new0(guint8, length);
    g_autofree guint32 *calls = g_new(guint32, (gsize)2 * length);
    for (guint32 i = 0; i < 2 * length; i++)
        calls[i] = i % length;
    g_autoptr(HrFlowGraph) graph = hr_flow_graph_new(calls, 2 * length, plain);
    g_autoptr(HrNest) nest = hr_nest_new(graph, plain, NULL);
    g_assert_cmpuint(nest->loops->len, ==, 2);
}

static void assert_refused(const char *text, const char *message)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(HrEfg) efg = hr_efg_parse(text, strlen(text), "x.efg", &error);
    g_autoptr(GArray) calls = sequence_new("");
    g_assert_false(efg && hr_efg_replay(efg, 0, collect_call, calls, &error));
    g_assert_error(error, HR_ERROR, HR_ERROR_INPUT);
    assert_contains(error->message, "x.efg");
    assert_contains(error->message, message);
}

static void test_bad_text(void)
{
#define HEAD "headroom-efg 1\ncall 1\ncall 2\n"
    assert_refused("", "not an event flow graph");
    assert_refused("headroom-efg 2\nend\n", "version 2");
    assert_refused(HEAD "graph 2 0 1\nrank 0 0\n", "cut short");
    assert_refused(HEAD "end\nmore", "damaged");
    assert_refused(HEAD "end\n", "no ranks");
    assert_refused(HEAD "graph 2 0 1\nrank 3 0\nend\n", "no rank 0");
    assert_refused(HEAD "call \033[2J\nend\n", "line 4");
    assert_refused(HEAD "call \xff\nend\n", "line 4");
    assert_refused(HEAD "edge 0 1\nend\n", "line 4");
    assert_refused(HEAD "rank 0 0\nend\n", "line 4");
    assert_refused(HEAD "graph 3 + + +\nend\n", "line 4");
    assert_refused(HEAD "graph 2 0 2\nend\n", "line 4");
    assert_refused(HEAD "graph 99999999999999999999999 0\nend\n", "line 4");
    assert_refused(HEAD "graph 9 0 1\nedge 1 3\nend\n", "line 5");
    assert_refused(HEAD "graph 9 0 1\nedge 1 0\nend\n", "line 5");
    assert_refused(HEAD "graph 9 0 1\nedge 1 1 1,3,0,1\nend\n", "line 5");
    assert_refused(HEAD "graph 9 0 1\nedge 1 1 1,0\nend\n", "line 5");
    assert_refused(HEAD "graph 2 0 1\nrank 0 0\nrank 0 0\nend\n", "line 6");
    /* The calls outlast the graph, and the labels. */
    assert_refused(HEAD "graph 3 0 1\nrank 0 0\nend\n", "damaged");
    assert_refused(HEAD "graph 9 0 1\nedge 1 1 1,2\nedge 1 2 3,1\nrank 0 0\nend\n", "damaged");
}

static void test_bad_files(void)
{
    g_autoptr(GPtrArray) sequences = sequences_new();
    g_ptr_array_add(sequences, sequence_new("IabababF"));
    gsize size = 0;
    g_autofree char *file = g_bytes_unref_to_data(write_efg(sequences), &size);

    for (gsize place = size - 1; place > 10; place -= MIN(place, 1 + (size - place) / 2)) {
        g_assert_null(read_efg(file, place, NULL));
        file[place] ^= 0x10;
        g_assert_null(read_efg(file, size, NULL));
        file[place] ^= 0x10;
    }
    g_autoptr(GError) error = NULL;
    g_assert_null(read_efg("#Paraver", 8, &error));
    assert_contains(error->message, "not an event flow graph");
}

/* Gzip members can be joined, so a small file unpacks to more than the limit. */
static void test_too_large(void)
{
    g_autoptr(GString) text = g_string_new("headroom-efg 1\n");
    while (text->len < 1 << 20)
        g_string_append(text, "call MPI_Send\n");
    g_autoptr(GOutputStream) packer = hr_packer_new();
    g_assert_true(g_output_stream_write_all(packer, text->str, text->len, NULL, NULL, NULL));
    g_autoptr(GBytes) member = hr_packer_finish(packer);

    g_string_truncate(text, 0);
    for (gsize i = 0; i <= HR_EFG_MAX_SIZE >> 20; i++)
        g_string_append_len(text, g_bytes_get_data(member, NULL), g_bytes_get_size(member));
    g_autoptr(GError) error = NULL;
    g_assert_null(read_efg(text->str, text->len, &error));
    g_assert_error(error, HR_ERROR, HR_ERROR_LIMIT);
}

TEST_CASES
{
    g_test_add_func("/flow/loops", test_loops);
    g_test_add_func("/flow/shared-header", test_shared_header);
    g_test_add_func("/flow/cut-loops", test_cut_loops);
    g_test_add_func("/flow/unplaced-calls", test_unplaced_calls);
    g_test_add_func("/flow/labels", test_labels);
    g_test_add_func("/flow/shapes", test_shapes);
    g_test_add_func("/flow/random-nests", test_random_nests);
    g_test_add_func("/flow/random-noise", test_random_noise);
    g_test_add_func("/flow/long-chain", test_long_chain);
    g_test_add_func("/flow/efg/bad-text", test_bad_text);
    g_test_add_func("/flow/efg/bad-files", test_bad_files);
    g_test_add_func("/flow/efg/too-large", test_too_large);
}
