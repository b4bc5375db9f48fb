/* Sums the selected messages by pair of ranks. */
#include "analysis/mpi/matrix.h"

#include "analysis/scope/scope.h"
#include "base/order.h"

static int compare_senders(gconstpointer a, gconstpointer b, gpointer data)
{
    return HR_COMPARE(((const HrTraffic *)a)->sender, ((const HrTraffic *)b)->sender);
}

/* `entries` remembers where in the matrix each sender was last put. */
static void add_receiver(const HrScope *scope, guint rank, guint *entries, GArray *matrix)
{
    const HrInput *input = scope->query->run->input;
    const HrRank *task = &input->ranks[rank];
    const guint8 *selected = scope->placement->is_selected;
    guint first = matrix->len;
    HrMeter meter;
    hr_meter_init(&meter, NULL, scope->spans);

    for (guint thread = task->first_thread; thread < task->first_thread + task->n_threads;
         thread++) {
        HrArrivals arrivals = hr_arrivals(scope->activity, thread);
        for (const HrArrival *arrival; (arrival = hr_arrivals_next(&arrivals)) &&
                                       !hr_scope_interrupted(scope, hr_arrivals_left(&arrivals));) {
            if (!(selected[thread] || selected[arrival->sender]) ||
                !hr_meter_selects(&meter, arrival->sent))
                continue;

            guint sender = input->threads[arrival->sender].rank;
            if (entries[sender] <= first) {
                g_array_append_vals(matrix, &(HrTraffic){rank, sender}, 1);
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
    const HrInput *input = query->run->input;
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    if (!scope)
        return NULL;

    g_autofree guint *entries = g_new0(guint, input->n_ranks);
    g_autoptr(GArray) matrix = g_array_new(FALSE, FALSE, sizeof(HrTraffic));
    for (guint rank = 0; rank < input->n_ranks && hr_query_check(scope->query, NULL); rank++)
        add_receiver(scope, rank, entries, matrix);
    return hr_query_check(scope->query, error) ? g_steal_pointer(&matrix) : NULL;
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
