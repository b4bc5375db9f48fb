/* The table `ranks`: each thread's time, its pace, and the memory that it ran on and drew from. */
#include "analysis/code/code.h"

typedef struct {
    HrTally useful, calls;
} Totals;

static void add_row(HrTable *table, const HrScope *scope, guint thread, const Totals *totals)
{
    const HrInput *input = scope->query->run->input;
    guint rank = input->threads[thread].rank;
    const HrSeries *series = hr_placement_series(scope->placement)[thread];
    gboolean placed = series && series->row.socket != HR_WHOLE;
    const HrCounted *useful = &totals->useful.counted;
    gboolean counted = useful->cycles > 0;
    HrTally all = totals->useful;
    hr_tally_merge(&all, &totals->calls);

    hr_table_append(
        table, HR_INTEGER(rank), HR_INTEGER(thread - input->ranks[rank].first_thread),
        HR_TEXT(input->node_names[input->threads[thread].node]),
        HR_INTEGER(placed ? series->row.socket : HR_NO_INTEGER),
        hr_integer_if(placed, scope->placement->inferred),
        HR_REAL(totals->useful.exposure.time / HR_SECOND),
        HR_REAL(totals->calls.exposure.time / HR_SECOND), HR_INTEGER(totals->calls.count),
        HR_REAL(hr_exposure_mean(&totals->useful.exposure, HR_METRIC_STRESS)),
        HR_REAL(counted ? round(useful->instructions) : NAN), HR_REAL(hr_counted_ipc(useful)),
        HR_REAL(counted ? useful->cycles / useful->counted_time : NAN),
        HR_REAL(hr_counted_read_gb(&all.counted)));
}

HrTable *hr_ranks_table(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"rank", N_("Rank"), NULL, HR_COLUMN_INTEGER},
        {"thread", N_("Thread"), NULL, HR_COLUMN_INTEGER},
        {"node", N_("Node"), NULL, HR_COLUMN_TEXT},
        {"socket", N_("Socket"), NULL, HR_COLUMN_INTEGER},
        {"socket_inferred", N_("Socket inferred"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
        {"useful_seconds", N_("Computing"), "s", HR_COLUMN_REAL, 4},
        {"mpi_seconds", N_("In MPI"), "s", HR_COLUMN_REAL, 4},
        {"calls", N_("Calls"), NULL, HR_COLUMN_INTEGER},
        {"stress", N_("Stress"), NULL, HR_COLUMN_REAL, 2, HR_COLUMN_STRESS,
         N_("While it computed.")},
        {"instructions", N_("Instructions"), NULL, HR_COLUMN_REAL, 0, 0,
         N_("While it computed: how much work it did.")},
        {"ipc", N_("IPC"), NULL, HR_COLUMN_REAL, 2},
        {"frequency_ghz", N_("Frequency"), "GHz", HR_COLUMN_REAL, 2},
        HR_OWN_READ_COLUMN,
    };
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    if (!scope)
        return NULL;
    const HrPlacement *placement = scope->placement;
    g_autofree HrTally *useful = hr_profile_threads(scope, HR_BY_COMPUTATION, error);
    scope->time_only = TRUE;
    g_autofree HrTally *calls = useful ? hr_profile_threads(scope, HR_BY_CALL, error) : NULL;
    if (!calls)
        return NULL;

    HrTable *table = hr_table_new(_("Ranks"), columns, G_N_ELEMENTS(columns));
    for (const guint32 *thread = placement->selected;
         thread < placement->selected + placement->n_selected; thread++)
        add_row(table, scope, *thread, &(Totals){useful[*thread], calls[*thread]});
    if (placement->inferred)
        table->columns[hr_table_column(table, "socket")].title = N_("Socket, inferred");
    hr_table_hide_if(table, "thread", query->run->input->n_threads == query->run->input->n_ranks);
    hr_table_hide_unknown(table);
    hr_notices_extend(table->notices, placement->notices);
    return table;
}

HrSelection *hr_ranks_select(const HrQuery *query, const HrTable *table, gsize row)
{
    guint rank = (guint)hr_table_number(table, row, "rank");
    return hr_selection_of_ranks(query->selection, rank, rank);
}
