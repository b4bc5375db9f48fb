/* Builds the code tables from a profile, one row for each group of code. */
#include "analysis/code/code.h"

#include "analysis/code/sources.h"
#include "analysis/query/selection.h"
#include "base/order.h"
#include "base/table.h"

/* A row's key holds its group in the low 32 bits, then 8 bits each of grouping, band and shape. */
#define ANY_BAND HR_N_BANDS

/* A row is marked as saturated from this share of its time, if it takes that share of the table's
 * time too. */
#define NOTABLE_SHARE 0.05

/* A row is too short for the counters unless they resolve most of its time. */
#define RESOLVED_SHARE 0.5

enum {
    NAME,
    FUNCTION,
    LOCATION,
    COUNT
};

static const HrColumn columns[] = {
    {"name", N_("Name"), NULL, HR_COLUMN_TEXT},
    {"function", N_("Function"), NULL, HR_COLUMN_TEXT},
    {"location", N_("Location"), NULL, HR_COLUMN_TEXT},
    {"calls", N_("Count"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_ADDS},
    {"seconds", N_("Time"), "s", HR_COLUMN_REAL, 4, HR_COLUMN_ADDS,
     N_("Summed over ranks and threads. A function’s or region’s own time, without those inside "
        "it.")},
    {"time_percent", N_("Share"), "%", HR_COLUMN_REAL, 1, HR_COLUMN_COST,
     N_("Its part of the selected threads’ time.")},
    {"bandwidth_gb_s", N_("Bandwidth"), "GB/s", HR_COLUMN_REAL, 1, 0,
     N_("The memory traffic while it ran, whichever code caused it.")},
    {"latency_ns", N_("Latency"), "ns", HR_COLUMN_REAL, 1},
    {"stress", N_("Stress"), NULL, HR_COLUMN_REAL, 2, HR_COLUMN_STRESS},
    {"saturated_seconds", N_("Saturated"), "s", HR_COLUMN_REAL, 4, HR_COLUMN_ADDS,
     N_("The part of its time in which memory was saturated.")},
    {"ipc", N_("IPC"), NULL, HR_COLUMN_REAL, 2, 0, N_("Instructions per cycle.")},
    {"llc_misses", N_("LLC misses"), NULL, HR_COLUMN_REAL, 0, HR_COLUMN_DETAIL},
    {"llc_mpki", N_("LLC misses"), "/1000 ins", HR_COLUMN_REAL, 2, 0,
     N_("Misses of the last-level cache per thousand instructions.")},
    HR_OWN_READ_COLUMN,
    {"resolution", N_("Note"), NULL, HR_COLUMN_TEXT, 0, 0,
     N_("“Too short” marks code that mostly runs for less than the time between two readings of "
        "the memory counters. With “few samples”, the row’s figures are only a hint.")},
    {"resolved_percent", N_("Resolved"), "%", HR_COLUMN_REAL, 0, HR_COLUMN_DETAIL},
    {"file", N_("File"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"line", N_("Line"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
};

/* A group that ran, with all that orders it. */
typedef struct {
    double saturated, time;
    guint32 parent, number;
} Entry;

/* What the rows of one table, or of one band in it, have in common. */
typedef struct {
    HrTable *table;
    const HrScope *scope;
    HrGrouping grouping;
    HrShape shape;
    guint band;
    guint deepest; /* the last level that is listed */

    const HrProfile *profile;
    GArray *order;   /* Entry: by parent, and then the costliest first */
    guint32 *firsts; /* where in that each group's children start, or HR_NO_GROUP */
} Listing;

static HrTable *table_new(const HrScope *scope, const char *title, HrGrouping grouping,
                          HrShape shape)
{
    HrTable *table = hr_table_new(title, columns, G_N_ELEMENTS(columns));
    if (grouping > HR_BY_COMPUTATION || shape != HR_SHAPE_LIST)
        table->columns[FUNCTION].flags |= HR_COLUMN_DETAIL;
    if (grouping == HR_BY_LINE) {
        table->columns[COUNT].name = "samples";
        table->columns[COUNT].title = N_("Samples");
        hr_samples_explain(scope->query->run, table->notices);
    }
    hr_placement_name_bandwidth(scope->placement, table);
    hr_notices_extend(table->notices, scope->placement->notices);
    return table;
}

/* Without a number, the row is a band's. */
static void add_row(const Listing *listing, const HrGroup *group, guint32 number,
                    const HrTally *tally, guint depth)
{
    HrTable *table = listing->table;
    const HrScope *scope = listing->scope;
    gboolean is_code = number != HR_NO_GROUP;
    gboolean few =
        listing->grouping == HR_BY_LINE && tally->count < HR_ENOUGH_SAMPLES && tally->count > 0;
    const HrExposure *exposure = &tally->exposure;
    const HrCounted *counted = &tally->counted;
    const HrPlace *place = group->place ? group->place : &(const HrPlace){0};
    /* The first sample of a selection stands for some time before it too. */
    double share = MIN(hr_scope_share(scope, exposure->time), 1);
    double resolved = is_code && exposure->measured > 0 ? tally->resolved / exposure->time : NAN;

    gsize row = hr_table_append(
        table, HR_TEXT(group->name), HR_TEXT(group->function), HR_TEXT(group->location),
        hr_integer_if(is_code, tally->count), HR_REAL(exposure->time / HR_SECOND),
        HR_REAL(100 * share), HR_EXPOSURE_CELLS(exposure),
        HR_REAL(hr_exposure_saturated_seconds(exposure)), HR_REAL(hr_counted_ipc(counted)),
        HR_REAL(counted->has_misses ? round(counted->misses) : NAN),
        HR_REAL(counted->instructions_with_misses > 0
                    ? 1000 * counted->misses_with_instructions / counted->instructions_with_misses
                    : NAN),
        HR_REAL(hr_counted_read_gb(counted)),
        HR_TEXT(few                         ? _("few samples")
                : resolved < RESOLVED_SHARE ? _("too short")
                                            : NULL),
        HR_REAL(100 * resolved), HR_TEXT(place->file), hr_integer_if(place->line, place->line));
    *hr_table_edit_info(table, row) =
        (HrRowInfo){number | (guint64)listing->grouping << 32 | (guint64)listing->band << 40 |
                        (guint64)listing->shape << 48,
                    depth};
    hr_table_locate(table, row, place);

    if (!few && share >= NOTABLE_SHARE && exposure->saturated >= NOTABLE_SHARE * exposure->time)
        hr_table_highlight(table, row, "saturated_seconds",
                           _("Memory was saturated for at least a twentieth of its time."));
    if (resolved < RESOLVED_SHARE)
        hr_placement_explain_short(scope->placement, table->notices);
}

/* A list's groups are numbered in the source's order, which settles its ties. */
static int compare_entries(gconstpointer a, gconstpointer b, gpointer data)
{
    const Listing *listing = data;
    const Entry *x = a, *y = b;
    int order = HR_COMPARE(y->parent, x->parent);
    order = order ? order : HR_COMPARE(y->saturated, x->saturated);
    order = order ? order : HR_COMPARE(y->time, x->time);
    if (order || listing->shape == HR_SHAPE_LIST)
        return order;
    const HrGroup *first = hr_groups_at(listing->profile->groups, x->number);
    const HrGroup *second = hr_groups_at(listing->profile->groups, y->number);
    order = strcmp(first->name, second->name);
    return order ? order : g_strcmp0(first->location, second->location);
}

static const Entry *entry_at(const Listing *listing, guint place)
{
    return &g_array_index(listing->order, Entry, place);
}

static gboolean is_under(const Listing *listing, guint place, guint32 parent)
{
    return place < listing->order->len && entry_at(listing, place)->parent == parent;
}

/* A function has no line of its own, so it opens at its costliest piece. */
static guint32 costliest_piece(const Listing *listing, guint32 group)
{
    while (listing->firsts[group] != HR_NO_GROUP)
        group = entry_at(listing, listing->firsts[group])->number;
    return group;
}

/* Returns whether what is below it would only repeat it. */
static gboolean add_group(const Listing *listing, guint32 number, guint depth)
{
    const HrGroups *groups = listing->profile->groups;
    guint32 below = listing->firsts[number], costliest = costliest_piece(listing, number);
    gboolean is_one_piece = below != HR_NO_GROUP && entry_at(listing, below)->number == costliest &&
                            !is_under(listing, below + 1, number);
    gboolean omitted = hr_query_omits_row(listing->scope->query, listing->table);
    if (omitted && !is_one_piece)
        return FALSE;

    g_auto(HrGroup) group = hr_groups_name(groups, number);
    g_auto(HrGroup) piece = (is_one_piece ? hr_groups_name : hr_groups_outline)(groups, costliest);
    g_autofree char *file = NULL;
    if (!group.place && piece.place) {
        group.place = piece.place;
        if (group.function && group.place->file)
            file = hr_location_new(group.place->file, 0);
        group.location = is_one_piece ? piece.location : file;
    }
    if (!omitted)
        add_row(listing, &group, groups->origins ? groups->origins[number] : number,
                &listing->profile->tallies[number], depth);
    return is_one_piece && g_str_equal(piece.name, group.name);
}

static void add_children(const Listing *listing, guint32 parent, guint first, guint depth)
{
    for (guint i = first; is_under(listing, i, parent); i++) {
        guint32 number = entry_at(listing, i)->number;
        HrGroupRole role = listing->profile->groups->nodes[number].role;
        if (role != HR_ROLE_UNLISTED && role != HR_ROLE_REST &&
            !add_group(listing, number, depth) && depth < listing->deepest)
            add_children(listing, number, listing->firsts[number], depth + 1);
    }
}

/* With a band, its own row comes first. */
static gboolean add_rows(Listing listing, GArray *const *thread_spans, GError **error)
{
    const HrQuery *query = listing.scope->query;
    /* MPI calls go by time; other code by saturated time first. */
    gboolean by_saturation = listing.grouping > HR_BY_SITE;
    const HrGroups *all = hr_groups_shaped(query->run, listing.grouping, listing.shape);
    g_autoptr(HrGroups) few = hr_groups_costliest(listing.scope, all, thread_spans, by_saturation,
                                                  listing.deepest == 0 ? query->most_rows : 0);
    const HrGroups *groups = few ? few : all;
    g_autoptr(HrProfile) profile = hr_profile_of(listing.scope, groups, thread_spans, error);
    if (!profile)
        return FALSE;
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(Entry));
    g_autofree guint32 *firsts = g_new(guint32, groups->n_groups);
    listing.profile = profile;
    listing.order = order;
    listing.firsts = firsts;
    listing.table->n_omitted += groups->n_omitted;
    for (guint32 group = 0; group < groups->n_groups; group++) {
        const HrExposure *exposure = &profile->tallies[group].exposure;
        Entry entry = {by_saturation ? exposure->saturated : 0, exposure->time,
                       groups->nodes[group].parent, group};
        firsts[group] = HR_NO_GROUP;
        if (profile->tallies[group].count > 0 || exposure->time > 0)
            g_array_append_val(order, entry);
    }
    g_array_sort_with_data(order, compare_entries, &listing);
    for (guint i = order->len; i-- > 0 && entry_at(&listing, i)->parent != HR_NO_GROUP;)
        firsts[entry_at(&listing, i)->parent] = i;

    if (listing.band != ANY_BAND && !hr_query_omits_row(listing.scope->query, listing.table))
        add_row(&listing, &(HrGroup){hr_band_name(listing.band)}, HR_NO_GROUP, &profile->total, 0);
    add_children(&listing, HR_NO_GROUP, 0, listing.band != ANY_BAND);
    return TRUE;
}

static HrTable *finish_table(HrTable *table, const HrScope *scope, HrGrouping grouping)
{
    hr_table_hide_unknown(table);
    gboolean has_places = grouping == HR_BY_COMPUTATION
                              ? hr_grouping_available(scope->query->run, HR_BY_CALL)
                              : grouping != HR_BY_CALL;
    if (table->columns[LOCATION].flags & HR_COLUMN_DETAIL && has_places && table->n_rows > 0)
        hr_recording_advise(scope->query->run->recording, HR_NEED_LINES, table->notices,
                            "no-locations", _("The trace names no source lines here."));
    return table;
}

static HrTable *build_shaped(const HrQuery *query, const char *title, Listing listing,
                             GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    if (!scope)
        return NULL;
    g_autoptr(HrTable) table = table_new(scope, title, listing.grouping, listing.shape);
    listing.table = table;
    listing.scope = scope;
    listing.band = ANY_BAND;
    return add_rows(listing, NULL, error)
               ? finish_table(g_steal_pointer(&table), scope, listing.grouping)
               : NULL;
}

static HrTable *build(const HrQuery *query, HrGrouping grouping, GError **error)
{
    return build_shaped(query, _(hr_groupings[grouping].title), (Listing){.grouping = grouping},
                        error);
}

static HrTable *build_calls(const HrQuery *query, GError **error)
{
    return build(query, HR_BY_CALL, error);
}

static HrTable *build_sites(const HrQuery *query, GError **error)
{
    return build(query, HR_BY_SITE, error);
}

static HrTable *build_computations(const HrQuery *query, GError **error)
{
    return build(query, HR_BY_COMPUTATION, error);
}

static HrTable *build_functions(const HrQuery *query, GError **error)
{
    if (hr_grouping_available(query->run, HR_BY_FUNCTION))
        return build(query, HR_BY_FUNCTION, error);
    return build_shaped(query, _("Sampled functions"),
                        (Listing){.grouping = HR_BY_LINE, HR_SHAPE_FUNCTIONS}, error);
}

static HrTable *build_openmp(const HrQuery *query, GError **error)
{
    return build(query, HR_BY_OPENMP, error);
}

static HrTable *build_lines(const HrQuery *query, GError **error)
{
    return build(query, HR_BY_LINE, error);
}

static HrTable *build_tree(const HrQuery *query, HrShape shape, guint deepest, GError **error)
{
    HrGrouping grouping = hr_grouping_chosen(query);
    if (!hr_query_require(query, hr_groupings[grouping].needs, error))
        return NULL;
    g_autofree char *title =
        g_strdup_printf(shape == HR_SHAPE_CALLERS ? _("%s by caller") : _("%s by function"),
                        _(hr_groupings[grouping].title));
    HrTable *table = build_shaped(
        query, title, (Listing){.grouping = grouping, shape, .deepest = deepest}, error);

    gboolean nested = FALSE;
    for (gsize row = 0; table && row < table->n_rows; row++)
        nested |= hr_table_info(table, row)->depth > 0;
    if (table && table->n_rows > 0 && shape == HR_SHAPE_CALLERS && !nested)
        hr_notices_add(table->notices, "no-callers", _("The trace names no callers of this code."));
    return table;
}

static HrTable *build_by_function(const HrQuery *query, GError **error)
{
    return build_tree(query, HR_SHAPE_FUNCTIONS, G_MAXUINT, error);
}

HrTable *hr_hot_spots_table(const HrQuery *query, GError **error)
{
    return build_tree(query, HR_SHAPE_FUNCTIONS, 0, error);
}

static HrTable *build_by_caller(const HrQuery *query, GError **error)
{
    return build_tree(query, HR_SHAPE_CALLERS, G_MAXUINT, error);
}

static HrTable *build_bands(const HrQuery *query, GError **error)
{
    HrGrouping grouping = hr_grouping_chosen(query);
    if (!hr_query_require(query, hr_groupings[grouping].needs, error))
        return NULL;
    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_autoptr(HrBandTimes) times = scope ? hr_band_times_new(scope, error) : NULL;
    if (!times)
        return NULL;

    g_autofree char *title =
        g_strdup_printf(_("%s by bandwidth band"), _(hr_groupings[grouping].title));
    g_autoptr(HrTable) table = table_new(scope, title, grouping, HR_SHAPE_LIST);
    for (guint band = HR_N_BANDS; band-- > 0;)
        if (!add_rows((Listing){table, scope, grouping, HR_SHAPE_LIST, band},
                      times->thread_spans[band], error))
            return NULL;
    return finish_table(g_steal_pointer(&table), scope, grouping);
}

HrCodeRow hr_code_row(const HrTable *table, gsize row)
{
    guint64 key = hr_table_info(table, row)->key;
    return (HrCodeRow){(guint32)key, key >> 32 & 0xff, key >> 40 & 0xff, key >> 48};
}

static HrSelection *select_row(const HrQuery *query, const HrTable *table, gsize row)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, NULL);
    if (!scope)
        return NULL;

    HrCodeRow code = hr_code_row(table, row);
    guint grouping = code.grouping, band = code.band;
    g_autofree guint32 *marks =
        code.group == HR_NO_GROUP
            ? NULL
            : hr_groups_mark(hr_groups_shaped(query->run, grouping, code.shape), code.group);
    if (band == ANY_BAND)
        return hr_profile_evidence(scope, grouping, marks);

    g_autoptr(HrSelection) in_band = hr_band_select(scope, band, grouping, marks);
    if (!in_band || !marks)
        return g_steal_pointer(&in_band);
    g_autoptr(HrQuery) there = hr_query_copy(query);
    hr_query_select(there, in_band);
    g_autoptr(HrScope) narrow = hr_scope_new(there, NULL);
    return narrow ? hr_profile_evidence(narrow, grouping, marks) : NULL;
}

static const HrTableKind tables[] = {
    {"computations", N_("The code between each two MPI call sites, and the load it ran under"),
     HR_NEED_COMPUTING, build_computations, select_row},
    {"functions", N_("Each user function or else sampled one, and the load it ran under"),
     HR_NEED_FUNCTIONS | HR_NEED_SAMPLES | HR_NEED_ANY_ONE, build_functions, select_row},
    {"openmp", N_("Each OpenMP region and task, and the load it ran under"), HR_NEED_OPENMP,
     build_openmp, select_row},
    {"lines", N_("Each sampled source line, and the load it ran under"), HR_NEED_SAMPLES,
     build_lines, select_row},
    {"code-by-function", N_("Each function, over its lines or other pieces"), HR_NEED_CODE,
     build_by_function, select_row, HR_TABLE_UNREPORTED, HR_NEED_ACTIVITY},
    {"code-by-caller", N_("Each function, over the callers from which it ran"), HR_NEED_CODE,
     build_by_caller, select_row, HR_TABLE_UNREPORTED, HR_NEED_ACTIVITY},
    {"code-by-band", N_("What ran while bandwidth was high, medium and low"),
     HR_NEED_TRAFFIC | HR_NEED_CODE, build_bands, select_row, .uses = HR_NEED_ACTIVITY},
    {"mpi", N_("Each MPI call, and the load it ran under"), HR_NEED_CALLS, build_calls, select_row},
    {"call-sites", N_("Each place that calls MPI, and the load it ran under"), HR_NEED_CALLS,
     build_sites, select_row},
    {"own-reads", N_("The least that each node read from memory, by its ranks’ cache misses"),
     HR_NEED_COMPUTING | HR_NEED_MISSES, hr_own_reads_table},
    {"ranks", N_("Each rank’s socket, computing time, pace and reads from memory"),
     HR_NEED_COMPUTING, hr_ranks_table, hr_ranks_select, HR_TABLE_UNREPORTED},
    {"worst-moments", N_("When memory was pressed hardest, and the code that ran"),
     HR_NEED_TRAFFIC | HR_NEED_MISSES | HR_NEED_ANY_ONE, hr_worst_moments_table,
     hr_worst_moments_select, HR_TABLE_UNREPORTED, HR_NEED_ACTIVITY},
    {NULL},
};

static const HrOption options[] = {
    {"code", HR_GROUPING_CHOICES, N_("What the code-by tables list"), HR_OPTION_CHOICE},
    {"by-band"},
    {"code-shape", "function|caller|list", NULL, HR_OPTION_CHOICE},
    {"sources", "FOLDER", N_("Where the program’s source code is")},
    {HR_OPTION_LAST_SOURCES, "FOLDER"},
    {NULL},
};

const HrArea hr_code_area = {tables, options};
