#include "analysis/mpi/matrix.h"

#include "analysis/program/scope.h"
#include "base/order.h"

static int compare_senders(gconstpointer a, gconstpointer b, gpointer data)
{
    return HR_COMPARE(((const HrTraffic *)a)->sender, ((const HrTraffic *)b)->sender);
}

/* `entries` remembers where in the matrix each sender was last put. */
static void add_receiver(const HrScope *scope, guint rank, guint *entries, GArray *matrix)
{
    const HrTrace *trace = scope->query->run->trace;
    const HrTask *task = &trace->tasks[rank];
    const guint8 *selected = scope->placement->is_selected;
    guint first = matrix->len;
    HrMeter meter;
    hr_meter_init(&meter, NULL, scope->spans);

    for (guint thread = task->first_thread; thread < task->first_thread + task->n_threads;
         thread++) {
        const HrActivity *activity = &scope->program->threads[thread];
        for (guint32 i = 0; i < activity->arrivals.n && !hr_scope_interrupted(scope, i); i++) {
            const HrArrival *arrival = &activity->arrivals.at[i];
            if (!(selected[thread] || selected[arrival->sender]) ||
                !hr_meter_selects(&meter, arrival->sent))
                continue;

            guint sender = trace->threads[arrival->sender].task;
            if (entries[sender] <= first) {
                g_array_append_vals(matrix, &(HrTraffic){sender, rank}, 1);
                entries[sender] = matrix->len;
            }
            HrTraffic *traffic = &g_array_index(matrix, HrTraffic, entries[sender] - 1);
            traffic->messages++;
            traffic->bytes += arrival->bytes;
        }
    }
    if (matrix->len > first)
        g_qsort_with_data(&g_array_index(matrix, HrTraffic, first), matrix->len - first,
                          sizeof(HrTraffic), compare_senders, NULL);
}

GArray *hr_matrix_new(const HrQuery *query, GError **error)
{
    const HrTrace *trace = query->run->trace;
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    if (!scope)
        return NULL;
    if (scope->program->n_arrivals == 0) {
        if (hr_program_require_calls(query->run, error))
            hr_fail(error, HR_ERROR_MISSING,
                    _("%s has no point-to-point messages. If the program sends any, keep the "
                      "communication records when you filter the trace."),
                    trace->name);
        return NULL;
    }

    g_autofree guint *entries = g_new0(guint, trace->n_tasks);
    g_autoptr(GArray) matrix = g_array_new(FALSE, FALSE, sizeof(HrTraffic));
    for (guint rank = 0; rank < trace->n_tasks && hr_scope_check(scope, NULL); rank++)
        add_receiver(scope, rank, entries, matrix);
    return hr_scope_check(scope, error) ? g_steal_pointer(&matrix) : NULL;
}

HrTable *hr_matrix_table(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"sender", N_("From rank"), NULL, HR_COLUMN_INTEGER},
        {"receiver", N_("To rank"), NULL, HR_COLUMN_INTEGER},
        {"messages", N_("Messages"), NULL, HR_COLUMN_INTEGER},
        {"bytes", N_("Bytes"), NULL, HR_COLUMN_INTEGER},
    };
    g_autoptr(GArray) matrix = hr_matrix_new(query, error);
    if (!matrix)
        return NULL;

    HrTable *table = hr_table_new(_("Messages between ranks"), columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < matrix->len; i++) {
        const HrTraffic *traffic = &g_array_index(matrix, HrTraffic, i);
        hr_table_append(table, HR_INTEGER(traffic->sender), HR_INTEGER(traffic->receiver),
                        HR_INTEGER(traffic->messages), HR_INTEGER(traffic->bytes));
    }
    hr_table_sort(table, "bytes");
    return table;
}

HrSelection *hr_matrix_select(const HrQuery *query, const HrTable *table, gsize row)
{
    return hr_selection_of_ranks(query->selection, (guint)hr_table_number(table, row, "sender"),
                                 (guint)hr_table_number(table, row, "receiver"));
}
