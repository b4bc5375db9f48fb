/* Says which of two runs is faster, by how much, and why. */
#include "analysis/compare/compare.h"

#include "analysis/compare/matching.h"
#include "analysis/compare/program.h"
#include "base/notice-weight.h"
#include "base/order.h"

/* A category or a piece of code is named from this share of the whole difference. */
#define LEAST_NAMED 0.1
#define MOST_CATEGORIES 3
/* From this ratio on, a factor reads better than a percentage. */
#define AS_FACTOR 2

static const HrFigureKind *const time_kind = &hr_figure_kinds[HR_FIGURE_SECONDS];

typedef struct {
    HrComparison *comparison;
    double a, b; /* the times that are compared, or NAN */
    int effect;
    GString *rest;
} Verdict;

static void G_GNUC_PRINTF(2, 3) say(const Verdict *verdict, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_string_append(verdict->rest, verdict->rest->len > 0 ? " " : "");
    g_string_append_vprintf(verdict->rest, format, args);
    va_end(args);
}

static double figure_of(const Verdict *verdict, guint side, HrFigure figure)
{
    return hr_comparison_figure(verdict->comparison, side, figure);
}

static gboolean is_by_iteration(const Verdict *verdict)
{
    return verdict->comparison->basis == HR_BASIS_ITERATION;
}

static char *lead_of(const Verdict *verdict)
{
    const HrComparison *comparison = verdict->comparison;
    if (comparison->basis == HR_BASIS_SHARE)
        return g_strdup(_("Which run is faster cannot be told."));

    g_autofree char *a = g_strdup_printf("%s (A)", comparison->names[0]),
                    *b = g_strdup_printf("%s (B)", comparison->names[1]);
    g_autofree char *from = hr_figure_format(time_kind, verdict->a),
                    *to = hr_figure_format(time_kind, verdict->b);
    g_autofree char *times = g_strdup_printf(
        is_by_iteration(verdict) ? _("%s against %s per iteration") : _("%s against %s in all"), to,
        from);
    double ratio = verdict->b / verdict->a;
    if (verdict->effect == 0)
        return g_strdup_printf(_("%s is about as fast as %s: %s."), b, a, times);
    if (ratio >= AS_FACTOR || ratio <= 1.0 / AS_FACTOR)
        return g_strdup_printf(ratio > 1 ? _("%s takes %.1f times as long as %s: %s.")
                                         : _("%s is %.1f times as fast as %s: %s."),
                               b, MAX(ratio, 1 / ratio), a, times);
    return g_strdup_printf(ratio > 1 ? _("%s is slower than %s: %s, or %.1f%% more time.")
                                     : _("%s is faster than %s: %s, or %.1f%% less time."),
                           b, a, times, 100 * fabs(ratio - 1));
}

static void say_spread(const Verdict *verdict)
{
    double spread =
        fmax(figure_of(verdict, 0, HR_FIGURE_SPREAD), figure_of(verdict, 1, HR_FIGURE_SPREAD));
    g_autofree char *text = hr_figure_format(time_kind, spread);
    double change = fabs(verdict->b - verdict->a);
    if (isnan(spread))
        say(verdict, "%s", _("Each has one whole iteration, so their spread is unknown."));
    else if (verdict->effect != 0)
        say(verdict,
            change > spread
                ? _("The difference is beyond the spread of the iterations, which is ±%s.")
                : _("The difference is within the spread of the iterations, which is ±%s, but "
                    "there are enough of them to tell."),
            text);
    else if (change > 0 && change <= fmax(spread, hr_comparison_noise(verdict->comparison)))
        say(verdict, _("The difference is within the spread of the iterations, which is ±%s."),
            text);
}

