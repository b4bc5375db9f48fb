/* Ranks objects by what they would gain from a small, fast memory, and fills it with them. */
#include "analysis/objects/objects.h"

#include "analysis/objects/access-sums.h"
#include "base/order.h"
#include "base/table.h"

#define MIB 1048576.0

static const HrColumn columns[] = {
    {"name", N_("Object"), NULL, HR_COLUMN_TEXT},
    {"node_bytes", N_("Size on a node"), "B", HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"node_mib", N_("Size on a node"), "MiB", HR_COLUMN_REAL, 2, 0,
     N_("The most that each process held of it, added over the fullest node")},
    {"dram_loads", N_("DRAM loads"), NULL, HR_COLUMN_INTEGER},
    {"dram_latency_percent", N_("DRAM latency"), "%", HR_COLUMN_REAL, 1, 0,
     N_("Its share of the time that all sampled loads waited for DRAM")},
    {"dram_cycles_per_mib", N_("Per MiB"), "cycles", HR_COLUMN_REAL, 1, 0,
     N_("The sampled cycles spent waiting for DRAM, for each MiB that the object takes")},
    {"placed", N_("Put in fast memory"), NULL, HR_COLUMN_TEXT},
};

typedef struct {
    const HrObject *object;
    guint64 loads, cycles;
    double density; /* NAN if its size is unknown */
} Candidate;

static guint64 from_dram(const guint64 *levels)
{
    return levels[HR_LEVEL_LOCAL_DRAM] + levels[HR_LEVEL_REMOTE_DRAM];
}

static int compare_candidates(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(fmax(((const Candidate *)b)->density, -1),
                      fmax(((const Candidate *)a)->density, -1));
}

static GArray *rank_objects(const HrAccesses *accesses, const HrAccessTally *tallies)
{
    GArray *candidates = g_array_new(FALSE, FALSE, sizeof(Candidate));
    for (guint i = 0; i < accesses->objects->len; i++) {
        Candidate candidate = {hr_accesses_object(accesses, i), from_dram(tallies[i].served),
                               from_dram(tallies[i].served_cycles), NAN};
        if (candidate.object->node_bytes > 0)
            candidate.density = MIB * candidate.cycles / candidate.object->node_bytes;
        if (candidate.loads > 0)
            g_array_append_val(candidates, candidate);
    }
    g_array_sort(candidates, compare_candidates);
    return candidates;
}

static void add_row(HrTable *table, const Candidate *candidate, double all_cycles,
                    const char *placed)
{
    const HrObject *object = candidate->object;
    gboolean sized = object->node_bytes > 0;
    gsize row =
        hr_table_append(table, HR_TEXT(object->name), hr_integer_if(sized, object->node_bytes),
                        HR_REAL(sized ? object->node_bytes / MIB : NAN),
                        HR_INTEGER(candidate->loads), HR_REAL(100 * candidate->cycles / all_cycles),
                        HR_REAL(candidate->density), HR_TEXT(placed));
    hr_table_locate(table, row, object->allocation);
}

/* Takes objects from the top, passing over those that no longer fit. */
static void place(const HrQuery *query, HrTable *table, const GArray *candidates, double all_cycles,
                  guint64 capacity)
{
    guint64 used = 0, cycles = 0;
    for (guint i = 0; i < candidates->len; i++) {
        const Candidate *candidate = &g_array_index(candidates, Candidate, i);
        guint64 bytes = candidate->object->node_bytes;
        gboolean fits = bytes > 0 && bytes <= capacity - used;
        used += fits ? bytes : 0;
        cycles += fits ? candidate->cycles : 0;
        if (!hr_query_omits_row(query, table))
            add_row(table, candidate, all_cycles, !capacity || !bytes ? NULL : fits ? "yes" : "no");
        if (bytes == 0)
            hr_notices_add(table->notices, "unknown-sizes",
                           _("Objects whose size is not known cannot be ranked or placed."));
    }

    g_autofree char *filled = g_format_size_full(used, G_FORMAT_SIZE_IEC_UNITS);
    if (capacity == 0)
        hr_notices_add(table->notices, "no-fast-memory",
                       _("Give the size of a node’s fast memory (--fast-memory) to see which "
                         "objects to put in it."));
    else if (all_cycles > 0)
        hr_notices_add(table->notices, "placed",
                       _("The chosen objects take %s and cause %.0f%% of the DRAM latency."),
                       filled, 100 * cycles / all_cycles);
}

HrTable *hr_fast_memory_table(const HrQuery *query, GError **error)
{
    guint64 capacity = hr_options_number(query->options, "fast-memory", 0);
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_autofree HrAccessTally *tallies = scope ? hr_accesses_tally_objects(scope, error) : NULL;
    if (!tallies)
        return NULL;

    const HrAccessTally *all = &tallies[scope->accesses->objects->len];
    g_autoptr(GArray) candidates = rank_objects(scope->accesses, tallies);
    HrTable *table = hr_table_new(_("Objects for a fast memory"), columns, G_N_ELEMENTS(columns));
    place(query, table, candidates, from_dram(all->served_cycles), capacity);
    hr_accesses_notice_unclassified(scope, all, table->notices);
    return table;
}
