/* headroom-cli show: one table, of one trace or of many. */
#include "cli/command.h"

static gboolean list_tables(HrInvocation *call, GError **error)
{
    static const HrColumn columns[] = {
        {"table", N_("Table"), NULL, HR_COLUMN_TEXT},
        {"summary", N_("Shows"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
    };
    g_autoptr(HrTable) table = hr_table_new(_("Tables"), columns, G_N_ELEMENTS(columns));
    for (const HrArea *const *area = hr_areas(); *area; area++)
        for (const HrTableKind *kind = (*area)->tables; kind && kind->name; kind++)
            hr_table_append(table, HR_TEXT(kind->name), HR_TEXT(_(kind->summary)));
    return hr_call_print(call, table, error);
}

static HrTable *build(HrInvocation *call, const HrTableKind *kind, const char *path, GError **error)
{
    HrOpenFlags flags = (kind->flags & HR_TABLE_MEMORY_ONLY ? 0 : HR_OPEN_ANALYSES) |
                        (kind->flags & HR_TABLE_CURVES ? HR_OPEN_CURVES : 0);
    g_autoptr(HrQuery) query = hr_call_query(call, path, flags, error);
    return query ? kind->build(query, error) : NULL;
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

/* A pattern such as *.prv also matches what `convert` wrote. */
static gboolean is_result(const char *path)
{
    g_autoptr(HrTrace) trace = hr_trace_open(path, NULL);
    return trace && trace->is_result;
}

/* A trace that fails is reported and passed over. Each one's notices are printed under its name. */
static gboolean show_many(HrInvocation *call, const HrTableKind *kind, GError **error)
{
    g_autoptr(GPtrArray) parts = g_ptr_array_new_with_free_func((GDestroyNotify)hr_table_free);
    g_autoptr(GPtrArray) paths = g_ptr_array_new_with_free_func(g_free);

    for (guint i = 1; i < call->n_args; i++) {
        g_autofree char *name = g_filename_display_name(call->args[i]);
        if (call->n_args > 2 && is_result(call->args[i])) {
            hr_notices_add(call->notices, "result",
                           _("%s is passed over: it is a result, not a recording."), name);
            continue;
        }

        g_autoptr(HrNotices) notices = hr_notices_new();
        g_autoptr(GError) cause = NULL;
        HrInvocation one = *call;
        one.notices = notices;
        hr_progress_stage(call->progress, _("Reading"), (double)i / (call->n_args - 1));
        HrTable *part = build(&one, kind, call->args[i], &cause);

        hr_notices_extend(notices, part ? part->notices : NULL);
        hr_call_notice_all(call, name, notices);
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

static gboolean run(HrInvocation *call, GError **error)
{
    if (call->n_args == 0)
        return list_tables(call, error);

    const HrTableKind *kind = hr_table_kind_find(call->args[0]);
    if (!kind)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("There is no table “%s”. “headroom-cli show” lists them."), call->args[0]);
    if (call->n_args == 1)
        return hr_fail(error, HR_ERROR_USAGE, _("Name a trace after the table."));
    if (call->n_args > 2 || hr_call_get(call, "trace-column"))
        return show_many(call, kind, error);

    hr_progress_stage(call->progress, _("Reading"), 1);
    g_autoptr(HrTable) table = build(call, kind, call->args[1], error);
    return table && hr_call_print(call, table, error);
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
