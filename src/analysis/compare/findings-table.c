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
    NEITHER,
} Change;

static Change change_of(const HrMatch *match)
{
    gboolean in_a = match->sides[0] && match->sides[0]->text;
    gboolean in_b = match->sides[1] && match->sides[1]->text;
    return in_a && in_b ? STAYED : in_a ? WENT : in_b ? CAME : NEITHER;
}

/* A run has no entry for a kind that it could not show. `absent` is the size, as it is shown, in
 * the run that does not report it. */
static const char *status_of(const HrMatch *match, Change change, const char *absent, int effect)
{
    gboolean some = absent && strpbrk(absent, "123456789");
    if (change == STAYED)
        return _("still there");
    if (change == CAME)
        return !match->sides[0]      ? _("unchecked in A")
               : some && effect <= 0 ? _("over threshold")
                                     : _("new");
    return !match->sides[1] ? _("unchecked") : some ? _("under threshold") : _("gone");
}

static void add_match(HrTable *table, const HrMatch *match, Change change)
{
    static const char *const changes[] = {"came", "went", "stayed"};
    static const HrFigureKind no_size = {0};
    const HrEntry *reported = match->sides[change != WENT];
    const HrFigureKind *size = hr_size_kind(reported->name);
    size = size ? size : &no_size;
    double a = match->sides[0] ? match->sides[0]->amount : NAN,
           b = match->sides[1] ? match->sides[1]->amount : NAN;
    g_autofree char *a_text = hr_figure_format(size, a), *b_text = hr_figure_format(size, b);
    int effect = hr_figure_effect(size, a, b);
    gsize row = hr_table_append(
        table, HR_TEXT(change == WENT && !match->sides[1] ? "unchecked" : changes[change]),
        HR_TEXT(hr_finding_title(&(HrFinding){reported->name})),
        HR_TEXT(status_of(match, change, change == CAME ? a_text : b_text, effect)),
        HR_TEXT(reported->name), HR_TEXT(reported->function), HR_REAL(a), HR_REAL(b),
        HR_TEXT(size->unit), HR_TEXT(a_text), HR_TEXT(b_text), hr_effect_cell(table, effect),
        HR_TEXT(size->title ? _(size->title) : NULL), HR_TEXT(reported->text));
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

    g_autoptr(GArray) matches = hr_matches_find(comparison, portion, HR_SUMMARY_FINDINGS);
    HrTable *table = hr_table_new(_("Findings in both runs"), columns, G_N_ELEMENTS(columns));
    for (Change change = 0; change < NEITHER; change++)
        for (guint i = 0; i < matches->len; i++)
            if (change_of(&g_array_index(matches, HrMatch, i)) == change)
                add_match(table, &g_array_index(matches, HrMatch, i), change);
    add_notices(table, comparison, portion);
    return table;
}
