/* The tables `objects` and `accesses` as sums. */
#include "analysis/objects/access-groups.h"
#include "analysis/sums/adder.h"
#include "base/interner.h"

enum {
    CYCLES = HR_FIELD_AMOUNT,
    LOADS,
    TIMED,
    STORES,
    LLC_MISSES,
    TLB_MISSES,
    STORE_MISSES,
    HITM,
    SERVED,
    N_FIELDS = SERVED + HR_N_LEVELS,
};

static const HrFormula formulas[] = {
    {"remote_local_ratio", 1, SERVED + HR_LEVEL_REMOTE_DRAM, SERVED + HR_LEVEL_LOCAL_DRAM},
    {"latency_percent", 100, CYCLES, CYCLES, .of_all = TRUE},
    {"mean_latency_cycles", 1, CYCLES, TIMED},
    {"samples", 1, HR_FIELD_COUNT},
    {"loads", 1, LOADS},
    {"stores", 1, STORES},
    {"l1", 1, SERVED + HR_LEVEL_L1},
    {"fill_buffer", 1, SERVED + HR_LEVEL_FILL_BUFFER},
    {"l2", 1, SERVED + HR_LEVEL_L2},
    {"l3", 1, SERVED + HR_LEVEL_L3},
    {"remote_cache", 1, SERVED + HR_LEVEL_REMOTE_CACHE},
    {"local_dram", 1, SERVED + HR_LEVEL_LOCAL_DRAM},
    {"remote_dram", 1, SERVED + HR_LEVEL_REMOTE_DRAM},
    {"other_remote", 1, SERVED + HR_LEVEL_REMOTE},
    {"unclassified", 1, SERVED + HR_LEVEL_UNCLASSIFIED},
    {"llc_misses", 1, LLC_MISSES},
    {"tlb_misses", 1, TLB_MISSES},
    {"hitm", 1, HITM},
    {"store_misses", 1, STORE_MISSES},
    {NULL},
};

static void add_access(const HrAdder *adder, const HrAccess *access, HrLedger *ledger)
{
    const HrContext *context = hr_accesses_context(adder->scope->accesses, access->context);
    HrContextSum sum = {1, access->cycles};
    hr_access_tally_add(hr_ledger_at(ledger, adder->row_of[access->context], access->time), context,
                        sum);
    hr_access_tally_add(hr_ledger_at(ledger, hr_adder_all(adder), access->time), context, sum);
}

static void add(const HrAdder *adder, const HrScope *part, HrLedger *ledger)
{
    for (guint i = 0, walked = G_MAXUINT; i < part->placement->n_selected; i++) {
        guint rank = part->query->run->input->threads[part->placement->selected[i]].rank;
        const HrProcess *process = hr_accesses_process(part->accesses, rank);
        for (guint32 k = 0; rank != walked && k < process->accesses.n; k++)
            if (hr_accesses_selects(part, rank, &process->accesses.at[k]))
                add_access(adder, &process->accesses.at[k], ledger);
        walked = rank;
    }
}

static void read_cell(gconstpointer cell, double fields[HR_MOST_FIELDS])
{
    const HrAccessTally *tally = cell;
    fields[HR_FIELD_COUNT] = (double)tally->samples;
    fields[CYCLES] = (double)tally->cycles;
    fields[LOADS] = (double)tally->loads;
    fields[TIMED] = (double)tally->timed;
    fields[STORES] = (double)tally->stores;
    fields[LLC_MISSES] = (double)tally->llc_misses;
    fields[TLB_MISSES] = (double)tally->tlb_misses;
    fields[STORE_MISSES] = (double)tally->store_misses;
    fields[HITM] = (double)tally->hitm;
    for (guint level = 0; level < HR_N_LEVELS; level++)
        fields[SERVED + level] = (double)tally->served[level];
}

/* Finds each context's deepest row. A row is known by its parent and its key. */
static void find_rows(HrAdder *adder, const HrTable *table, const GArray *cells, guint n_levels)
{
    g_auto(HrInterner) rows = {0};
    guint32 parents[HR_N_ACCESS_KEYS + 1] = {G_MAXUINT32};
    for (gsize row = 0; row < table->n_rows; row++) {
        const HrRowInfo *info = hr_table_info(table, row);
        parents[info->depth + 1] = hr_intern_pair(&rows, parents[info->depth], (guint32)info->key);
    }

    hr_adder_start_rows(adder, adder->scope->accesses->contexts->len);
    for (guint i = 0; i < cells->len; i++) {
        const HrAccessCell *cell = &g_array_index(cells, HrAccessCell, i);
        for (guint32 level = 0, row = G_MAXUINT32;
             level < n_levels &&
             (row = hr_interner_find_pair(&rows, row, cell->keys[level])) != G_MAXUINT32;
             level++)
            adder->row_of[cell->context] = row;
    }
}

/* Then the ratio of remote to local loads is more than a division. */
static gboolean has_doubtful_loads(const HrTable *table)
{
    for (gsize row = 0; row < table->n_rows; row++)
        if (hr_table_number(table, row, "other_remote") > 0 ||
            hr_table_number(table, row, "unclassified") > 0)
            return TRUE;
    return FALSE;
}

gboolean hr_objects_adder(HrAdder *adder, const HrQuery *query, const char *name,
                          const HrTable *table, GError **error)
{
    static const char *const kept[] = {"name",   "group",           "size", "size_bytes",
                                       "blocks", "allocation_text", NULL};
    static const char *const order[] = {"latency_percent", "samples", NULL};
    static const HrAccessKeys by_object = {1, {HR_ACCESS_BY_OBJECT}};
    const HrAccessKeys *keys =
        g_str_equal(name, "objects") ? &by_object : hr_options_value(query->options, "group-by");
    for (guint i = 0; i < keys->n; i++)
        if (keys->levels[i] >= HR_ACCESS_BY_THREAD)
            return TRUE;
    if (hr_query_get(query, "line"))
        return TRUE;
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_autoptr(GArray) cells = scope ? hr_accesses_cells(scope, keys, error) : NULL;
    if (!cells)
        return FALSE;

    *adder = (HrAdder){formulas + has_doubtful_loads(table),
                       kept,
                       order,
                       N_FIELDS,
                       .add = add,
                       read_cell,
                       sizeof(HrAccessTally),
                       g_steal_pointer(&scope),
                       adder->n_rows};
    find_rows(adder, table, cells, keys->n);
    return TRUE;
}
