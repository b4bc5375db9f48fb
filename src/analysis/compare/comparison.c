/* Decides on what basis two runs compare, and says why where they do not. */
#include "analysis/compare/comparison.h"

#include "analysis/findings/findings.h"
#include "analysis/flow/main-loop.h"
#include "base/order.h"

/* Two launches differ by this much however steady their iterations are. */
#define LEAST_CHANGE_PER_ITERATION 0.005

static const HrRunSummary *baseline_of(const HrQuery *query)
{
    return query->n_runs < 2 ? hr_options_value(query->options, "baseline") : NULL;
}

static gboolean is_placed(const HrQuery *query, guint place)
{
    return hr_placement_has_sockets(query->runs[place].run, query->runs[place].options);
}

static gboolean lacks_placement(const HrQuery *query)
{
    const HrRunSummary *baseline = baseline_of(query);
    return baseline ? !baseline->placed && is_placed(query, 0)
                    : query->n_runs > 1 && is_placed(query, 0) != is_placed(query, 1);
}

HrQuery *hr_compare_side(const HrQuery *query, gboolean second, GError **error)
{
    HrQuery *side = hr_query_side(query, second, error);
    if (side && lacks_placement(query))
        hr_query_set(side, "placement", "node", NULL);
    return side;
}

static char *name_of(const HrQuery *query, gboolean second)
{
    const HrInput *own = query->runs[second].run->input;
    const HrInput *other = query->runs[!second].run->input;
    if (!g_str_equal(own->name, other->name) || g_str_equal(own->path, other->path))
        return g_strdup(own->name);

    g_autofree char *folder = g_path_get_dirname(own->path);
    g_autofree char *parent = g_filename_display_basename(folder);
    return g_strdup_printf("%s/%s", parent, own->name);
}

char *hr_compare_label(const HrQuery *query, gboolean second)
{
    g_autofree char *name = name_of(query, second);
    return g_strconcat(second ? "B: " : "A: ", name, NULL);
}

static gboolean add_run(HrComparison *comparison, guint side, GError **error)
{
    const HrQuery *query = comparison->query;
    gboolean pair = query->n_runs > 1;
    g_autoptr(HrQuery) own = hr_compare_side(query, pair && side, error);
    comparison->sides[side] = own ? hr_run_summary_new(own, error) : NULL;
    comparison->names[side] = pair ? name_of(query, side) : g_strdup(query->run->input->name);
    return comparison->sides[side] != NULL;
}

/* Options apply to both runs, and it is too late to apply others to a saved one. */
static gboolean add_baseline(HrComparison *comparison, const HrRunSummary *baseline, GError **error)
{
    const char *path = hr_query_get(comparison->query, "baseline");
    const char *then = baseline->options, *now = comparison->sides[1]->options;
    if (!g_str_equal(then, now))
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s was saved with other options, so its figures do not compare.\nIt "
                         "has: %s\nThis run has: %s"),
                       path, *then ? then : _("none"), *now ? now : _("none"));
    if (!baseline->marks && hr_selection_is_loop(comparison->query->selection))
        return hr_fail(error, HR_ERROR_MISSING, "%s: %s", path, baseline->no_loop);
    comparison->sides[0] = hr_run_summary_ref(baseline);
    comparison->names[0] = g_strdup_printf(_("%s, saved"), baseline->name);
    return TRUE;
}

static void choose_basis(HrComparison *comparison)
{
    const HrRunSummary *a = comparison->sides[0], *b = comparison->sides[1];
    gboolean only_loop = hr_selection_is_loop(comparison->query->selection);
    comparison->same_loop =
        a && a->marks && b->marks &&
        hr_main_loops_match((const char *const *)a->marks, (const char *const *)b->marks);
    gboolean by_iteration = comparison->same_loop && !hr_query_get(comparison->query, "totals");
    comparison->total_portion = only_loop ? HR_PORTION_LOOP : HR_PORTION_ALL;
    comparison->portion = by_iteration ? HR_PORTION_LOOP : comparison->total_portion;
    comparison->basis = by_iteration ? HR_BASIS_ITERATION
                        : hr_comparison_totals_alike(comparison, comparison->portion)
                            ? HR_BASIS_TOTAL
                            : HR_BASIS_SHARE;
}

