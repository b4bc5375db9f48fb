/* Finds a trace's .pcf and .row, and reads them and its header into an HrInput. */
#include "import/paraver/trace.h"

#include "base/text-file.h"

enum {
    PRV_FILE,
    PCF_FILE,
    ROW_FILE,
    N_FILES
};

static void communicator_clear(gpointer data)
{
    g_array_unref(((HrCommunicator *)data)->tasks);
}

void hr_trace_clear(gpointer data)
{
    HrTrace *trace = data;
    g_free(trace->apps);
    g_free(trace->resources);
    g_array_unref(trace->communicators);
    g_clear_pointer(&trace->labels, hr_labels_free);
    g_hash_table_unref(trace->rows);
    g_ptr_array_unref(trace->preamble);
}

char *hr_trace_stem(const char *path)
{
    static const char *const suffixes[] = {".prv", ".prv.gz"};
    gsize length = strlen(path);
    for (gsize i = 0; i < G_N_ELEMENTS(suffixes); i++) {
        gsize suffix = strlen(suffixes[i]);
        if (length >= suffix && g_ascii_strcasecmp(path + length - suffix, suffixes[i]) == 0)
            return g_strndup(path, length - suffix);
    }
    return NULL;
}

/* Beside the trace or, if only that one exists, beside the file that the trace is a link to. */
static char *find_companion(const HrTrace *trace, const char *suffix)
{
    g_autofree char *own = g_strconcat(trace->input.stem, suffix, NULL);
    g_autofree char *target =
        g_file_test(own, G_FILE_TEST_EXISTS) ? NULL : realpath(trace->input.path, NULL);
    g_autofree char *stem = target ? hr_trace_stem(target) : NULL;
    g_autofree char *other = stem ? g_strconcat(stem, suffix, NULL) : NULL;
    return other && g_file_test(other, G_FILE_TEST_EXISTS) ? g_steal_pointer(&other)
                                                           : g_steal_pointer(&own);
}

static HrTrace *trace_new(const char *path)
{
    g_autofree char *stem = hr_trace_stem(path);
    HrTrace *trace = hr_input_new(&hr_paraver_importer, sizeof *trace, path,
                                  stem ? strlen(path) - strlen(stem) : 0);
    trace->input.files = g_renew(char *, trace->input.files, N_FILES + 1);
    trace->input.files[N_FILES] = NULL;
    trace->input.files[PCF_FILE] = find_companion(trace, ".pcf");
    trace->input.files[ROW_FILE] = find_companion(trace, ".row");

    trace->communicators = g_array_new(FALSE, FALSE, sizeof(HrCommunicator));
    g_array_set_clear_func(trace->communicators, communicator_clear);
    trace->rows =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    trace->preamble = g_ptr_array_new_with_free_func(g_free);
    return trace;
}

const char *hr_trace_row_label(const HrTrace *trace, const char *level, guint index)
{
    const GPtrArray *labels = trace ? g_hash_table_lookup(trace->rows, level) : NULL;
    const char *label = labels && index < labels->len ? labels->pdata[index] : "";
    return *label ? label : NULL;
}

static void name_nodes(HrTrace *trace)
{
    for (guint i = 0; i < trace->input.n_nodes; i++) {
        const char *label = hr_trace_row_label(trace, "NODE", i);
        if (label) {
            g_free(trace->input.node_names[i]);
            trace->input.node_names[i] = g_strdup(label);
        }
    }
}

/* Only the .row file tells a GPU's streams from threads. */
static void find_streams(HrTrace *trace)
{
    static const char *const prefixes[] = {"CUDA-", "GPU-", "HIP-", "OpenCL-"};
    for (guint i = 0; i < trace->input.n_threads; i++) {
        const char *label = hr_trace_row_label(trace, "THREAD", i);
        for (guint k = 0; label && k < G_N_ELEMENTS(prefixes); k++)
            trace->input.threads[i].is_stream |= g_str_has_prefix(label, prefixes[k]);
    }
}

/* Dimemas, which alone has that state, writes a thread for each task however few the CPUs are. */
static void find_tasks(HrTrace *trace)
{
    guint64 cpus = 0;
    for (const char *at = strchr(trace->resources, '('); at; at = strchr(at + 1, ','))
        cpus += g_ascii_strtoull(at + 1, NULL, 10);
    if (cpus < trace->input.n_threads && hr_labels_mention(trace->labels, "Startup Latency"))
        trace->input.simulated_cores = cpus;
}

/* Nothing but its name tells a counter from any other event type, so all are offered. */
static void offer_counters(HrTrace *trace)
{
    for (guint i = 0; i < trace->labels->types->len; i++) {
        const HrEventType *type = &g_array_index(trace->labels->types, HrEventType, i);
        HrCounterName counter = {type->type, hr_label_counter_name(type->label),
                                 g_strdup(type->label)};
        if (g_str_has_prefix(counter.name, HR_TWIN_PREFIX))
            counter.total_of = counter.name + strlen(HR_TWIN_PREFIX);
        g_array_append_val(trace->input.counters->names, counter);
    }
}

/* A companion that is absent reads as empty. */
static char *read_companion(const char *path, GError **error)
{
    return g_file_test(path, G_FILE_TEST_EXISTS) ? hr_text_file_read(path, HR_MAX_COMPANION, error)
                                                 : g_strdup("");
}

static gboolean read_companions(HrTrace *trace, GError **error)
{
    g_autofree char *pcf = read_companion(trace->input.files[PCF_FILE], error);
    g_autofree char *row = pcf ? read_companion(trace->input.files[ROW_FILE], error) : NULL;
    if (!row)
        return FALSE;

    trace->labels = hr_labels_take(g_steal_pointer(&pcf));
    trace->input.is_result = hr_labels_type(trace->labels, HR_RESULT_TYPE) != NULL;
    hr_rows_parse(row, trace->rows);
    name_nodes(trace);
    find_streams(trace);
    find_tasks(trace);
    offer_counters(trace);

    if (trace->labels->types->len == 0)
        hr_notices_add(trace->input.notices, "no-labels",
                       _("%s is missing or empty, so the trace’s events and counters have no "
                         "names. Copy it from where the trace was merged."),
                       trace->input.files[PCF_FILE]);
    if (!hr_trace_row_label(trace, "NODE", trace->input.n_nodes - 1))
        hr_notices_add(trace->input.notices, "no-rows",
                       _("%s is missing or does not name every node, so nodes are numbered."),
                       trace->input.files[ROW_FILE]);
    return TRUE;
}

HrTrace *hr_trace_open(const char *path, GError **error)
{
    g_autoptr(HrTrace) trace = trace_new(path);
    if (!hr_header_read(trace, error) || !read_companions(trace, error))
        return NULL;
    if (trace->input.synthetic)
        hr_notices_add(trace->input.notices, "synthetic",
                       _("This is a synthetic trace: its figures were generated, not measured."));
    return g_steal_pointer(&trace);
}