/* What happens outside the loop, or in more iterations, may tell another story. Otherwise NULL. */
static char *describe_totals(const Verdict *verdict)
{
    const HrComparison *comparison = verdict->comparison;
    double a = figure_of(verdict, 0, HR_FIGURE_SECONDS),
           b = figure_of(verdict, 1, HR_FIGURE_SECONDS);
    if (!hr_comparison_totals_alike(comparison, comparison->total_portion) ||
        hr_figure_distance(time_kind, b / a, verdict->b / verdict->a) < HR_NOTABLE_DISTANCE)
        return NULL;
    g_autofree char *from = hr_figure_format(time_kind, a), *to = hr_figure_format(time_kind, b);
    double n_a = figure_of(verdict, 0, HR_FIGURE_ITERATIONS),
           n_b = figure_of(verdict, 1, HR_FIGURE_ITERATIONS);
    return n_a != n_b
               ? g_strdup_printf(
                     _("In all, B takes %s against %s, for %.0f whole iterations against %.0f."),
                     to, from, n_b, n_a)
               : g_strdup_printf(_("With the time outside the main loop, B takes %s against %s."),
                                 to, from);
}

static double change_of(const HrComparison *comparison, const HrMatch *match)
{
    return hr_compare_seconds(comparison, 1, match->sides[1]) -
           hr_compare_seconds(comparison, 0, match->sides[0]);
}

static int compare_changes(gconstpointer a, gconstpointer b, gpointer comparison)
{
    return HR_COMPARE(fabs(change_of(comparison, b)), fabs(change_of(comparison, a)));
}

/* Largest change first; none if a run lacks the part, and NULL on failure. */
static GArray *changes_in(HrComparison *comparison, HrSummaryPart part, GError **error)
{
    HrPortion portion = comparison->portion;
    if (!hr_comparison_measure(comparison, portion, part, error))
        return NULL;
    if (!hr_comparison_side(comparison, 0, portion)->parts[part] ||
        !hr_comparison_side(comparison, 1, portion)->parts[part])
        return g_array_new(FALSE, FALSE, sizeof(HrMatch));
    GArray *matches = hr_matches_find(comparison, portion, part);
    g_array_sort_with_data(matches, compare_changes, comparison);
    return matches;
}

static void add_to_list(GString *list, const char *what, double change)
{
    g_autofree char *size = hr_figure_format_change(time_kind, change);
    g_string_append_printf(list, "%s%s, %s", list->len > 0 ? "; " : "", what, size);
}

static gboolean say_budget(const Verdict *verdict, GError **error)
{
    g_autoptr(GArray) matches = changes_in(verdict->comparison, HR_SUMMARY_BUDGET, error);
    g_autoptr(GString) list = g_string_new(NULL);
    for (guint i = 0; matches && i < MIN(matches->len, MOST_CATEGORIES); i++) {
        const HrMatch *match = &g_array_index(matches, HrMatch, i);
        double change = change_of(verdict->comparison, match);
        g_autofree char *title =
            g_utf8_strdown(hr_compare_category_title(hr_match_entry(match)->name), -1);
        if (fabs(change) >= LEAST_NAMED * fabs(verdict->b - verdict->a))
            add_to_list(list, title, change);
    }
    if (list->len > 0)
        say(verdict, _("What changed for the average thread: %s."), list->str);
    return matches != NULL;
}

static char *describe(const HrEntry *entry, HrGrouping grouping)
{
    return entry->group      ? hr_group_describe(entry->group, grouping)
           : entry->location ? g_strdup_printf("%s (%s)", entry->name, entry->location)
                             : g_strdup(entry->name);
}

