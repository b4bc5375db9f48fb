/* The tables `objects` and `accesses`: latency by object, or as a tree of groupings. */
#include "analysis/objects/objects.h"

#include "analysis/code/code.h"
#include "analysis/code/sources.h"
#include "analysis/objects/access-groups.h"
#include "base/order.h"
#include "base/table.h"

#define FEW_SAMPLES 10
#define MANY_LLC_MISSES (4 * HR_NOTABLE_SHARE) /* of the loads; some misses are normal */

#define TEXT(name, title, flags)                                                                   \
    {                                                                                              \
        name, title, NULL, HR_COLUMN_TEXT, 0, flags                                                \
    }
#define COUNT(name, title, help)                                                                   \
    {                                                                                              \
        name, title, NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_ADDS, help                              \
    }

static const HrColumn columns[] = {
    TEXT("name", N_("Name"), 0),
    TEXT("group", N_("Grouped by"), HR_COLUMN_DETAIL),
    {"size", N_("Size"), NULL, HR_COLUMN_TEXT, 0, 0,
     N_("The most that one process held of it at a time")},
    {"latency_percent", N_("Share"), "%", HR_COLUMN_REAL, 1, HR_COLUMN_COST,
     N_("Its share of the latency of all selected loads")},
    {"mean_latency_cycles", N_("Latency"), "cycles", HR_COLUMN_REAL, 0, 0,
     N_("The mean of its sampled loads")},
    COUNT("samples", N_("Samples"), NULL),
    COUNT("loads", N_("Loads"), N_("Sampled loads")),
    COUNT("stores", N_("Stores"), N_("Sampled stores")),
    COUNT("l1", N_("L1"), N_("Loads served by the first-level cache")),
    COUNT("fill_buffer", N_("LFB"),
          N_("Loads served by a fill buffer: their line was already on its way")),
    COUNT("l2", N_("L2"), N_("Loads served by the second-level cache")),
    COUNT("l3", N_("L3"), N_("Loads served by the last-level cache")),
    COUNT("remote_cache", N_("Remote cache"), N_("Loads served by another socket’s cache")),
    COUNT("local_dram", N_("Local DRAM"), N_("Loads served by this socket’s memory")),
    COUNT("remote_dram", N_("Remote DRAM"), N_("Loads served by another socket’s memory")),
    COUNT("other_remote", N_("Other remote"),
          N_("Loads served by another socket, not known to be from its cache or its DRAM")),
    COUNT("unclassified", N_("Unclassified"),
          N_("Loads whose source was not recorded; they may be remote")),
    COUNT("llc_misses", N_("LLC misses"), N_("Loads that missed the last-level cache")),
    {"remote_local_ratio", N_("Remote/local"), NULL, HR_COLUMN_REAL, 2, 0,
     N_("Loads from remote DRAM for each from local DRAM")},
    COUNT("tlb_misses", N_("TLB misses"), N_("Samples whose page’s address had to be looked up")),
    COUNT("hitm", N_("HITM"), N_("Loads that took their line from another core")),
    {"store_misses", N_("Store misses"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"size_bytes", N_("Size"), "B", HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"blocks", N_("Blocks"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    TEXT("object", N_("Object"), HR_COLUMN_DETAIL),
    TEXT("object_kind", N_("Kind"), HR_COLUMN_DETAIL),
    TEXT("function", N_("Function"), HR_COLUMN_DETAIL),
    TEXT("file", N_("File"), HR_COLUMN_DETAIL),
    {"line", N_("Line"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    TEXT("allocation_file", N_("Allocated in"), HR_COLUMN_DETAIL),
    {"allocation_line", N_("Allocated at line"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"allocation_text", N_("Allocated by"), NULL, HR_COLUMN_TEXT, 0, 0,
     N_("The allocating line, as the source file has it now")},
};

/* A row's cells, and the object and place with most of their latency. */
typedef struct {
    const HrAccessCell *begin, *end;
    HrAccessTally tally;
    const HrObject *object;
    const HrPlace *place;
} Group;

typedef struct {
    const HrScope *scope;
    const HrAccessKeys *groupings;
    HrTable *table;
    HrSources *sources;
    gboolean has_loads_or_stores;
    HrAccessTally all;
    guint64 *weights; /* scratch, zero between uses: by object, then by place */
} Builder;

static void sum_group(const Builder *builder, Group *group)
{
    const HrAccesses *accesses = builder->scope->accesses;
    guint64 *objects = builder->weights, *places = objects + accesses->objects->len;
    const HrContext *first = hr_accesses_context(accesses, group->begin->context);
    guint32 object = first->object, place = first->place;

    for (const HrAccessCell *cell = group->begin; cell < group->end; cell++) {
        const HrContext *context = hr_accesses_context(accesses, cell->context);
        hr_access_tally_add(&group->tally, context, cell->sum);
        objects[context->object] += cell->sum.cycles + cell->sum.n;
        places[context->place] += cell->sum.cycles + cell->sum.n;
        object = objects[context->object] > objects[object] ? context->object : object;
        place = places[context->place] > places[place] ? context->place : place;
    }
    for (const HrAccessCell *cell = group->begin; cell < group->end; cell++) {
        const HrContext *context = hr_accesses_context(accesses, cell->context);
        objects[context->object] = places[context->place] = 0;
    }
    group->object = hr_accesses_object(accesses, object);
    group->place = hr_accesses_place(accesses, place);
}

static const char *site_name(const HrObject *object)
{
    if (object->allocation)
        return object->allocation->location;
    return object->kind == HR_OBJECT_STATIC ? _("(static data)") : _("(unknown site)");
}

static char *group_name(const Builder *builder, const Group *group, guint depth)
{
    guint32 key = group->begin->keys[depth];
    switch (builder->groupings->levels[depth]) {
    case HR_ACCESS_BY_OBJECT:
        return g_strdup(group->object->name);
    case HR_ACCESS_BY_SITE:
        return g_strdup(site_name(group->object));
    case HR_ACCESS_BY_FUNCTION:
        return g_strdup(group->place->function ? group->place->function : _("(unknown function)"));
    case HR_ACCESS_BY_LINE:
        return g_strdup(group->place->location ? group->place->location : _("(unknown line)"));
    case HR_ACCESS_BY_THREAD:
        return hr_thread_describe(builder->scope->query->run, key);
    default:
        return g_strdup(key == HR_NO_BAND ? _("(not measured)") : hr_band_name(key));
    }
}

/* Where loads are unclassified, no remote ones having been seen does not mean there were none. */
static double remote_ratio(const HrAccessTally *tally)
{
    const guint64 *served = tally->served;
    if (served[HR_LEVEL_LOCAL_DRAM] == 0 || served[HR_LEVEL_REMOTE] > 0 ||
        (served[HR_LEVEL_UNCLASSIFIED] > 0 && served[HR_LEVEL_REMOTE_DRAM] == 0))
        return NAN;
    return (double)served[HR_LEVEL_REMOTE_DRAM] / served[HR_LEVEL_LOCAL_DRAM];
}

static void highlight_if(HrTable *table, gsize row, const char *column, double value,
                         double threshold, const char *format)
{
    if (!(value > threshold))
        return;
    g_autofree char *reason = g_strdup_printf(format, value, threshold);
    hr_table_highlight(table, row, column, reason);
}

/* Only rows with a notable share of the latency are worth a look. */
static void highlight(const Builder *builder, gsize row, const HrAccessTally *tally)
{
    if (hr_access_tally_share(tally, &builder->all) <= HR_NOTABLE_SHARE ||
        tally->loads <= FEW_SAMPLES)
        return;

    HrTable *table = builder->table;
    double local = tally->served[HR_LEVEL_LOCAL_DRAM], remote = tally->served[HR_LEVEL_REMOTE_DRAM];
    double percent = 100.0 / tally->loads, notable = 100 * HR_NOTABLE_SHARE;
    if (local * percent > notable)
        highlight_if(table, row, "mean_latency_cycles",
                     tally->served_cycles[HR_LEVEL_LOCAL_DRAM] / local /
                         hr_accesses_unloaded_cycles(builder->scope, 0),
                     HR_CONTENDED_SLOWDOWN,
                     _("Its loads from local DRAM take %.1f times as long as from idle memory. "
                       "Over %.1f times, they are queueing."));
    highlight_if(table, row, "llc_misses", tally->llc_misses * percent, 100 * MANY_LLC_MISSES,
                 _("%.0f%% of its loads miss every cache; the threshold is %.0f%%."));
    highlight_if(table, row, "remote_dram", 100 * remote / (local + remote), 100 * HR_REMOTE_SHARE,
                 _("%.0f%% of its loads from DRAM go to another socket; the threshold is %.0f%%."));
    double other = tally->served[HR_LEVEL_REMOTE];
    highlight_if(table, row, "other_remote", 100 * other / (local + other), 100 * HR_REMOTE_SHARE,
                 _("%.0f%% of its loads from beyond the caches go to another socket; the threshold "
                   "is %.0f%%."));
    highlight_if(table, row, "unclassified", tally->served[HR_LEVEL_UNCLASSIFIED] * percent,
                 notable,
                 _("%.0f%% of its loads are unclassified, and may be remote; the threshold is "
                   "%.0f%%."));
    highlight_if(table, row, "tlb_misses", 100.0 * tally->tlb_misses / tally->samples, notable,
                 _("%.0f%% of its samples miss the TLB; the threshold is %.0f%%. Huge pages may "
                   "help."));
    highlight_if(table, row, "hitm", tally->hitm * percent, notable,
                 _("%.0f%% of its loads take their line from another core; the threshold is "
                   "%.0f%%."));
}

static void add_row(const Builder *builder, const Group *group, guint depth)
{
    static const char *const kinds[] = {"unknown", "heap", "static"};
    HrAccessKey grouping = builder->groupings->levels[depth];
    const HrAccessTally *tally = &group->tally;
    const HrObject *object = group->object;
    const HrPlace *place = group->place, *allocation = object->allocation;
    const guint64 *served = tally->served;
    gboolean typed = builder->has_loads_or_stores;
    gboolean sized = grouping == HR_ACCESS_BY_OBJECT && object->bytes > 0;
    g_autofree char *name = group_name(builder, group, depth);
    g_autofree char *size =
        sized ? g_format_size_full(object->bytes, G_FORMAT_SIZE_IEC_UNITS) : NULL;
    g_autofree char *allocating =
        grouping <= HR_ACCESS_BY_SITE && allocation && allocation->file
            ? hr_sources_line(builder->sources, allocation->file, allocation->line)
            : NULL;

    gsize row = hr_table_append(
        builder->table, HR_TEXT(name), HR_TEXT(hr_access_key_names[grouping]), HR_TEXT(size),
        HR_REAL(builder->all.cycles ? 100 * hr_access_tally_share(tally, &builder->all) : NAN),
        HR_REAL(tally->timed ? (double)tally->cycles / tally->timed : NAN),
        HR_INTEGER(tally->samples), hr_integer_if(typed, tally->loads),
        hr_integer_if(typed, tally->stores), hr_integer_if(typed, served[HR_LEVEL_L1]),
        hr_integer_if(typed, served[HR_LEVEL_FILL_BUFFER]),
        hr_integer_if(typed, served[HR_LEVEL_L2]), hr_integer_if(typed, served[HR_LEVEL_L3]),
        hr_integer_if(typed, served[HR_LEVEL_REMOTE_CACHE]),
        hr_integer_if(typed, served[HR_LEVEL_LOCAL_DRAM]),
        hr_integer_if(typed, served[HR_LEVEL_REMOTE_DRAM]),
        hr_integer_if(typed, served[HR_LEVEL_REMOTE]),
        hr_integer_if(typed, served[HR_LEVEL_UNCLASSIFIED]),
        hr_integer_if(typed, tally->llc_misses), HR_REAL(remote_ratio(tally)),
        hr_integer_if(typed, tally->tlb_misses),
        hr_integer_if(typed && builder->scope->accesses->has_snoops, tally->hitm),
        hr_integer_if(typed, tally->store_misses), hr_integer_if(sized, object->bytes),
        hr_integer_if(sized && object->n_blocks, object->n_blocks), HR_TEXT(object->name),
        HR_TEXT(kinds[object->kind]), HR_TEXT(place->function), HR_TEXT(place->file),
        hr_integer_if(place->line > 0, place->line), HR_TEXT(allocation ? allocation->file : NULL),
        hr_integer_if(allocation != NULL, allocation ? allocation->line : 0), HR_TEXT(allocating));

    *hr_table_edit_info(builder->table, row) =
        (HrRowInfo){(guint64)grouping << 32 | group->begin->keys[depth], depth};
    hr_table_locate(builder->table, row,
                    grouping <= HR_ACCESS_BY_SITE && allocation ? allocation : place);
    highlight(builder, row, tally);
}

/* The cells that make one row, with what orders it. */
typedef struct {
    const HrAccessCell *begin, *end;
    HrContextSum sum;
} Range;

static int compare_ranges(gconstpointer a, gconstpointer b)
{
    const HrContextSum *x = &((const Range *)a)->sum, *y = &((const Range *)b)->sum;
    return x->cycles != y->cycles ? HR_COMPARE(y->cycles, x->cycles) : HR_COMPARE(y->n, x->n);
}

static void add_rows(const Builder *builder, const HrAccessCell *begin, const HrAccessCell *end,
                     guint depth)
{
    const HrQuery *query = builder->scope->query;
    g_autoptr(GArray) ranges = g_array_new(FALSE, FALSE, sizeof(Range));
    while (begin < end) {
        Range range = {begin, begin};
        for (; range.end < end && range.end->keys[depth] == begin->keys[depth]; range.end++) {
            range.sum.n += range.end->sum.n;
            range.sum.cycles += range.end->sum.cycles;
        }
        g_array_append_val(ranges, range);
        begin = range.end;
    }
    g_array_sort(ranges, compare_ranges);
    for (guint i = 0; i < ranges->len && hr_query_check(query, NULL); i++) {
        const Range *range = &g_array_index(ranges, Range, i);
        if (!hr_query_omits_row(query, builder->table)) {
            Group group = {range->begin, range->end};
            sum_group(builder, &group);
            add_row(builder, &group, depth);
        }
        if (depth + 1 < builder->groupings->n)
            add_rows(builder, range->begin, range->end, depth + 1);
    }
}

static void finish_table(const Builder *builder)
{
    const HrAccessTally *all = &builder->all;
    HrTable *table = builder->table;
    hr_table_hide_unknown(table);
    hr_table_hide_if(table, "samples", all->samples == all->loads + all->stores);
    hr_table_hide_if(table, "remote_cache", all->served[HR_LEVEL_REMOTE_CACHE] == 0);
    hr_table_hide_if(table, "other_remote", all->served[HR_LEVEL_REMOTE] == 0);
    hr_table_hide_if(table, "unclassified", all->served[HR_LEVEL_UNCLASSIFIED] == 0);

    if (table->n_rows == 0 && hr_query_get(builder->scope->query, "line"))
        hr_notices_add(table->notices, "no-accesses",
                       _("No access was sampled at this line in the selection."));
    hr_accesses_notice_unclassified(builder->scope, all, table->notices);
    if (all->timed > 0 && isnan(hr_accesses_unloaded_cycles(builder->scope, 0)))
        hr_notices_add(table->notices, "no-reference",
                       _("Choose a platform to check these latencies for bandwidth contention."));
    for (guint i = 0; i < builder->groupings->n; i++)
        if (builder->groupings->levels[i] == HR_ACCESS_BY_BAND)
            hr_notices_extend(table->notices, builder->scope->placement->notices);
}

static HrTable *build(const HrQuery *query, const char *title, const HrAccessKeys *groupings,
                      GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_autoptr(GArray) cells = scope ? hr_accesses_group(scope, groupings, error) : NULL;
    if (!cells)
        return NULL;

    const HrAccesses *accesses = scope->accesses;
    g_autoptr(HrTable) table = hr_table_new(title, columns, G_N_ELEMENTS(columns));
    g_autofree guint64 *weights =
        g_new0(guint64, accesses->objects->len + accesses->names->places->len);
    g_autoptr(HrSources) sources = hr_sources_new(query);
    Builder builder = {scope,
                       groupings,
                       table,
                       sources,
                       hr_accesses_have_loads_or_stores(accesses),
                       .weights = weights};
    const HrAccessCell *first = (const HrAccessCell *)(gpointer)cells->data;
    for (guint i = 0; i < cells->len; i++)
        hr_access_tally_add(&builder.all, hr_accesses_context(accesses, first[i].context),
                            first[i].sum);
    if (cells->len > 0)
        add_rows(&builder, first, first + cells->len, 0);
    if (!hr_query_check(query, error))
        return NULL;
    finish_table(&builder);
    return g_steal_pointer(&table);
}

HrTable *hr_objects_table(const HrQuery *query, GError **error)
{
    const char *title =
        hr_query_get(query, "line") ? _("Objects of this line") : _("Memory objects");
    return build(query, title, &(HrAccessKeys){1, {HR_ACCESS_BY_OBJECT}}, error);
}

HrTable *hr_accesses_table(const HrQuery *query, GError **error)
{
    return build(query, _("Memory accesses"), hr_options_value(query->options, "group-by"), error);
}

HrSelection *hr_accesses_select(const HrQuery *query, const HrTable *table, gsize row)
{
    guint64 key = hr_table_info(table, row)->key;
    guint32 number = (guint32)key;
    if (key >> 32 == HR_ACCESS_BY_THREAD) {
        guint rank = query->run->input->threads[number].rank;
        return hr_selection_of_ranks(query->selection, rank, rank);
    }
    if (key >> 32 != HR_ACCESS_BY_BAND || number == HR_NO_BAND)
        return NULL;
    g_autoptr(HrScope) scope = hr_scope_new(query, NULL);
    return scope ? hr_band_select(scope, number, HR_BY_LINE, NULL) : NULL;
}

GHashTable *hr_lines_with_objects(const HrQuery *query, const char *file, GError **error)
{
    g_autoptr(GHashTable) lines = g_hash_table_new(NULL, NULL);
    const HrAccesses *accesses = query->run->recording->accesses;
    if (!hr_recording_has(query->run->recording, HR_NEED_ACCESSES))
        return g_steal_pointer(&lines);
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_autofree HrContextSum *sums = scope ? hr_accesses_sum(scope, error) : NULL;
    for (guint i = 0; sums && i < accesses->contexts->len; i++) {
        const HrContext *context = hr_accesses_context(accesses, i);
        const HrPlace *places[] = {hr_accesses_place(accesses, context->place),
                                   hr_accesses_object(accesses, context->object)->allocation};
        for (guint k = 0; sums[i].n > 0 && k < G_N_ELEMENTS(places); k++)
            if (places[k] && g_strcmp0(places[k]->file, file) == 0)
                g_hash_table_add(lines, GUINT_TO_POINTER(places[k]->line));
    }
    return sums ? g_steal_pointer(&lines) : NULL;
}