HrComparison *hr_comparison_new(const HrQuery *query, GError **error)
{
    g_autoptr(HrComparison) comparison = g_new0(HrComparison, 1);
    const HrRunSummary *baseline = baseline_of(query);
    comparison->query = query;
    if ((query->n_runs > 1 && !add_run(comparison, 0, error)) || !add_run(comparison, 1, error) ||
        (baseline && !add_baseline(comparison, baseline, error)))
        return NULL;
    choose_basis(comparison);
    return g_steal_pointer(&comparison);
}

void hr_comparison_free(HrComparison *comparison)
{
    for (guint side = 0; side < 2; side++) {
        g_clear_pointer(&comparison->sides[side], hr_run_summary_unref);
        g_free(comparison->names[side]);
    }
    g_free(comparison);
}

gboolean hr_comparison_measure(HrComparison *comparison, HrPortion portion, HrSummaryPart part,
                               GError **error)
{
    for (guint side = !comparison->sides[0]; side < 2; side++)
        if (!hr_run_summary_measure(comparison->sides[side], portion, part, error))
            return FALSE;
    return TRUE;
}

HrPortion hr_comparison_portion(const HrComparison *comparison, HrFigureBase base)
{
    return base == HR_OF_ITERATION ? HR_PORTION_LOOP
           : base == HR_OF_TOTAL   ? comparison->total_portion
                                   : comparison->portion;
}

/* Complete runs are judged whole, so that a new problem outside the loop is seen. */
HrPortion hr_comparison_findings_portion(const HrComparison *comparison)
{
    return hr_comparison_totals_alike(comparison, comparison->total_portion)
               ? comparison->total_portion
               : comparison->portion;
}

double hr_comparison_figure(const HrComparison *comparison, guint side, HrFigure figure)
{
    HrPortion portion = hr_comparison_portion(comparison, hr_figure_kinds[figure].base);
    return comparison->sides[side] ? hr_comparison_side(comparison, side, portion)->figures[figure]
                                   : NAN;
}

static const char *partial_name(const HrComparison *comparison)
{
    for (guint side = !comparison->sides[0]; side < 2; side++)
        if (comparison->sides[side]->partial)
            return comparison->names[side];
    return NULL;
}

gboolean hr_comparison_totals_alike(const HrComparison *comparison, HrPortion portion)
{
    return !partial_name(comparison) ||
           (portion == HR_PORTION_LOOP && comparison->same_loop &&
            hr_comparison_side(comparison, 0, portion)->figures[HR_FIGURE_ITERATIONS] ==
                hr_comparison_side(comparison, 1, portion)->figures[HR_FIGURE_ITERATIONS]);
}

char *hr_comparison_explain(const HrComparison *comparison, HrFigureBase base)
{
    if (base == HR_OF_TOTAL && !hr_comparison_totals_alike(comparison, comparison->total_portion))
        return g_strdup_printf(_("Only a part of %s was recorded or selected, so totals such as "
                                 "the duration do not compare."),
                               partial_name(comparison));
    if (base != HR_OF_ITERATION || comparison->same_loop)
        return NULL;
    for (guint side = !comparison->sides[0]; side < 2; side++)
        if (comparison->sides[side]->no_loop)
            return g_strdup(comparison->sides[side]->no_loop);
    return comparison->sides[0] ? g_strdup(_("The main loops of the two runs make other calls, so "
                                             "their iterations do not compare."))
                                : NULL;
}

gboolean hr_comparison_placed_alike(const HrComparison *comparison)
{
    const HrRunSummary *baseline = baseline_of(comparison->query);
    return !baseline || !baseline->placed || comparison->sides[1]->placed;
}

/* Twice the standard error of the difference. Iterations are not independent trials, so it is no
 * less than their spread either, unless that is so wide as to be the program's own rhythm. */
double hr_comparison_noise(const HrComparison *comparison)
{
    double spread = NAN, weight = 0;
    for (guint side = 0; side < 2 && comparison->same_loop; side++) {
        spread = fmax(spread, hr_comparison_figure(comparison, side, HR_FIGURE_SPREAD));
        weight += 1 / hr_comparison_figure(comparison, side, HR_FIGURE_ITERATIONS);
    }
    double wide =
        HR_NOTABLE_DISTANCE * hr_comparison_figure(comparison, 0, HR_FIGURE_PER_ITERATION);
    return isnan(spread) ? NAN : MAX(2 * sqrt(weight) * spread, MIN(spread, wide));
}

