/* The table `waits`, by call site, as sums. */
#include "analysis/code/groups.h"
#include "analysis/mpi/mpi.h"
#include "analysis/sums/adder.h"

/* The waiting for this many ranks is kept apart. */
#define MOST_LATE_RANKS 16

typedef struct {
    guint64 carried, count;
    double time, by_rank[MOST_LATE_RANKS + 1];
} Cell;

typedef struct {
    const HrAdder *adder;
    HrLedger *ledger;
} Target;

static guint find_rank(const HrAdder *adder, guint32 rank)
{
    guint place = 0;
    while (place < adder->n_values && adder->values[place] != rank)
        place++;
    return place;
}

static void add_wait(guint32 site, guint32 rank, HrSpan span, double time, gpointer data)
{
    const Target *target = data;
    HrLedger *ledger = target->ledger;
    const GArray *spans = target->adder->scope->spans;
    guint row = target->adder->row_of[site];
    gsize of_rank = offsetof(Cell, by_rank) + find_rank(target->adder, rank) * sizeof(double);
    HrSpan part, judged = {HR_TIME_END};
    for (guint next = hr_spans_find(spans, span.from);
         hr_spans_next_part(spans, span, &next, &part);) {
        hr_ledger_spread(ledger, row, offsetof(Cell, time), part, 1);
        hr_ledger_spread(ledger, row, of_rank, part, 1);
        judged = (HrSpan){MIN(judged.from, part.from), part.to};
    }
    ((Cell *)hr_ledger_at(ledger, row, judged.from))->count++;
    hr_ledger_carry(ledger, row, offsetof(Cell, carried), judged);
}

static void add(const HrAdder *adder, const HrScope *part, HrLedger *ledger)
{
    g_autoptr(GArray) selected = hr_selection_spans(part->query->selection);
    hr_waits_visit(part, adder->data, add_wait, &(Target){adder, ledger});
    hr_ledger_spread_all(ledger, hr_adder_all(adder), offsetof(Cell, time), selected,
                         part->placement->n_selected);
}

static void read_cell(gconstpointer data, double fields[HR_MOST_FIELDS])
{
    const Cell *cell = data;
    fields[HR_FIELD_CARRIED] = (double)cell->carried;
    fields[HR_FIELD_COUNT] = (double)cell->count;
    fields[HR_FIELD_AMOUNT] = cell->time;
    memcpy(fields + HR_FIELD_OWN, cell->by_rank, sizeof cell->by_rank);
}

static void keep_apart(HrAdder *adder, guint32 rank)
{
    if (adder->n_values < MOST_LATE_RANKS && find_rank(adder, rank) == adder->n_values)
        adder->values[adder->n_values++] = rank;
}

gboolean hr_waits_adder(HrAdder *adder, const HrQuery *query, const char *name,
                        const HrTable *table, GError **error)
{
    static const HrFormula formulas[] = {
        {"seconds", 1 / HR_SECOND, HR_FIELD_AMOUNT},
        {"time_percent", 100, HR_FIELD_AMOUNT, HR_FIELD_AMOUNT, .of_all = TRUE},
        {"waits", 1, HR_FIELD_COUNT},
        {NULL},
    };
    static const char *const kept[] = {"kind", "name", "location", "cause", "function", NULL};
    static const char *const order[] = {"seconds", NULL};
    if (hr_options_number(query->options, "waits-by", 0) > 0)
        return TRUE;
    const HrWaits *waits = hr_waits_get(query, error);
    HrScope *scope = waits ? hr_scope_new_judged(query, error) : NULL;
    if (!scope)
        return FALSE;

    *adder = (HrAdder){formulas,  kept,         order, .leader = "late_rank", .add = add,
                       read_cell, sizeof(Cell), scope, adder->n_rows,         .data = waits};
    hr_adder_start_rows(adder, (gsize)hr_groups_get(query->run, HR_BY_SITE)->n_groups * HR_N_WAITS);
    for (gsize row = 0; row < table->n_rows; row++) {
        adder->row_of[hr_table_info(table, row)->key] = row;
        keep_apart(adder, (guint32)hr_table_number(table, row, adder->leader));
    }
    for (guint rank = 0; rank < MIN(query->run->input->n_ranks, MOST_LATE_RANKS); rank++)
        keep_apart(adder, rank);
    adder->n_fields = HR_FIELD_OWN + adder->n_values + 1;
    return TRUE;
}
