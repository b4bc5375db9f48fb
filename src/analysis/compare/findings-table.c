/* Sets the findings of two runs side by side, each with its size in both. */
#include "analysis/compare/compare.h"

#include "analysis/compare/matching.h"
#include "analysis/compare/sizes.h"
#include "analysis/findings/findings.h"

/* In the table's order. */
typedef enum {
    CAME,
    WENT,
    STAYED,
    N_CHANGES,
} Change;

static Change change_of(const HrMatch *match)
{
    return !match->sides[0] ? CAME : !match->sides[1] ? WENT : STAYED;
}

/* `other` is the kind's entry in the run that does not report the finding, and `size` its size as
 * it is shown. A run has no entry for a kind that it could not show. */
static const char *status_of(Change change, const HrEntry *other, const char *size, int effect)
{
    gboolean some = size && strpbrk(size, "123456789");
    if (change == STAYED)
        return _("still there");
    if (change == CAME)
        return !other                                ? _("unchecked in A")
               : some && effect <= 0 && !other->text ? _("over threshold")
                                                     : _("new");
    return !other        ? _("unchecked")
           : other->text ? _("now elsewhere")
           : some        ? _("under threshold")
                         : _("gone");
}

/* A size is that of the whole kind, and the kind's first entry in each run's `findings` has it. */
static void add_match(HrTable *table, const HrMatch *match, Change change,
                      const GArray *const findings[2])
{
    static const char *const changes[] = {"came", "went", "stayed"};
    static const HrFigureKind no_size = {0};
    const HrEntry *reported = match->sides[change != WENT];
    const HrFigureKind *size = hr_size_kind(reported->name);
    size = size ? size : &no_size;
    const HrEntry *in_a = hr_entries_find(findings[0], reported->name),
                  *in_b = hr_entries_find(findings[1], reported->name);
    double a = in_a ? in_a->amount : NAN, b = in_b ? in_b->amount : NAN;
    g_autofree char *a_text = hr_figure_format(size, a), *b_text = hr_figure_format(size, b);
    int effect = hr_figure_effect(size, a, b);
    g_autofree char *former =
        change == WENT ? g_strdup_printf(_("In A: %s"), reported->text) : NULL;
    gsize row = hr_table_append(
        table, HR_TEXT(!in_b ? "unchecked" : changes[change]),
        HR_TEXT(hr_finding_title(&(HrFinding){reported->name})),
        HR_TEXT(status_of(change, change == CAME ? in_a : in_b, change == CAME ? a_text : b_text,
                          effect)),
        HR_TEXT(reported->name), HR_TEXT(reported->function), HR_REAL(a), HR_REAL(b),
        HR_TEXT(size->unit), HR_TEXT(a_text), HR_TEXT(b_text), hr_effect_cell(table, effect),
        HR_TEXT(size->title ? _(size->title) : NULL), HR_TEXT(former ? former : reported->text));
    hr_table_set_source(table, row, reported->file, reported->line);
}

/* Says what only one of the runs could not check. */
static void add_notices(HrTable *table, const HrComparison *comparison, HrPortion portion)
{
    hr_comparison_explain_placement(comparison, table->notices);
    for (guint side = 0; side < 2; side++) {
        const HrNotices *own =
            hr_comparison_side(comparison, side, portion)->notices[HR_SUMMARY_FINDINGS];
        const HrNotices *other =
            hr_comparison_side(comparison, !side, portion)->notices[HR_SUMMARY_FINDINGS];
        for (guint i = 0; own && i < own->len; i++) {
            const HrNotice *notice = hr_notices_get(own, i);
            if (!other || !hr_notices_find(other, notice->kind))
                hr_notices_add(table->notices, notice->kind, "%s: %s", side ? "B" : "A",
                               notice->text);
        }
    }
    if (table->n_rows == 0)
        hr_notices_add(table->notices, "verdict", "%s",
                       _("Neither run has a finding in what could be checked."));
}

HrTable *hr_compare_findings(HrComparison *comparison, GError **error)
{
    static const HrColumn columns[] = {
        {"change", N_("Change"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"title", N_("Finding"), NULL, HR_COLUMN_TEXT},
        {"status", N_("In B"), NULL, HR_COLUMN_TEXT},
        {"kind", N_("Kind"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"subject", N_("Subject"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"size_a", "A", NULL, HR_COLUMN_REAL, 1, HR_COLUMN_DETAIL},
        {"size_b", "B", NULL, HR_COLUMN_REAL, 1, HR_COLUMN_DETAIL},
        {"unit", N_("Unit"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"size_a_text", "A", NULL, HR_COLUMN_TEXT},
        {"size_b_text", "B", NULL, HR_COLUMN_TEXT},
        HR_EFFECT_COLUMN,
        {"measure", N_("Measured as"), NULL, HR_COLUMN_TEXT},
        {"text", N_("Evidence"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
    };
    HrPortion portion = hr_comparison_findings_portion(comparison);
    if (!hr_comparison_measure(comparison, portion, HR_SUMMARY_FINDINGS, error))
        return NULL;

    g_autoptr(GArray) matches = hr_matches_of_findings(comparison, portion);
    const GArray *findings[] = {
        hr_comparison_side(comparison, 0, portion)->parts[HR_SUMMARY_FINDINGS],
        hr_comparison_side(comparison, 1, portion)->parts[HR_SUMMARY_FINDINGS]};
    HrTable *table = hr_table_new(_("Findings in both runs"), columns, G_N_ELEMENTS(columns));
    for (Change change = 0; change < N_CHANGES; change++)
        for (guint i = 0; i < matches->len; i++)
            if (change_of(&g_array_index(matches, HrMatch, i)) == change)
                add_match(table, &g_array_index(matches, HrMatch, i), change, findings);
    add_notices(table, comparison, portion);
    return table;
}
