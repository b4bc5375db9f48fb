/* Words what a pixel of the ranks holds, and the cause of a wait. */
#include "plot/code/notes.h"

#include "analysis/budget/causes.h"
#include "base/units.h"
#include "plot/times.h"

#define MOST_SHARES 4

/* Of another thread, only so many slices are looked at. */
#define REACH 4096
/* Computing that stops for fewer nanoseconds than this, as between chunks of a loop, goes on. */
#define TEAM_GAP 20000

static G_GNUC_PRINTF(2, 3) void add_line(GString *text, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_string_append_vprintf(g_string_append_c(text, '\n'), format, args);
    va_end(args);
}

/* All in a pixel that has one name, and the longest stretch of it. */
typedef struct {
    const char *name;
    guint64 time;
    guint row;
    HrSpan longest;
} Share;

typedef struct {
    const HrColouring *colouring;
    GArray *shares;
    GHashTable *places; /* by name, plus 1 */
} Shares;

static void add_share(guint row, HrSpan span, guint32 key, gpointer data)
{
    Shares *all = data;
    const char *name = hr_colouring_name(all->colouring, key);
    gsize place = GPOINTER_TO_SIZE(g_hash_table_lookup(all->places, name));
    if (!place) {
        place = g_array_append_vals(all->shares, &(Share){name}, 1)->len;
        g_hash_table_insert(all->places, (gpointer)name, GSIZE_TO_POINTER(place));
    }
    Share *share = &g_array_index(all->shares, Share, place - 1);
    share->time += span.to - span.from;
    if (span.to - span.from > share->longest.to - share->longest.from) {
        share->longest = span;
        share->row = row;
    }
}

static int compare_shares(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(((const Share *)b)->time, ((const Share *)a)->time);
}

static GArray *find_shares(const HrColouring *colouring, const guint32 *threads, guint n,
                           HrSpan span)
{
    g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
    Shares all = {colouring, g_array_new(FALSE, FALSE, sizeof(Share)), places};
    hr_colouring_walk(colouring, threads, n, span, NULL, add_share, &all);
    g_array_sort(all.shares, compare_shares);
    return all.shares;
}

static char *describe_group(HrRun *run, HrGrouping grouping, guint32 id)
{
    const HrGroups *groups = hr_groups_get(run, grouping);
    return hr_group_describe(hr_groups_at(groups, groups->of_id[id]), grouping);
}

/* Says what the thread did at that time, in the terms of each grouping. */
static void add_code(GString *text, const HrScope *scope, guint32 thread, guint64 time)
{
    for (HrGrouping grouping = HR_BY_SITE; grouping <= HR_BY_OPENMP; grouping++) {
        HrSlices slices = hr_slices(scope->activity, thread, hr_groupings[grouping].track);
        const HrSlice *slice = hr_slices_find(&slices, time);
        if (!slice)
            continue;
        g_autofree char *what = describe_group(scope->query->run, grouping, slice->name);
        g_autofree char *length = hr_format_time((double)(slice->end - slice->begin));
        if (grouping != HR_BY_COMPUTATION) {
            add_line(text, "%s, %s", what, length);
            continue;
        }
        const HrComputation *code = &scope->names->computations.at[slice->name];
        if (code->from != HR_NO_SITE || code->to != HR_NO_SITE)
            add_line(text, _("Computing in %s"), what);
        else
            add_line(text, "%s", _("Computing"));
        HrCounts counts = hr_slices_counts(&slices, slice);
        if (counts.cycles > 0 && counts.instructions >= 0)
            add_line(text, _("IPC %.2f over %s"), counts.instructions / counts.cycles, length);
    }
}

