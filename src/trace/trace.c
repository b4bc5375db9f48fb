#include "trace/trace.h"

#include "base/text-file.h"
#include "trace/header.h"
#include "trace/rows.h"

#include <glib/gstdio.h>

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

static void trace_clear(gpointer data)
{
    HrTrace *trace = data;
    g_free(trace->apps);
    g_free(trace->tasks);
    g_free(trace->threads);
    g_free(trace->path);
    g_free(trace->name);
    g_free(trace->stem);
    g_free(trace->date);
    g_free(trace->resources);
    g_free(trace->cut_source);
    g_free(trace->platform_hint);
    g_strfreev(trace->files);
    g_strfreev(trace->node_names);
    g_array_unref(trace->communicators);
    g_clear_pointer(&trace->labels, hr_labels_free);
    g_hash_table_unref(trace->rows);
    g_ptr_array_unref(trace->preamble);
    g_ptr_array_unref(trace->notices);
}

HrTrace *hr_trace_ref(HrTrace *trace)
{
    return g_atomic_rc_box_acquire(trace);
}

void hr_trace_unref(HrTrace *trace)
{
    g_atomic_rc_box_release_full(trace, trace_clear);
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

static void read_stamp(const char *path, guint64 *size, gint64 *modified)
{
    GStatBuf status;
    gboolean exists = g_stat(path, &status) == 0;
    *size = exists ? status.st_size : 0;
    *modified = exists ? status.st_mtim.tv_sec * (guint64)HR_SECOND + status.st_mtim.tv_nsec : 0;
}

gboolean hr_trace_check_unchanged(const HrTrace *trace, GError **error)
{
    guint64 size = 0;
    gint64 modified = 0;
    read_stamp(trace->path, &size, &modified);
    return (size == trace->size && modified == trace->modified) ||
           hr_fail(error, HR_ERROR_INPUT,
                   _("%s changed while it was being read. Open it again once it is complete."),
                   trace->path);
}

/* Beside the trace or, if only that one exists, beside the file that the trace is a link to. */
static char *find_companion(const HrTrace *trace, const char *suffix)
{
    g_autofree char *own = g_strconcat(trace->stem, suffix, NULL);
    g_autofree char *target =
        g_file_test(own, G_FILE_TEST_EXISTS) ? NULL : realpath(trace->path, NULL);
    g_autofree char *stem = target ? hr_trace_stem(target) : NULL;
    g_autofree char *other = stem ? g_strconcat(stem, suffix, NULL) : NULL;
    return other && g_file_test(other, G_FILE_TEST_EXISTS) ? g_steal_pointer(&other)
                                                           : g_steal_pointer(&own);
}

static HrTrace *trace_new(const char *path)
{
    HrTrace *trace = g_atomic_rc_box_new0(HrTrace);
    trace->path = hr_absolute_path(path);
    trace->stem = hr_trace_stem(trace->path);
    if (!trace->stem)
        trace->stem = g_strdup(trace->path);
    trace->name = g_filename_display_basename(trace->stem);
    trace->files = g_new0(char *, N_FILES + 1);
    trace->files[PRV_FILE] = g_strdup(trace->path);
    trace->files[PCF_FILE] = find_companion(trace, ".pcf");
    trace->files[ROW_FILE] = find_companion(trace, ".row");

    read_stamp(path, &trace->size, &trace->modified);
    trace->communicators = g_array_new(FALSE, FALSE, sizeof(HrCommunicator));
    g_array_set_clear_func(trace->communicators, communicator_clear);
    trace->rows =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify)g_ptr_array_unref);
    trace->preamble = g_ptr_array_new_with_free_func(g_free);
    trace->notices = hr_notices_new();
    return trace;
}

const char *hr_trace_row_label(const HrTrace *trace, const char *level, guint index)
{
    const GPtrArray *labels = g_hash_table_lookup(trace->rows, level);
    const char *label = labels && index < labels->len ? labels->pdata[index] : "";
    return *label ? label : NULL;
}

static void name_nodes(HrTrace *trace)
{
    trace->node_names = g_new0(char *, trace->n_nodes + 1);
    for (guint i = 0; i < trace->n_nodes; i++) {
        const char *label = hr_trace_row_label(trace, "NODE", i);
        trace->node_names[i] = label ? g_strdup(label) : g_strdup_printf("node%u", i + 1);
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
    g_autofree char *pcf = read_companion(trace->files[PCF_FILE], error);
    g_autofree char *row = pcf ? read_companion(trace->files[ROW_FILE], error) : NULL;
    if (!row)
        return FALSE;

    trace->labels = hr_labels_parse(pcf);
    trace->is_result = hr_labels_type(trace->labels, HR_RESULT_TYPE) != NULL;
    hr_rows_parse(row, trace->rows);
    name_nodes(trace);

    if (trace->labels->types->len == 0)
        hr_notices_add(trace->notices, "no-labels",
                       _("%s is missing or empty, so the trace’s events and counters have no "
                         "names. Copy it from where the trace was merged."),
                       trace->files[PCF_FILE]);
    if (!hr_trace_row_label(trace, "NODE", trace->n_nodes - 1))
        hr_notices_add(trace->notices, "no-rows",
                       _("%s is missing or does not name every node, so nodes are numbered."),
                       trace->files[ROW_FILE]);
    return TRUE;
}

HrTrace *hr_trace_open(const char *path, GError **error)
{
    g_autoptr(HrTrace) trace = trace_new(path);
    if (!hr_header_read(trace, error) || !read_companions(trace, error))
        return NULL;
    if (trace->synthetic)
        hr_notices_add(trace->notices, "synthetic",
                       _("This is a synthetic trace: its figures were generated, not measured."));
    return g_steal_pointer(&trace);
}

HrTrace *hr_trace_new_foreign(const char *path, guint64 duration, const guint32 *threads,
                              guint n_tasks)
{
    HrTrace *trace = trace_new(path);
    trace->date = g_strdup("");
    trace->resources = g_strdup("1");
    trace->duration = duration;
    trace->tick = trace->n_nodes = trace->n_apps = 1;
    trace->n_tasks = n_tasks;
    trace->apps = g_memdup2(&(HrApp){0, n_tasks}, sizeof(HrApp));
    trace->tasks = g_new(HrTask, n_tasks);
    for (guint i = 0, first = 0; i < n_tasks; first += threads[i++])
        trace->tasks[i] = (HrTask){0, 0, first, threads[i]};
    hr_header_number_threads(trace);
    trace->labels = hr_labels_parse("");
    name_nodes(trace);
    return trace;
}
