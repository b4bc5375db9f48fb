/* Builds the code tables from a profile, one row for each group of code. */
#include "analysis/code/code.h"

#include "analysis/query/selection.h"
#include "base/order.h"
#include "base/table.h"

/* A row's key holds its group in the low 32 bits, then 8 bits of grouping, then its band. */
#define WHOLE_BAND G_MAXUINT32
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
    {"calls", N_("Count"), NULL, HR_COLUMN_INTEGER},
    {"seconds", N_("Time"), "s", HR_COLUMN_REAL, 4, 0,
     N_("Summed over ranks and threads. A function’s or region’s own time, without those inside "
        "it.")},
    {"time_percent", N_("Share"), "%", HR_COLUMN_REAL, 1, 0,
     N_("Its part of the selected threads’ time.")},
    {"bandwidth_gb_s", N_("Bandwidth"), "GB/s", HR_COLUMN_REAL, 1, 0,
     N_("The memory traffic while it ran, whichever code caused it.")},
    {"latency_ns", N_("Latency"), "ns", HR_COLUMN_REAL, 1},
    {"stress", N_("Stress"), NULL, HR_COLUMN_REAL, 2, HR_COLUMN_STRESS},
    {"saturated_seconds", N_("Saturated"), "s", HR_COLUMN_REAL, 4, 0,
     N_("The part of its time in which memory was saturated.")},
    {"ipc", N_("IPC"), NULL, HR_COLUMN_REAL, 2, 0, N_("Instructions per cycle.")},
    {"llc_misses", N_("LLC misses"), NULL, HR_COLUMN_REAL, 0, HR_COLUMN_DETAIL},
    {"llc_mpki", N_("LLC misses"), "/1000 ins", HR_COLUMN_REAL, 2, 0,
     N_("Misses of the last-level cache per thousand instructions.")},
    HR_OWN_READ_COLUMN,
    {"resolution", N_("Note"), NULL, HR_COLUMN_TEXT, 0, 0,
     N_("“Too short” marks code that mostly runs for less than the time between two readings of "
        "the memory counters.")},
    {"resolved_percent", N_("Resolved"), "%", HR_COLUMN_REAL, 0, HR_COLUMN_DETAIL},
    {"file", N_("File"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"line", N_("Line"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
};

static HrTable *table_new(const HrScope *scope, const char *title, HrGrouping grouping)
{
    HrTable *table = hr_table_new(title, columns, G_N_ELEMENTS(columns));
    if (grouping > HR_BY_COMPUTATION)
        table->columns[FUNCTION].flags |= HR_COLUMN_DETAIL;
    if (grouping == HR_BY_LINE) {
        table->columns[COUNT].name = "samples";
        table->columns[COUNT].title = N_("Samples");
        hr_notices_add(table->notices, "sampled",
                       _("Times are estimates: each sample stands for the time since the one "
                         "before it."));
    }
    hr_notices_extend(table->notices, scope->placement->notices);
    return table;
}

static gsize add_row(HrTable *table, const HrScope *scope, const HrGroup *group,
                     const HrTally *tally, gboolean is_code)
{
    const HrExposure *exposure = &tally->exposure;
    const HrCounted *counted = &tally->counted;
    const HrPlace *place = group->place ? group->place : &(const HrPlace){0};
    double share = hr_scope_share(scope, exposure->time);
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
        HR_TEXT(resolved < RESOLVED_SHARE ? _("too short") : NULL), HR_REAL(100 * resolved),
        HR_TEXT(place->file), hr_integer_if(place->line, place->line));
    hr_table_locate(table, row, place);

    if (share >= NOTABLE_SHARE && exposure->saturated >= NOTABLE_SHARE * exposure->time)
        hr_table_highlight(table, row, "saturated_seconds",
                           _("Memory was saturated for at least a twentieth of its time."));
    if (resolved < RESOLVED_SHARE)
        hr_placement_explain_short(scope->placement, table->notices);
    return row;
}

static void set_key(HrTable *table, gsize row, guint32 group, HrGrouping grouping, guint band)
{
    hr_table_edit_info(table, row)->key = group | (guint64)grouping << 32 | (guint64)band << 40;
}

/* MPI calls go by time; other code by saturated time first. */
static int compare_groups(gconstpointer a, gconstpointer b, gpointer data)
{
    const HrProfile *profile = data;
    const HrExposure *x = &profile->tallies[*(const guint *)a].exposure;
    const HrExposure *y = &profile->tallies[*(const guint *)b].exposure;
    if (profile->grouping > HR_BY_SITE && x->saturated != y->saturated)
        return x->saturated < y->saturated ? 1 : -1;
    return HR_COMPARE(y->time, x->time);
}

static void add_groups(HrTable *table, const HrScope *scope, HrProfile *profile, guint band)
{
    g_autoptr(GArray) order = g_array_new(FALSE, FALSE, sizeof(guint));
    for (guint group = 0; group < profile->groups->n_groups; group++)
        if (profile->tallies[group].count > 0 || profile->tallies[group].exposure.time > 0)
            g_array_append_val(order, group);
    g_array_sort_with_data(order, compare_groups, profile);

    for (guint i = 0; i < order->len; i++) {
        guint group = g_array_index(order, guint, i);
        gsize row =
            add_row(table, scope, &profile->groups->groups[group], &profile->tallies[group], TRUE);
        set_key(table, row, group, profile->grouping, band);
        hr_table_edit_info(table, row)->depth = band != ANY_BAND;
    }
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

static HrTable *build(const HrQuery *query, HrGrouping grouping, GError **error)
{

    g_autoptr(HrScope) scope = hr_scope_new(query, error);
    g_autoptr(HrProfile) profile = scope ? hr_profile_new(scope, grouping, NULL, error) : NULL;
    if (!profile)
        return NULL;

    HrTable *table = table_new(scope, _(hr_groupings[grouping].title), grouping);
    add_groups(table, scope, profile, ANY_BAND);
    return finish_table(table, scope, grouping);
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
    return build(query, HR_BY_FUNCTION, error);
}

static HrTable *build_openmp(const HrQuery *query, GError **error)
{
    return build(query, HR_BY_OPENMP, error);
}

static HrTable *build_lines(const HrQuery *query, GError **error)
{
    return build(query, HR_BY_LINE, error);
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
    g_autoptr(HrTable) table = table_new(scope, title, grouping);
    for (guint band = HR_N_BANDS; band-- > 0;) {
        g_autoptr(HrProfile) profile =
            hr_profile_new(scope, grouping, times->thread_spans[band], error);
        if (!profile)
            return NULL;
        HrGroup heading = {(char *)hr_band_name(band)};
        set_key(table, add_row(table, scope, &heading, &profile->total, FALSE), WHOLE_BAND,
                grouping, band);
        add_groups(table, scope, profile, band);
    }
    return finish_table(g_steal_pointer(&table), scope, grouping);
}

static HrSelection *select_row(const HrQuery *query, const HrTable *table, gsize row)
{
    g_autoptr(HrScope) scope = hr_scope_new(query, NULL);
    if (!scope)
        return NULL;

    guint64 key = hr_table_info(table, row)->key;
    guint32 group = (guint32)key, grouping = key >> 32 & 0xff, band = key >> 40;
    g_autoptr(HrSelection) selection = group == WHOLE_BAND
                                           ? hr_selection_copy(query->selection)
                                           : hr_profile_evidence(scope, grouping, group);
    return band == ANY_BAND || !selection ? g_steal_pointer(&selection)
                                          : hr_band_select(scope, selection, band);
}

static const HrTableKind tables[] = {
    {"computations", N_("The code between each two MPI call sites, and the load it ran under"),
     HR_NEED_COMPUTING, build_computations, select_row},
    {"functions", N_("Each user function, and the load it ran under"), HR_NEED_FUNCTIONS,
     build_functions, select_row},
    {"openmp", N_("Each OpenMP region and task, and the load it ran under"), HR_NEED_OPENMP,
     build_openmp, select_row},
    {"lines", N_("Each sampled source line, and the load it ran under"), HR_NEED_SAMPLES,
     build_lines, select_row},
    {"code-by-band", N_("What ran while bandwidth was high, medium and low"), HR_NEED_TRAFFIC,
     build_bands, select_row, .uses = HR_NEED_ACTIVITY},
    {"mpi", N_("Each MPI call, and the load it ran under"), HR_NEED_CALLS, build_calls, select_row},
    {"call-sites", N_("Each place that calls MPI, and the load it ran under"), HR_NEED_CALLS,
     build_sites, select_row},
    {"own-reads", N_("The least that each node read from memory, by its ranks’ cache misses"),
     HR_NEED_COMPUTING | HR_NEED_MISSES, hr_own_reads_table},
    {"ranks", N_("Each rank’s socket, useful time, pace and reads from memory"), HR_NEED_COMPUTING,
     hr_ranks_table, hr_ranks_select, HR_TABLE_UNREPORTED},
    {NULL},
};

static const HrOption options[] = {
    {"code", HR_GROUPING_CHOICES, N_("What code-by-band lists"), HR_OPTION_CHOICE},
    {"by-band"},
    {"sources", "FOLDER"},
    {NULL},
};

const HrArea hr_code_area = {tables, options};
