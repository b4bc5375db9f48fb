/* The tables of calls, computations, functions, regions and lines as sums. */
#include "analysis/code/code.h"
#include "analysis/sums/adder.h"

/* Fields that are mostly equal stand side by side, where they take less room. */
enum {
    TIME = HR_FIELD_AMOUNT,
    MEASURED,
    BANDWIDTH,
    LATENCY,
    STRESS,
    SATURATED,
    CYCLES,
    INSTRUCTIONS,
    INSTRUCTIONS_WITH_MISSES,
    MISSES,
    MISSES_WITH_INSTRUCTIONS,
    HAS_MISSES,
    N_FIELDS,
};

static const HrFormula formulas[] = {
    {"calls", 1, HR_FIELD_COUNT},
    {"samples", 1, HR_FIELD_COUNT},
    {"seconds", 1 / HR_SECOND, TIME},
    {"time_percent", 100, TIME, TIME, .of_all = TRUE},
    {"bandwidth_gb_s", 1, BANDWIDTH, MEASURED},
    {"latency_ns", 1, LATENCY, MEASURED},
    {"stress", 1, STRESS, MEASURED},
    {"saturated_seconds", 1 / HR_SECOND, SATURATED, .when = MEASURED},
    {"ipc", 1, INSTRUCTIONS, CYCLES},
    {"llc_misses", 1, MISSES, .when = HAS_MISSES},
    {"llc_mpki", 1000, MISSES_WITH_INSTRUCTIONS, INSTRUCTIONS_WITH_MISSES},
    {"own_read_gb", HR_MISS_BYTES / 1e9, MISSES, .when = HAS_MISSES},
    {NULL},
};

static void add(const HrAdder *adder, const HrScope *part, HrLedger *ledger)
{
    const HrPlacement *placement = part->placement;
    for (guint i = 0; i < placement->n_selected; i++)
        hr_profile_steps(part, adder->variant, placement->selected[i], adder->row_of, ledger);
    hr_ledger_spread_all(ledger, hr_adder_all(adder), offsetof(HrTally, exposure.time), part->spans,
                         placement->n_selected);
}

static void read_cell(gconstpointer cell, double fields[HR_MOST_FIELDS])
{
    const HrTally *tally = cell;
    fields[HR_FIELD_CARRIED] = (double)tally->carried;
    fields[HR_FIELD_COUNT] = (double)tally->count;
    fields[TIME] = tally->exposure.time;
    fields[MEASURED] = tally->exposure.measured;
    fields[BANDWIDTH] = tally->exposure.bandwidth;
    fields[LATENCY] = tally->exposure.latency;
    fields[STRESS] = tally->exposure.stress;
    fields[SATURATED] = tally->exposure.saturated;
    fields[CYCLES] = tally->counted.cycles;
    fields[INSTRUCTIONS] = tally->counted.instructions;
    fields[INSTRUCTIONS_WITH_MISSES] = tally->counted.instructions_with_misses;
    fields[MISSES] = tally->counted.misses;
    fields[MISSES_WITH_INSTRUCTIONS] = tally->counted.misses_with_instructions;
    fields[HAS_MISSES] = tally->counted.has_misses;
}

gboolean hr_code_adder(HrAdder *adder, const HrQuery *query, const char *name, const HrTable *table,
                       GError **error)
{
    /* Whether a line has few samples depends on the selection. */
    static const char *const kept[] = {"resolution", "name", "function", "location",
                                       "file",       "line", NULL};
    static const char *const order[] = {"saturated_seconds", "seconds", NULL};
    HrCodeRow first = hr_code_row(table, 0);
    HrScope *scope = hr_scope_new(query, error);
    if (!scope)
        return FALSE;

    *adder = (HrAdder){formulas,
                       kept + (first.grouping == HR_BY_LINE),
                       order + (first.grouping <= HR_BY_SITE),
                       N_FIELDS,
                       .add = add,
                       read_cell,
                       sizeof(HrTally),
                       scope,
                       adder->n_rows,
                       .variant = first.grouping};
    const HrGroups *groups = hr_groups_shaped(query->run, first.grouping, first.shape);
    hr_adder_start_rows(adder, groups->n_groups);
    g_autofree guint32 *of_group = g_steal_pointer(&adder->row_of);
    for (gsize row = 0; row < table->n_rows; row++)
        of_group[hr_code_row(table, row).group] = row;
    for (guint group = 0; group < groups->n_groups; group++)
        if (of_group[group] == hr_adder_unlisted(adder) &&
            groups->nodes[group].parent != HR_NO_GROUP)
            of_group[group] = of_group[groups->nodes[group].parent];
    hr_adder_start_rows(adder, groups->n_ids);
    for (guint id = 0; id < groups->n_ids; id++)
        adder->row_of[id] = of_group[groups->of_id[id]];
    return TRUE;
}