/* Names the parallel region or function that a thread is in for most of a span, if there is one. */
static void add_main_region(GString *text, const HrScope *scope, guint32 thread, HrSpan span)
{
    for (HrGrouping grouping = HR_BY_OPENMP; grouping >= HR_BY_FUNCTION; grouping--) {
        const HrGroups *groups = hr_groups_get(scope->query->run, grouping);
        g_autofree guint64 *times = g_new0(guint64, groups->n_groups);
        HrSlices slices =
            hr_slices_within(scope->activity, thread, hr_groupings[grouping].track, span);
        const HrSlice *slice;
        for (guint k = 0; k < REACH && (slice = hr_slices_next(&slices)); k++) {
            guint64 *time = &times[groups->of_id[slice->name]];
            *time +=
                CLAMP(slice->end, span.from, span.to) - CLAMP(slice->begin, span.from, span.to);
            if (*time <= (span.to - span.from) / 2)
                continue;
            g_autofree char *name = describe_group(scope->query->run, grouping, slice->name);
            add_line(text, _("Meanwhile it is mostly in %s"), name);
            return;
        }
    }
}

/* Returns whether the thread was waiting for another rank. */
static gboolean add_rank_cause(GString *text, const HrColouring *colouring, guint32 thread,
                               guint64 time)
{
    const HrThreadWaits *waits = &colouring->waits->threads[thread];
    HrSlices calls = hr_slices(colouring->scope->activity, thread, HR_TRACK_CALLS);
    guint32 index = hr_waits_after(waits, time, 0);
    HrSpan span = index < waits->n ? hr_wait_span(waits, index, &calls) : (HrSpan){HR_TIME_END};
    if (span.from > time)
        return FALSE;

    HrRun *run = colouring->query->run;
    const HrWait *wait = &waits->at[index];
    HrDelay delay = hr_wait_delay(colouring->scope, colouring->waits, thread, index);
    g_autofree char *length = hr_format_time((double)(span.to - span.from));
    g_autofree char *late = hr_thread_describe(run, wait->late);
    g_autofree char *longer = hr_format_time(MAX(delay.longer, delay.waited));
    add_line(text,
             wait->kind == HR_WAIT_SENDER       ? _("Waits %s for a message from %s")
             : wait->kind == HR_WAIT_COLLECTIVE ? _("Waits %s for %s to reach the call")
                                                : _("Waits %s for %s to receive"),
             length, late);
    if (delay.waited > delay.longer) {
        add_line(text, _("Cause: %s itself waited %s longer for others"), late, longer);
    } else if (delay.longer > 0) {
        g_autofree char *what = hr_delay_describe(run, delay.kind, delay.which);
        add_line(text,
                 delay.shared ? _("Cause: %s spent %s longer in %s")
                              : _("Cause: %s spent %s in %s"),
                 late, longer, what);
        add_main_region(text, colouring->scope, wait->late, span);
    }
    return TRUE;
}

/* The innermost region that a thread is in, or else its code between MPI calls; or NULL. */
static char *describe_code(const HrScope *scope, guint32 thread, guint64 time)
{
    for (HrGrouping grouping = HR_BY_OPENMP; grouping >= HR_BY_COMPUTATION; grouping--) {
        HrSlices slices = hr_slices(scope->activity, thread, hr_groupings[grouping].track);
        const HrSlice *slice = hr_slices_find(&slices, time);
        if (slice &&
            (grouping != HR_BY_COMPUTATION || hr_grouping_available(scope->query->run, HR_BY_CALL)))
            return describe_group(scope->query->run, grouping, slice->name);
    }
    return NULL;
}

/* The team waits for the thread whose computing goes on for longest from this time, until the one
 * that waits computes again. */
static void add_team_cause(GString *text, const HrScope *scope, guint32 thread, guint64 time)
{
    const HrRun *run = scope->query->run;
    const HrRank *rank = &run->input->ranks[run->input->threads[thread].rank];
    HrSlices own = hr_slices(scope->activity, thread, HR_TRACK_COMPUTING);
    const HrSlice *next = hr_slices_seek(&own, time);
    guint64 until = next ? next->begin : HR_TIME_END, last = time;
    guint32 late = thread;
    for (guint32 other = rank->first_thread; other < rank->first_thread + rank->n_threads;
         other++) {
        HrSlices slices = hr_slices(scope->activity, other, HR_TRACK_COMPUTING);
        const HrSlice *slice = hr_slices_find(&slices, time);
        guint64 end = time;
        for (guint k = 0; slice && k < REACH && (slice = hr_slices_next(&slices)) &&
                          slice->begin < end + TEAM_GAP && end < until;
             k++)
            end = slice->end;
        if (end > last && hr_thread_is_core(run, other)) {
            last = end;
            late = other;
        }
    }
    if (late == thread)
        return;
    g_autofree char *name = hr_thread_describe(run, late);
    g_autofree char *length = hr_format_time((double)(MIN(last, until) - time));
    g_autofree char *code = describe_code(scope, late, time);
    if (code)
        add_line(text, _("Cause: %s computes for another %s, in %s"), name, length, code);
    else
        add_line(text, _("Cause: %s computes for another %s"), name, length);
}

