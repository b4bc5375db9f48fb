/* The table `budget` as sums. */
#include "analysis/budget/pieces.h"
#include "analysis/sums/adder.h"

typedef struct {
    const HrAdder *adder;
    HrLedger *ledger;
} Target;

static void add_piece(guint thread, const HrPiece *piece, gpointer data)
{
    const Target *target = data;
    hr_ledger_spread(target->ledger, target->adder->row_of[piece->category], 0, piece->span, 1);
}

static void add(const HrAdder *adder, const HrScope *part, HrLedger *ledger)
{
    const HrRun *run = part->query->run;
    guint n_cores = 0;
    for (guint i = 0, walked = G_MAXUINT; i < part->placement->n_selected; i++) {
        guint thread = part->placement->selected[i], rank = run->input->threads[thread].rank;
        n_cores += hr_thread_is_core(run, thread);
        if (rank != walked)
            hr_pieces_walk(part, adder->data, walked = rank, add_piece, &(Target){adder, ledger});
    }
    hr_ledger_spread_all(ledger, hr_adder_all(adder), 0, part->spans, n_cores);
    for (HrSpent category = HR_SPENT_START_UP; category < HR_N_SPENT; category++) {
        g_autoptr(GArray) spans = hr_spans_left_out(part, category);
        hr_ledger_spread_all(ledger, adder->row_of[category], 0, spans, n_cores);
        hr_ledger_spread_all(ledger, hr_adder_all(adder), 0, spans, n_cores);
    }
}

static void read_cell(gconstpointer cell, double fields[HR_MOST_FIELDS])
{
    fields[HR_FIELD_AMOUNT] = *(const double *)cell;
}

gboolean hr_budget_adder(HrAdder *adder, const HrQuery *query, const char *name,
                         const HrTable *table, GError **error)
{
    static const HrFormula formulas[] = {
        {"seconds", 1 / HR_SECOND, HR_FIELD_AMOUNT},
        {"percent", 100, HR_FIELD_AMOUNT, HR_FIELD_AMOUNT, .of_all = TRUE},
        {NULL},
    };
    static const char *const kept[] = {"category", "title", NULL}, *const order[] = {NULL};
    const HrWaits *waits = hr_waits_get(query, error);
    HrScope *scope = waits ? hr_scope_new_judged(query, error) : NULL;
    if (!scope)
        return FALSE;

    *adder = (HrAdder){formulas,  kept,           order, HR_FIELD_OWN,  .add = add,
                       read_cell, sizeof(double), scope, adder->n_rows, .data = waits};
    hr_adder_start_rows(adder, HR_N_SPENT);
    for (gsize row = 0; row < table->n_rows; row++)
        adder->row_of[hr_table_info(table, row)->key] = row;
    return TRUE;
}