/* Adds the code that went furthest the way that the whole did, if that is far enough. */
static gboolean add_code(const Verdict *verdict, HrGrouping grouping, GString *list, GError **error)
{
    g_autoptr(GArray) matches = changes_in(verdict->comparison, (HrSummaryPart)grouping, error);
    for (guint i = 0; matches && i < matches->len; i++) {
        const HrMatch *match = &g_array_index(matches, HrMatch, i);
        double change = change_of(verdict->comparison, match);
        if (change / (verdict->b - verdict->a) >= LEAST_NAMED) {
            g_autofree char *what = describe(hr_match_entry(match), grouping);
            g_autofree char *lone =
                match->sides[0] && match->sides[1]
                    ? NULL
                    : g_strdup_printf(_("%s, only in %s"), what, match->sides[0] ? "A" : "B");
            add_to_list(list, lone ? lone : what, change);
            break;
        }
    }
    return matches != NULL;
}

/* Whether those categories have a part in the difference. Where they have none, code that took
 * longer has only traded time with other code. */
static gboolean has_part(const Verdict *verdict, HrSpent first, HrSpent last)
{
    const HrComparison *comparison = verdict->comparison;
    HrMatch match;
    double change = 0;
    for (HrSpent category = first; category <= last; category++) {
        for (guint side = 0; side < 2; side++)
            match.sides[side] = hr_entries_find(
                hr_comparison_side(comparison, side, comparison->portion)->parts[HR_SUMMARY_BUDGET],
                hr_categories[category].name);
        change += change_of(comparison, &match);
    }
    return change / (verdict->b - verdict->a) >= LEAST_NAMED;
}

/* The program's own code, in the finest grouping that has a part in it, and then its MPI calls. */
static gboolean say_code(const Verdict *verdict, GError **error)
{
    g_autoptr(GString) list = g_string_new(NULL);
    gboolean own = !hr_compare_require(verdict->comparison, HR_SUMMARY_BUDGET, NULL) ||
                   has_part(verdict, HR_SPENT_COMPUTING, HR_SPENT_COMPUTING) ||
                   has_part(verdict, HR_SPENT_BARRIER_WAIT, HR_SPENT_RUNTIME);
    for (HrGrouping grouping = HR_BY_LINE; own && grouping >= HR_BY_COMPUTATION && list->len == 0;
         grouping--)
        if (!add_code(verdict, grouping, list, error))
            return FALSE;
    if (has_part(verdict, HR_SPENT_LATE_SENDER, HR_SPENT_IO) &&
        !add_code(verdict, HR_BY_SITE, list, error))
        return FALSE;
    if (list->len > 0)
        say(verdict, _("The code that changed most: %s."), list->str);
    return TRUE;
}

static void say_figure(const Verdict *verdict, HrFigure figure)
{
    const HrFigureKind *kind = &hr_figure_kinds[figure];
    double a = figure_of(verdict, 0, figure), b = figure_of(verdict, 1, figure);
    g_autofree char *from = hr_figure_format(kind, a), *to = hr_figure_format(kind, b);
    if (hr_figure_effect(kind, a, b) != 0)
        say(verdict, b > a ? _("“%s” rose from %s to %s.") : _("“%s” fell from %s to %s."),
            _(kind->title), from, to);
}

/* The rate that changed most, and the worst socket's stress. Means over sockets hide the one that
 * matters, and efficiencies repeat what the budget has said. */
static void say_rates(const Verdict *verdict)
{
    HrFigure most = HR_FIGURE_WORST_STRESS;
    double furthest = 0;
    for (HrFigure figure = HR_FIGURE_BANDWIDTH; figure <= HR_FIGURE_IPC; figure++) {
        const HrFigureKind *kind = &hr_figure_kinds[figure];
        double distance =
            hr_figure_distance(kind, figure_of(verdict, 0, figure), figure_of(verdict, 1, figure));
        gboolean said = figure >= HR_FIGURE_PARALLEL_EFFICIENCY && figure < HR_FIGURE_IPC &&
                        verdict->effect != 0;
        if (kind->worse != 0 && kind->base == HR_OF_ANY && !kind[1].of_worst_socket && !said &&
            distance > furthest) {
            furthest = distance;
            most = figure;
        }
    }
    say_figure(verdict, most);
    if (most != HR_FIGURE_WORST_STRESS)
        say_figure(verdict, HR_FIGURE_WORST_STRESS);
}

