/* headroom-cli show: one table, of one trace or of many. */
#include "cli/command.h"

#include "analysis/scaling/study.h"
#include "import/inputs.h"

static HrTable *build(HrInvocation *call, const HrTableKind *kind, const char *path, HrDrain *drain,
                      GError **error)
{
    g_autoptr(HrQuery) query = hr_call_query(call, path, kind->needs, kind->uses, error);
    if (!query)
        return NULL;
    query->drain = drain;
    return hr_table_build(kind, query, error);
}

typedef struct {
    HrDrain drain;
    HrFormat format;
    GError *error;
} Printer;

static void print_part(HrDrain *drain, const HrTable *part)
{
    Printer *printer = (Printer *)drain;
    hr_terminal_clear();
    if (!printer->error)
        hr_table_print_part(part, printer->format, stdout, &printer->error);
}

/* Only text needs all rows at once, to align them. */
static gboolean show_one(HrInvocation *call, const HrTableKind *kind, GError **error)
{
    Printer printer = {{print_part}, call->format};
    hr_progress_stage(call->progress, _("Reading"), 1);
    g_autoptr(HrTable) table = build(call, kind, call->args[1],
                                     call->format == HR_FORMAT_TEXT ? NULL : &printer.drain, error);
    if (!printer.error)
        return table && hr_call_print(call, table, error);
    g_clear_error(error);
    g_propagate_error(error, printer.error);
    return FALSE;
}

static HrCell unknown(HrColumnType type)
{
    return type == HR_COLUMN_TEXT   ? HR_TEXT(NULL)
           : type == HR_COLUMN_REAL ? HR_REAL(NAN)
                                    : HR_INTEGER(HR_NO_INTEGER);
}

/* One table with a trace column and every column that any of the parts has. */
static HrTable *join(const GPtrArray *parts, const GPtrArray *paths)
{
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(HrColumn));
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_array_append_vals(columns, &(HrColumn){"trace", N_("Trace"), NULL, HR_COLUMN_TEXT}, 1);
    for (guint i = 0; i < parts->len; i++) {
        const HrTable *part = parts->pdata[i];
        for (guint k = 0; k < part->n_columns; k++)
            if (g_hash_table_add(seen, (gpointer)part->columns[k].name))
                g_array_append_val(columns, part->columns[k]);
    }

    HrTable *table = hr_table_new(((HrTable *)parts->pdata[0])->title,
                                  (HrColumn *)(gpointer)columns->data, columns->len);
    g_autofree HrCell *cells = g_new(HrCell, table->n_columns);
    g_autofree int *places = g_new0(int, table->n_columns);
    for (guint i = 0; i < parts->len; i++) {
        const HrTable *part = parts->pdata[i];
        for (guint k = 1; k < table->n_columns; k++)
            places[k] = hr_table_column(part, table->columns[k].name);
        cells[0] = HR_TEXT(paths->pdata[i]);
        for (gsize row = 0; row < part->n_rows; row++) {
            for (guint k = 1; k < table->n_columns; k++)
                cells[k] = places[k] < 0 ? unknown(table->columns[k].type)
                                         : hr_table_cell(part, row, places[k]);
            gsize added = hr_table_append_cells(table, cells, table->n_columns);
            if (hr_table_info(part, row)->depth > 0)
                hr_table_edit_info(table, added)->depth = hr_table_info(part, row)->depth;
        }
    }
    return table;
}

/* A trace that fails is reported and passed over. Each one's notices are printed under its name. */
static gboolean show_many(HrInvocation *call, const HrTableKind *kind, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)hr_table_free);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 1; i < call->n_args; i++) {
        g_autofree char *name = g_filename_display_name(call->args[i]);
        /* A pattern such as *.prv also matches what `convert` wrote. */
        if (call->n_args > 2 && hr_input_is_result(call->args[i])) {
            hr_notices_add(call->notices, "result",
                           _("%s is passed over: it is a result, not a recording."), name);
            continue;
        }

        g_autoptr(HrNotices) notices = hr_notices_new();
        g_autoptr(GError) cause = NULL;
        HrInvocation one = *call;
        one.notices = notices;
        hr_progress_stage(call->progress, _("Reading"), (double)i / (call->n_args - 1));
        HrTable *part = build(&one, kind, call->args[i], NULL, &cause);

        hr_notices_extend(notices, part ? part->notices : NULL);
        hr_notices_extend_named(call->notices, name, notices);
        if (part) {
            g_ptr_array_add(parts, part);
            g_ptr_array_add(paths, g_steal_pointer(&name));
        } else if (g_error_matches(cause, HR_ERROR, HR_ERROR_USAGE) && i == 1) {
            g_propagate_error(error, g_steal_pointer(&cause));
            return FALSE;
        } else {
            g_prefix_error(&cause, _("%s is left out. "), name);
            hr_terminal_error(cause);
            call->status = 1;
        }
    }

    if (parts->len == 0) {
        call->status = 1;
        return TRUE;
    }
    g_autoptr(HrTable) table = join(parts, paths);
    return hr_call_print(call, table, error);
}

/* People get the verdict above the figures. */
static gboolean show_study(HrInvocation *call, const HrTableKind *kind, GError **error)
{
    g_autoptr(HrQuery) query = hr_call_study(call, call->args + 1, kind->needs, kind->uses, error);
    g_autoptr(HrTable) table = query ? hr_table_build(kind, query, error) : NULL;
    if (!table)
        return FALSE;
    hr_notices_remove(table->notices, HR_LEFT_OUT); /* those were errors already */
    if (call->format == HR_FORMAT_TEXT && !(kind->flags & HR_TABLE_HEADLINE)) {
        g_autoptr(HrTable) summary = hr_query_table(query, "scaling-summary", error);
        if (!summary)
            return FALSE;
        hr_notices_add(table->notices, "verdict", "%s", hr_table_text(summary, 0, "text"));
    }
    return hr_call_print(call, table, error);
}

static gboolean run(HrInvocation *call, GError **error)
{
    if (call->n_args == 0)
        return hr_call_list(call, FALSE, error);

    const HrTableKind *kind = hr_table_kind_find(call->args[0], error);
    if (!kind)
        return FALSE;
    if (call->n_args == 1)
        return hr_fail(error, HR_ERROR_USAGE, _("Name a trace after the table."));
    if (kind->needs & HR_NEED_STUDY)
        return show_study(call, kind, error);
    if (call->n_args > 2 || hr_call_get(call, "trace-column"))
        return show_many(call, kind, error);
    return show_one(call, kind, error);
}

static const HrOption options[] = {
    {"trace-column", NULL, N_("Name the trace in each row even when there is only one")},
    {NULL},
};

const HrCommand hr_show_command = {
    .name = "show",
    .usage = "[TABLE TRACE…]",
    .summary = N_("Print a table of one or more traces; without arguments, list the tables"),
    .max_args = G_MAXUINT,
    .flags = HR_COMMAND_TRACE | HR_COMMAND_QUERY | HR_COMMAND_FORMAT,
    .options = options,
    .run = run,
};
