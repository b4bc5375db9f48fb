/* POP's efficiencies, from the budget and a replay on an ideal network. */
#include "analysis/budget/budget.h"

#define PERCENT(name, title, help)                                                                 \
    {                                                                                              \
        name, title, "%", HR_COLUMN_REAL, 2, 0, help                                               \
    }

static const HrColumn columns[] = {
    PERCENT("parallel_efficiency", N_("Parallel efficiency"),
            N_("The share of all threads’ time that is spent computing, apart from start-up and "
               "untraced time.")),
    PERCENT("load_balance", N_("Load balance"),
            N_("The threads’ mean computing time, as a share of the longest.")),
    PERCENT("communication_efficiency", N_("Communication efficiency"),
            N_("The longest computing time of any thread, as a share of the elapsed time.")),
    {"threads", N_("Threads"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"seconds", N_("Elapsed"), "s", HR_COLUMN_REAL, 3, 0,
     N_("The time that the efficiencies cover, which is without untraced time and, unless it is "
        "counted, start-up.")},
    {"mean_useful_seconds", N_("Mean computing"), "s", HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL},
    {"max_useful_seconds", N_("Longest computing"), "s", HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL},
    {"ipc", N_("IPC"), NULL, HR_COLUMN_REAL, 2, 0, N_("Instructions per cycle while computing.")},
    {"frequency_ghz", N_("Frequency"), "GHz", HR_COLUMN_REAL, 2},
    PERCENT("serialisation_efficiency", N_("Serialisation"),
            N_("The communication efficiency that a network of no cost would give. It is low when "
               "ranks wait for each other in turn.")),
    PERCENT("transfer_efficiency", N_("Transfer"),
            N_("The time that the run would take on a network of no cost, as a share of the real "
               "time.")),
    PERCENT("mpi_parallel_efficiency", N_("MPI efficiency"),
            N_("The share of the ranks’ time that is spent outside MPI.")),
    PERCENT("mpi_load_balance", N_("MPI load balance"),
            N_("The ranks’ mean time outside MPI, as a share of the longest.")),
    PERCENT("mpi_communication_efficiency", N_("MPI communication"),
            N_("The longest time of any rank outside MPI, as a share of the elapsed time.")),
    PERCENT("openmp_efficiency", N_("OpenMP efficiency"),
            N_("The share of the threads’ time outside MPI that is spent computing.")),
    {"ideal_seconds", N_("On an ideal network"), "s", HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL},
};

typedef struct {
    guint n;
    double sum, most;
} Spread;

static void spread_add(Spread *spread, double time)
{
    *spread = (Spread){spread->n + 1, spread->sum + time, MAX(spread->most, time)};
}

static HrCell percent(double part, double whole)
{
    return HR_REAL(part > 0 && whole > 0 ? 100 * part / whole : NAN);
}

/* A rank is its first selected core. */
static void measure(const HrBudget *budget, Spread *useful, Spread *ranks)
{
    const HrThread *threads = budget->scope->query->run->input->threads;
    for (guint i = 0; i < budget->cores->len; i++) {
        guint32 thread = hr_budget_core(budget, i);
        spread_add(useful, (double)budget->threads[thread].spent[HR_SPENT_COMPUTING]);
        if (i == 0 || threads[hr_budget_core(budget, i - 1)].rank != threads[thread].rank)
            spread_add(ranks, hr_budget_outside_mpi(budget, thread));
    }
}

HrTable *hr_efficiency_table(const HrQuery *query, GError **error)
{
    g_autoptr(HrBudget) budget = hr_budget_new(query, error);
    g_autofree HrTally *total =
        budget ? hr_profile_total(budget->scope, HR_BY_COMPUTATION, error) : NULL;
    return total ? hr_efficiency_of(budget, &total->counted, TRUE, error) : NULL;
}

HrTable *hr_efficiency_of(const HrBudget *budget, const HrCounted *counted, gboolean replay,
                          GError **error)
{
    const HrQuery *query = budget->scope->query;
    const HrRecording *recording = query->run->recording;
    gboolean calls = hr_recording_has(recording, HR_NEED_CALLS) && !recording->summarised;
    double ideal = calls && replay ? hr_replay(budget->scope) : NAN,
           elapsed = (double)budget->scope->duration;
    if (!hr_query_check(query, error))
        return NULL;

    Spread useful = {0}, ranks = {0};
    measure(budget, &useful, &ranks);
    /* Tasks that share cores say how busy those were together, but not each. */
    if (recording->shared_cores > 0) {
        useful = (Spread){recording->shared_cores, useful.sum, NAN};
        ranks = (Spread){0};
    }
    double mean = useful.n > 0 ? useful.sum / useful.n : 0,
           rank_mean = ranks.n > 0 ? ranks.sum / ranks.n : 0;
    double ipc = hr_counted_ipc(counted);

    HrTable *table = hr_table_new(_("Efficiency"), columns, G_N_ELEMENTS(columns));
    hr_table_append(
        table, percent(mean, elapsed), percent(mean, useful.most), percent(useful.most, elapsed),
        HR_INTEGER(useful.n), HR_REAL(elapsed / HR_SECOND), HR_REAL(mean / HR_SECOND),
        HR_REAL(useful.most / HR_SECOND), HR_REAL(ipc),
        HR_REAL(isnan(ipc) ? NAN : counted->cycles / counted->counted_time),
        percent(useful.most, ideal), percent(ideal, elapsed), percent(rank_mean, elapsed),
        percent(rank_mean, ranks.most), percent(ranks.most, elapsed), percent(mean, rank_mean),
        HR_REAL(ideal / HR_SECOND));
    gboolean hybrid = ranks.n > 1 && useful.n > ranks.n;
    for (const HrColumn *column = columns; column < columns + G_N_ELEMENTS(columns); column++) {
        hr_table_hide_if(table, column->name,
                         !hybrid && (g_str_has_prefix(column->name, "mpi_") ||
                                     g_str_has_prefix(column->name, "openmp_")));
        if (g_strcmp0(column->unit, "%") == 0 &&
            hr_table_number(table, 0, column->name) < 100 * HR_GOOD_EFFICIENCY)
            hr_table_highlight(table, 0, column->name,
                               _("Below the 80 per cent that counts as good."));
    }
    hr_table_hide_unknown(table);
    hr_budget_notices(budget, table->notices);
    return table;
}