static void take_category(guint row, HrSpan span, guint32 key, gpointer category)
{
    *(HrSpent *)category = key - HR_KEY_FIRST;
}

/* Idle threads share their master's waits in MPI. */
static void add_cause(GString *text, const HrColouring *colouring, guint32 thread, guint64 time)
{
    const HrInput *input = colouring->query->run->input;
    guint32 master = input->ranks[input->threads[thread].rank].first_thread;
    HrSpent category = HR_SPENT_COMPUTING;
    hr_colouring_walk_budget(colouring, &thread, 1, (HrSpan){time, time + 1}, NULL, take_category,
                             &category);
    if (category == HR_SPENT_COMPUTING)
        return;
    add_line(text, "%s", _(hr_categories[category].title));
    if (category >= HR_SPENT_LATE_SENDER && category <= HR_SPENT_LATE_RECEIVER) {
        if (!add_rank_cause(text, colouring, thread, time))
            add_rank_cause(text, colouring, master, time);
    } else if (category == HR_SPENT_BARRIER_WAIT || category == HR_SPENT_SERIAL) {
        add_team_cause(text, colouring->scope, thread, time);
    }
}

static void add_sample(GString *text, const HrScope *scope, guint32 thread, guint64 time)
{
    HrCodeSamples samples = hr_code_samples(scope->activity, thread);
    const HrCodeSample *sample;
    while ((sample = hr_code_samples_next(&samples)) && sample->time <= time)
        continue;
    g_autofree char *what =
        sample ? describe_group(scope->query->run, HR_BY_LINE, sample->region) : NULL;
    if (what)
        add_line(text, _("Sampled in %s"), what);
}

static void add_stress(GString *text, const HrSeries *series, guint64 time)
{
    HrSums sums = {0};
    if (series)
        hr_series_sum(series, time, time + 1, &sums);
    double stress = hr_sums_mean(&sums, HR_METRIC_STRESS);
    if (series && !isnan(stress))
        add_line(text, _("Stress %.2f on %s"), stress, series->row.label);
}

char *hr_ranks_note(const HrColouring *colouring, const guint32 *threads, guint n, HrSpan span)
{
    HrRun *run = colouring->query->run;
    g_autoptr(GArray) shares = find_shares(colouring, threads, n, span);
    Share lead = shares->len > 0 ? g_array_index(shares, Share, 0) : (Share){.longest = span};
    guint32 thread = threads[lead.row];
    guint64 time = lead.longest.from + (lead.longest.to - lead.longest.from) / 2;

    g_autofree char *name = hr_thread_describe(run, thread);
    g_autofree char *moment = hr_format_moment((double)time, (double)(span.to - span.from));
    GString *text = g_string_new(name);
    add_line(text, _("At %s"), moment);
    if (hr_grouping_available(run, HR_BY_COMPUTATION)) {
        add_code(text, colouring->scope, thread, time);
        add_cause(text, colouring, thread, time);
    } else if (lead.time > 0) {
        add_sample(text, colouring->scope, thread, time);
    }
    add_stress(text, hr_placement_series(colouring->scope->placement)[thread], time);

    if (n > 1)
        add_line(text, ngettext("This pixel blends %u row:", "This pixel blends %u rows:", n), n);
    else if (shares->len > 1)
        add_line(text, "%s", _("This pixel blends:"));
    for (guint i = 0; (n > 1 || shares->len > 1) && i < MIN(shares->len, MOST_SHARES); i++) {
        const Share *share = &g_array_index(shares, Share, i);
        add_line(text, "  %.0f%%  %s",
                 100 * (double)share->time / (double)(span.to - span.from) / n, share->name);
    }
    return g_string_free(text, FALSE);
}
