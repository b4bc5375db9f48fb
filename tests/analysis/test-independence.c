/* What must hold of every table: it does not depend on how the work was divided, and it can be
 * cancelled. */
#include "support/support.h"

#include "base/parallel.h"
#include "import/text/chunks.h"
#include "report/table-format.h"
#include "sample/sample.h"

#define SEED 20270102
#define SAMPLES 3
#define DIVISIONS 3

static char *write_sample(GRand *random)
{
    HrSampleOptions options = hr_sample_demo();
    options.seed = g_rand_int(random);
    options.nodes = g_rand_int_range(random, 1, 4);
    options.ranks = g_rand_int_range(random, 4, 9);
    options.steps = 4;
    options.addresses = 8000;
    g_autofree char *folder = test_path("sample");
    return hr_sample_write(folder, &options, NULL, NULL);
}

/* Appends each table as JSON with its notices, or else the reason why there is none. */
static void describe_tables(const HrQuery *query, GPtrArray *texts)
{
    for (const HrFeature *feature = hr_features(); feature->name; feature++) {
        const HrTableKind *kind = feature->table;
        if (kind) {
            g_autoptr(GError) error = NULL;
            g_autoptr(HrTable) table = hr_table_build(kind, query, &error);
            GString *text = g_string_new(kind->name);
            if (table) {
                hr_table_format(table, HR_FORMAT_JSON, text);
                for (guint i = 0; i < table->notices->len; i++)
                    g_string_append(text, hr_notices_get(table->notices, i)->text);
            } else {
                g_assert_true(kind->needs & HR_NEED_ASKED);
                g_string_append(text, error->message);
            }
            g_ptr_array_add(texts, g_string_free(text, FALSE));
        }
    }
}

/* Of the whole run, and of a part of it with other options. */
static GPtrArray *describe_run(const char *path, gsize chunk_size, guint jobs)
{
    hr_chunks_set_size(chunk_size);
    hr_set_jobs(jobs);
    g_autoptr(HrQuery) query = test_query(path, HR_SAMPLE_PLATFORM);
    GPtrArray *texts = g_ptr_array_new_with_free_func(g_free);
    describe_tables(query, texts);

    query->selection->from = query->run->recording->end / 5;
    query->selection->to = query->run->recording->end / 5 * 4;
    query->selection->ranks = hr_selection_parse_set("0,2-3", NULL);
    test_set(query, "placement", "block");
    test_set(query, "group-by", "band,thread,line");
    describe_tables(query, texts);

    hr_chunks_set_size(0);
    hr_set_jobs(0);
    return texts;
}

/* As a tool that appends one kind of record after another leaves a trace. */
static void move_states_last(const char *path)
{
    g_autofree char *text = NULL;
    g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
    g_autoptr(GString) others = g_string_new(NULL), states = g_string_new(NULL);
    for (const char *line = text, *end; (end = strchr(line, '\n')); line = end + 1)
        g_string_append_len(*line == '1' ? states : others, line, end + 1 - line);
    g_string_append(others, states->str);
    g_assert_true(g_file_set_contents(path, others->str, -1, NULL));
}

static void test_tables(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    for (guint sample = 0; sample < SAMPLES; sample++) {
        g_autofree char *path = write_sample(random);
        g_autoptr(GPtrArray) expected = describe_run(path, 0, 1);
        if (sample == 0)
            move_states_last(path);
        for (guint division = 0; division < DIVISIONS; division++) {
            gsize chunk_size = (gsize)g_rand_int_range(random, 500, 1000) << 3 * division;
            g_autoptr(GPtrArray) found = describe_run(path, chunk_size, 2 + 3 * division);
            g_assert_cmpuint(found->len, ==, expected->len);
            for (guint i = 0; i < found->len; i++)
                g_assert_cmpstr(found->pdata[i], ==, expected->pdata[i]);
        }
    }
}

static void test_cancel(void)
{
    static const char *const names[] = {
        "findings",     "balance",  "computations", "functions",   "openmp",      "lines",
        "code-by-band", "mpi",      "call-sites",   "efficiency",  "waits",       "messages",
        "ranks",        "phases",   "iterations",   "loops",       "flow",        "flow-size",
        "objects",      "accesses", "sharing",      "fast-memory", "memory-bound"};
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autofree char *path = write_sample(random);
    g_autoptr(HrQuery) query = test_query(path, HR_SAMPLE_PLATFORM);
    query->cancellable = g_cancellable_new();

    for (guint i = 0; i < G_N_ELEMENTS(names); i++) {
        g_test_message("%s", names[i]);
        g_autoptr(GError) error = NULL;
        g_cancellable_cancel(query->cancellable);
        g_assert_null(hr_query_table(query, names[i], &error));
        g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);

        g_cancellable_reset(query->cancellable);
        g_autoptr(HrTable) table = hr_query_table(query, names[i], NULL);
        g_assert_cmpuint(table->n_rows, >, 0);
    }
}

/* The row of a band selects that band's samples, and none from outside the selection. It selects
 * moments, so this is exact only for threads that share one memory. */
static void test_band_rows(void)
{
    g_autoptr(GRand) random = g_rand_new_with_seed(SEED);
    g_autofree char *path = write_sample(random);
    g_autoptr(HrQuery) query = test_query(path, HR_SAMPLE_PLATFORM);
    query->selection->nodes = hr_selection_parse_set("0", NULL);
    query->selection->moments = g_array_new(FALSE, FALSE, sizeof(HrSpan));
    g_array_append_vals(query->selection->moments, &(HrSpan){0, query->run->recording->end / 2}, 1);
    test_set(query, "placement", "node");
    test_set(query, "group-by", "band");
    g_autoptr(HrTable) bands = test_table(query, "accesses");
    g_assert_cmpuint(bands->n_rows, >=, 3);

    for (gsize row = 0; row < bands->n_rows; row++) {
        g_autoptr(HrSelection) band =
            hr_table_kind_find("accesses", NULL)->select(query, bands, row);
        g_assert_nonnull(band);
        g_autoptr(HrQuery) narrow = hr_query_copy(query);
        hr_query_select(narrow, band);
        g_autoptr(HrTable) table = test_table(narrow, "accesses");
        g_assert_cmpuint(table->n_rows, ==, 1);
        g_assert_cmpfloat(hr_table_number(table, 0, "samples"), ==,
                          hr_table_number(bands, row, "samples"));
    }
}

TEST_CASES
{
    g_test_add_func("/independence/tables", test_tables);
    g_test_add_func("/independence/cancel", test_cancel);
    g_test_add_func("/independence/band-rows", test_band_rows);
}
