/* The table `waits`: the waiting summed by call site, or by the rank that was waited for. */
#include "analysis/mpi/mpi.h"

#include "analysis/code/groups.h"
#include "analysis/mpi/waits.h"
#include "base/leaders.h"

/* A row is marked from this share of the threads' time. */
#define NOTABLE_SHARE 0.05

static const HrColumn columns[] = {
    {"kind", N_("Kind"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"name", N_("Call"), NULL, HR_COLUMN_TEXT},
    {"location", N_("Location"), NULL, HR_COLUMN_TEXT},
    {"seconds", N_("Waiting"), "s", HR_COLUMN_REAL, 4, HR_COLUMN_ADDS,
     N_("From entering the call until the other rank arrived, summed over ranks.")},
    {"time_percent", N_("Share"), "%", HR_COLUMN_REAL, 1, HR_COLUMN_COST,
     N_("Its part of the selected threads’ time.")},
    {"late_rank", N_("Late rank"), NULL, HR_COLUMN_INTEGER, 0, 0,
     N_("The rank that was waited for longest.")},
    {"cause", N_("Cause"), NULL, HR_COLUMN_TEXT},
    {"waits", N_("Waits"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_ADDS},
    {"function", N_("Function"), NULL, HR_COLUMN_TEXT},
};

/* A wait is known by its call site with its kind, and by the late rank. One gives the row, and the
 * other leads in it. */
typedef struct {
    const HrScope *scope;
    const HrWaits *waits;
    const HrGroups *groups;
    gboolean by_rank;
} Walk;

static gboolean walk_start(Walk *walk, const HrScope *scope, GError **error)
{
    const HrQuery *query = scope->query;
    *walk = (Walk){scope, hr_waits_get(query, error), hr_groups_get(query->run, HR_BY_SITE),
                   hr_options_number(query->options, "waits-by", 0) > 0};
    return walk->waits != NULL;
}

static void walk_waits(const Walk *walk, HrWaitVisitor visit, gpointer data)
{
    const HrScope *scope = walk->scope;
    for (guint i = 0; i < scope->placement->n_selected && hr_query_check(scope->query, NULL); i++) {
        guint thread = scope->placement->selected[i];
        const HrThreadWaits *waits = &walk->waits->threads[thread];
        HrSlices calls = hr_slices(scope->activity, thread, HR_TRACK_CALLS);
        HrMeter meter;
        HrExposure unused = {0};
        hr_meter_init(&meter, NULL, scope->spans);
        for (guint32 k = hr_waits_after(waits, scope->window.from, 0);
             k < waits->n && !hr_scope_interrupted(scope, k); k++) {
            HrSpan span = hr_wait_span(waits, k, &calls);
            if (span.from >= scope->window.to)
                break;
            HrWait wait = waits->at[k];
            guint32 site =
                walk->groups->of_id[hr_slices_at(&calls, wait.call)->name] * HR_N_WAITS + wait.kind;
            guint32 rank = scope->query->run->input->threads[wait.late].rank;
            guint64 time = hr_meter_add(&meter, span.from, span.to, &unused);
            if (time > 0)
                visit(walk->by_rank ? rank : site, walk->by_rank ? site : rank, span, (double)time,
                      data);
        }
    }
}

void hr_waits_visit(const HrScope *scope, const HrWaits *waits, HrWaitVisitor visit, gpointer data)
{
    walk_waits(&(Walk){scope, waits, hr_groups_get(scope->query->run, HR_BY_SITE)}, visit, data);
}

typedef struct {
    struct Row {
        double time;
        guint64 count;
        HrLeader leader;
    } * rows;
    HrLeaders leaders;
} Sums;

static void add_wait(guint32 row, guint32 other, HrSpan span, double time, gpointer data)
{
    Sums *sums = data;
    sums->rows[row].time += time;
    sums->rows[row].count++;
    hr_leaders_add(&sums->leaders, row, other, time, &sums->rows[row].leader);
}

static void append_row(HrTable *table, const Walk *walk, guint32 key, const struct Row *sum,
                       double whole)
{
    static const char *const causes[] = {N_("Late sender"), N_("Late at collective"),
                                         N_("Late receiver")};
    guint32 site = walk->by_rank ? sum->leader.part : key, kind = site % HR_N_WAITS;
    const HrGroup *group = hr_groups_at(walk->groups, site / HR_N_WAITS);
    gsize row = hr_table_append(
        table, HR_TEXT(hr_wait_kind_name(kind)), HR_TEXT(group->name), HR_TEXT(group->location),
        HR_REAL(sum->time / HR_SECOND), HR_REAL(100 * sum->time / whole),
        HR_INTEGER(walk->by_rank ? key : sum->leader.part), HR_TEXT(_(causes[kind])),
        HR_INTEGER(sum->count), HR_TEXT(group->function));
    hr_table_edit_info(table, row)->key = key;
    hr_table_locate(table, row, group->place);
    if (sum->time >= NOTABLE_SHARE * whole)
        hr_table_highlight(table, row, "time_percent",
                           _("At least a twentieth of the threads’ time is lost here."));
}

HrTable *hr_waits_table(const HrQuery *query, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new_judged(query, error);
    Walk walk;
    if (!scope || !walk_start(&walk, scope, error))
        return NULL;

    guint n = walk.by_rank ? query->run->input->n_ranks : walk.groups->n_groups * HR_N_WAITS;
    g_autofree struct Row *rows = g_new0(struct Row, n);
    Sums sums = {rows};
    walk_waits(&walk, add_wait, &sums);
    hr_leaders_clear(&sums.leaders);
    if (!hr_query_check(query, error))
        return NULL;

    /* As in the tables of calls and the budget, a share is of all the selected time. */
    g_autoptr(GArray) selected = hr_selection_spans(query->selection);
    double whole = (double)hr_spans_length(selected, query->run->recording->end) *
                   scope->placement->n_selected;
    HrTable *table = hr_table_new(walk.by_rank ? _("Waiting for each rank, and where most of it is")
                                               : _("Waiting for other ranks"),
                                  columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < n; i++)
        if (rows[i].count > 0)
            append_row(table, &walk, i, &rows[i], whole);
    hr_table_sort(table, "seconds");
    hr_table_hide_unknown(table);
    hr_notices_extend(table->notices, walk.waits->notices);
    return table;
}

typedef struct {
    guint32 row;
    GArray *moments;
} Evidence;

static void add_moment(guint32 row, guint32 other, HrSpan span, double time, gpointer data)
{
    Evidence *evidence = data;
    if (row == evidence->row)
        hr_spans_append(evidence->moments, span);
}

HrSelection *hr_waits_select(const HrQuery *query, const HrTable *table, gsize row)
{
    g_autoptr(HrScope) scope = hr_scope_new_judged(query, NULL);
    Walk walk;
    if (!scope || !walk_start(&walk, scope, NULL))
        return NULL;
    g_autoptr(GArray) moments = hr_spans_new();
    walk_waits(&walk, add_moment, &(Evidence){hr_table_info(table, row)->key, moments});
    return hr_scope_select(scope, moments);
}