static gboolean say_rest(const Verdict *verdict, GError **error)
{
    HrComparison *comparison = verdict->comparison;
    if (!hr_comparison_measure(comparison, comparison->portion, HR_SUMMARY_BUDGET, error))
        return FALSE;
    const HrQuery *query = comparison->query;
    if (query->n_runs > 1 && hr_programs_differ(hr_program_names(query->runs[0].run),
                                                hr_program_names(query->runs[1].run)))
        say(verdict, "%s",
            _("These seem to be different programs: they share no function or source file."));
    if (comparison->basis == HR_BASIS_SHARE) {
        g_autofree char *totals = hr_comparison_explain(comparison, HR_OF_TOTAL),
                        *loops = hr_comparison_explain(comparison, HR_OF_ITERATION);
        say(verdict, "%s%s%s", totals, loops ? " " : "", loops ? loops : "");
    } else if (is_by_iteration(verdict)) {
        say_spread(verdict);
    }
    double a = figure_of(verdict, 0, HR_FIGURE_THREADS),
           b = figure_of(verdict, 1, HR_FIGURE_THREADS);
    if (a == 0 || b == 0) {
        say(verdict, _("The selection holds no thread of %s."), comparison->names[b == 0]);
    } else {
        if (verdict->effect != 0 && (!say_budget(verdict, error) || !say_code(verdict, error)))
            return FALSE;
        if (fabs(b - a) > 0)
            say(verdict, _("The number of threads went from %.0f to %.0f."), a, b);
    }
    say_rates(verdict);
    return TRUE;
}

HrTable *hr_compare_verdict(HrComparison *comparison, GError **error)
{
    static const HrColumn columns[] = {
        {"text", N_("What changed"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
        {"basis", N_("Compared by"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"faster", N_("Faster"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"speedup", N_("Speed-up"), NULL, HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL},
        {"a", "A", NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"b", "B", NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    };
    static const char *const bases[] = {"iteration", "total", "share"};
    HrFigure time = hr_comparison_time(comparison);
    gboolean timed = comparison->basis != HR_BASIS_SHARE;
    g_autoptr(GString) rest = g_string_new(NULL);
    Verdict verdict = {comparison, timed ? hr_comparison_figure(comparison, 0, time) : NAN,
                       timed ? hr_comparison_figure(comparison, 1, time) : NAN,
                       hr_comparison_effect(comparison, time), rest};

    g_autoptr(HrNotices) notices = hr_notices_new();
    hr_comparison_notices(comparison, notices);
    const char *past_end = hr_notices_find(notices, "past-end");
    if (!past_end && !say_rest(&verdict, error))
        return NULL;
    g_autofree char *first = past_end ? g_strdup(past_end) : lead_of(&verdict);
    g_autofree char *totals = past_end ? NULL : describe_totals(&verdict);
    g_autofree char *lead = g_strjoin(" ", first, totals, NULL);
    g_autofree char *text = g_strjoin("\n", lead, rest->len > 0 ? rest->str : NULL, NULL);
    g_autofree char *title =
        g_strdup_printf(_("A: %s against B: %s"), comparison->names[0], comparison->names[1]);
    HrTable *table = hr_table_new(title, columns, G_N_ELEMENTS(columns));
    hr_table_append(table, HR_TEXT(text), HR_TEXT(bases[comparison->basis]),
                    HR_TEXT(verdict.effect > 0   ? "A"
                            : verdict.effect < 0 ? "B"
                                                 : NULL),
                    HR_REAL(verdict.a / verdict.b), HR_TEXT(comparison->names[0]),
                    HR_TEXT(comparison->names[1]));
    g_autoptr(HrNotices) leading = hr_notices_pick(notices, TRUE);
    hr_notices_remove(leading, "past-end");
    hr_notices_extend(table->notices, leading);
    return table;
}