int hr_comparison_effect(const HrComparison *comparison, HrFigure figure)
{
    const HrFigureKind *kind = &hr_figure_kinds[figure];
    double a = hr_comparison_figure(comparison, 0, figure),
           b = hr_comparison_figure(comparison, 1, figure);
    g_autofree char *unlike = hr_comparison_explain(comparison, kind->base);
    double noise = hr_comparison_noise(comparison);
    if (unlike)
        return 0;
    if (figure != HR_FIGURE_PER_ITERATION || isnan(noise))
        return hr_figure_effect(kind, a, b);
    return fabs(b - a) > MAX(noise, LEAST_CHANGE_PER_ITERATION * a) ? HR_COMPARE(b, a) : 0;
}

void hr_comparison_explain_placement(const HrComparison *comparison, HrNotices *notices)
{
    const HrQuery *query = comparison->query;
    if (lacks_placement(query))
        hr_notices_add(
            notices, "compare-placement",
            _("Only %s has a placement, so the code of both runs has its whole node’s memory "
              "figures. Give each run its own placement to narrow them."),
            query->n_runs < 2 || is_placed(query, 1) ? "B" : "A");
    if (!hr_comparison_placed_alike(comparison))
        hr_notices_add(notices, "compare-placement", "%s",
                       _("Only the saved summary has a placement, so the stress of code does not "
                         "compare. Give this run its placement too."));
}

static void add_run_notices(const HrComparison *comparison, HrNotices *notices)
{
    const HrQuery *query = comparison->query;
    for (guint i = 0; i < query->n_runs; i++) {
        g_autofree char *past_end = hr_explain_past_end(
            query->runs[i].run,
            hr_comparison_side(comparison, 1, HR_PORTION_ALL)->query->selection);
        if (past_end)
            hr_notices_add(notices, "past-end", "%s", past_end);
    }
    /* The first run's are shown anyway, so the other's need not repeat its warnings. */
    const HrRunSummary *baseline = baseline_of(query);
    const char *const *said = (const char *const *)comparison->sides[query->n_runs < 2]->warnings;
    g_autoptr(HrNotices) second = query->n_runs > 1 ? hr_run_notices(query->runs[1].run) : NULL;
    for (guint i = 0; second && i < second->len; i++) {
        const HrNotice *notice = hr_notices_get(second, i);
        if (!g_strv_contains(said, notice->text))
            hr_notices_add(notices, notice->kind, "%s: %s", query->runs[1].run->input->name,
                           notice->text);
    }
    for (guint i = 0; baseline && baseline->warnings[i]; i++)
        if (!g_strv_contains(said, baseline->warnings[i]))
            hr_notices_add(notices, "compare-saved", "%s: %s", comparison->names[0],
                           baseline->warnings[i]);
    if (baseline && baseline->synthetic)
        hr_notices_add(notices, "compare-saved", "%s: %s", comparison->names[0],
                       _("Synthetic data: it was generated, not measured."));
}

void hr_comparison_notices(const HrComparison *comparison, HrNotices *notices)
{
    const HrRunSummary *a = comparison->sides[0], *b = comparison->sides[1];
    g_autofree char *unlike = hr_comparison_explain(comparison, HR_OF_TOTAL);
    if (a && unlike)
        hr_notices_add(notices, "compare-totals", "%s", unlike);
    if (comparison->basis == HR_BASIS_ITERATION && comparison->total_portion == HR_PORTION_ALL)
        hr_notices_add(notices, "compare-loop", "%s",
                       _("Rates, shares and code are those of the whole iterations of each run’s "
                         "main loop."));
    if (a && a->platform && b->platform && !g_str_equal(a->platform, b->platform))
        hr_notices_add(notices, "compare-platforms",
                       _("Each run’s latency and stress come from its own platform: %s for A, and "
                         "%s for B."),
                       a->platform, b->platform);
    if (a && !hr_selection_is_all(b->portions[HR_PORTION_ALL].query->selection))
        hr_notices_add(notices, "compare-selection",
                       _("The selection applies to both runs, counted from the start of each."));
    add_run_notices(comparison, notices);
}
