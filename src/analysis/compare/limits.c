/* Parses a limit, finds its figure in each run, and checks it. */
#include "analysis/compare/limits.h"

#include "analysis/compare/matching.h"
#include "base/units.h"
#include "platform/fields.h"

#define SYNTAX                                                                                     \
    "^\\s*([\\w-]+)\\s*(?:\\[(.+)\\])?\\s*([<>])(=?)\\s*([+-]?)\\s*([0-9.].*?)\\s*(%?)\\s*$"

/* The groups of the syntax. */
enum {
    NAME = 1,
    CODE,
    DIRECTION,
    OR_EQUAL,
    SIGN,
    NUMBER,
    PERCENT
};

#define MOST_SUGGESTED 5

/* What can be limited besides the figures of a run, and for named code. */
enum {
    FINDINGS,
    NEW_FINDINGS
};
static const HrFigureKind counts[] = {
    {"findings", N_("Findings")},
    {"new_findings", N_("New findings")},
};

enum {
    CODE_PER_ITERATION,
    CODE_SECONDS,
    CODE_SHARE,
    CODE_STRESS
};
static const HrFigureKind of_code[] = {
    {"seconds_per_iteration", N_("Time per iteration"), "s", .base = HR_OF_ITERATION},
    {"seconds", N_("Time"), "s", .base = HR_OF_TOTAL},
    {"time_percent", N_("Share"), "%", 1},
    {"stress", N_("Stress"), NULL, 3},
};

typedef enum {
    ON_VALUE,   /* a number without a sign: B's own figure */
    ON_CHANGE,  /* with a sign: B less A */
    ON_PERCENT, /* with a sign and "%": that as a share of A */
} Form;

struct HrLimit {
    char *text;
    char *code; /* or NULL */
    const HrFigureKind *kind;
    Form form;
    gboolean above, or_equal;
    double bound;
};

void hr_limit_free(HrLimit *limit)
{
    g_free(limit->text);
    g_free(limit->code);
    g_free(limit);
}

static const HrFigureKind *find_kind(const char *name, const HrFigureKind *kinds, guint n,
                                     GString *names)
{
    for (guint i = 0; i < n; i++) {
        if (g_ascii_strcasecmp(name, kinds[i].name) == 0)
            return &kinds[i];
        g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", kinds[i].name);
    }
    return NULL;
}

static gboolean parse_name(HrLimit *limit, const char *name, GError **error)
{
    g_autoptr(GString) names = g_string_new(NULL);
    limit->kind = limit->code ? find_kind(name, of_code, G_N_ELEMENTS(of_code), names)
                              : find_kind(name, hr_figure_kinds, HR_N_FIGURES, names);
    if (!limit->kind && !limit->code)
        limit->kind = find_kind(name, counts, G_N_ELEMENTS(counts), names);
    return limit->kind ||
           hr_fail(error, HR_ERROR_USAGE,
                   limit->code
                       ? _("There is no figure “%s” to limit for named code. There are: %s.")
                       : _("There is no figure “%s” to limit. There are: %s."),
                   name, names->str);
}

static gboolean parse_bound(HrLimit *limit, const char *number, GError **error)
{
    if (g_regex_match_simple("^[1-9]\\d{0,2},\\d{3}$", number, 0, 0))
        return hr_fail(error, HR_ERROR_USAGE,
                       _("In “%s”, the comma could mark decimals or thousands. Write a decimal "
                         "point, or no mark."),
                       limit->text);
    guint64 time = 0;
    if (hr_parse_number(number, &limit->bound))
        return TRUE;
    if (limit->form == ON_PERCENT || g_strcmp0(limit->kind->unit, "s") != 0 ||
        !hr_parse_time(number, &time, NULL))
        return hr_fail(error, HR_ERROR_USAGE, _("In “%s”, “%s” is not a number."), limit->text,
                       number);
    limit->bound = (double)time / HR_SECOND;
    return TRUE;
}

static gboolean check_form(const HrLimit *limit, gboolean percent, gboolean has_baseline,
                           GError **error)
{
    gboolean is_new = limit->kind == &counts[NEW_FINDINGS];
    if (percent && limit->form == ON_VALUE && g_strcmp0(limit->kind->unit, "%") != 0)
        return hr_fail(error, HR_ERROR_USAGE,
                       _("In “%s”, a change in per cent needs its sign, + or -."), limit->text);
    if (is_new && limit->form != ON_VALUE)
        return hr_fail(error, HR_ERROR_USAGE, _("In “%s”, leave out the sign."), limit->text);
    return has_baseline || (limit->form == ON_VALUE && !is_new) ||
           hr_fail(error, HR_ERROR_USAGE,
                   _("“%s” limits a change, so it needs a baseline. Use “headroom-cli compare”."),
                   limit->text);
}

HrLimit *hr_limit_parse(const char *text, gboolean has_baseline, GError **error)
{
    g_autoptr(HrLimit) limit = g_new0(HrLimit, 1);
    limit->text = g_utf8_make_valid(text, -1);
    g_autoptr(GRegex) syntax = g_regex_new(SYNTAX, 0, 0, NULL);
    g_autoptr(GMatchInfo) match = NULL;
    if (!g_regex_match(syntax, limit->text, 0, &match)) {
        hr_fail(error, HR_ERROR_USAGE,
                _("“%s” is not a limit. Write it, in quotes, like 'seconds_per_iteration>+3%%', "
                  "'time_percent[solve]>40' or 'new_findings>0'."),
                text);
        return NULL;
    }
    g_auto(GStrv) words = g_match_info_fetch_all(match);
    limit->code = *words[CODE] ? g_strstrip(g_strdup(words[CODE])) : NULL;
    limit->above = *words[DIRECTION] == '>';
    limit->or_equal = *words[OR_EQUAL] != '\0';
    limit->form = !*words[SIGN] ? ON_VALUE : *words[PERCENT] ? ON_PERCENT : ON_CHANGE;
    if (!parse_name(limit, words[NAME], error) || !parse_bound(limit, words[NUMBER], error) ||
        !check_form(limit, *words[PERCENT] != '\0', has_baseline, error))
        return NULL;
    limit->bound *= *words[SIGN] == '-' ? -1 : 1;
    return g_steal_pointer(&limit);
}

/* What a limit reads. A is left out where it is on B's own value. */
typedef struct {
    const HrLimit *limit;
    HrComparison *comparison;
    guint first_side;
    double values[2];
    GString *remarks; /* sentences, each after a space */
} Reading;

/* A value alone needs no likeness, but it must be of what its name says. */
static gboolean check_base(const Reading *reading, GError **error)
{
    const HrComparison *comparison = reading->comparison;
    HrFigureBase base = reading->limit->kind->base;
    const HrRunSummary *b = comparison->sides[1];
    gboolean own_is_enough =
        base == HR_OF_ITERATION
            ? b->marks != NULL
            : !b->partial || reading->limit->kind == &hr_figure_kinds[HR_FIGURE_ITERATIONS];
    g_autofree char *unlike =
        reading->first_side == 1 && own_is_enough ? NULL : hr_comparison_explain(comparison, base);
    if (!unlike)
        return TRUE;
    gboolean advise = base == HR_OF_TOTAL && b->marks;
    return hr_fail(error, HR_ERROR_MISSING, "%s%s%s", unlike, advise ? " " : "",
                   advise ? _("Limit seconds_per_iteration or a rate instead.") : "");
}

static gboolean read_figure(Reading *reading, GError **error)
{
    HrComparison *comparison = reading->comparison;
    HrFigure figure = reading->limit->kind - hr_figure_kinds;
    if (!hr_comparison_measure(comparison, comparison->portion, HR_SUMMARY_BUDGET, error))
        return FALSE;
    for (guint side = reading->first_side; side < 2; side++)
        reading->values[side] = hr_comparison_figure(comparison, side, figure);
    double change = fabs(reading->values[1] - reading->values[0]);
    if (figure == HR_FIGURE_PER_ITERATION && change > 0 &&
        change <= hr_comparison_noise(comparison))
        g_string_append_printf(reading->remarks, " %s",
                               _("That is within the spread of the iterations."));
    return TRUE;
}

/* A C++ function also goes by its name without its parameters. */
static gboolean is_named(const HrEntry *entry, const char *name)
{
    return (g_str_has_prefix(entry->name, name) && strchr("(", entry->name[strlen(name)])) ||
           g_strcmp0(entry->location, name) == 0;
}

/* Adds up the entries of that name, and returns whether there are any. */
static gboolean sum_named(const GArray *entries, const char *name, HrEntry *sum)
{
    *sum = (HrEntry){0};
    for (guint i = 0; entries && i < entries->len; i++) {
        const HrEntry *entry = &g_array_index(entries, HrEntry, i);
        if (is_named(entry, name)) {
            sum->name = entry->name;
            sum->amount += entry->amount;
            sum->percent += entry->percent;
            sum->level += entry->amount > 0 ? entry->level * entry->amount : 0;
        }
    }
    sum->level /= sum->amount;
    return sum->name != NULL;
}

static const HrGrouping named_groupings[] = {HR_BY_FUNCTION, HR_BY_OPENMP, HR_BY_CALL, HR_BY_LINE,
                                             HR_BY_SITE};

static gboolean fail_unnamed(const Reading *reading, guint side, HrPortion portion, GError **error)
{
    const HrPortionSummary *own = hr_comparison_side(reading->comparison, side, portion);
    g_autoptr(GString) names = g_string_new(NULL);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < G_N_ELEMENTS(named_groupings); i++) {
        const GArray *entries = own->parts[named_groupings[i]];
        for (guint k = 0; entries && k < MIN(entries->len, MOST_SUGGESTED); k++) {
            const char *name = g_array_index(entries, HrEntry, k).name;
            if (g_hash_table_add(seen, (gpointer)name))
                g_string_append_printf(names, "%s%s", names->len > 0 ? ", " : "", name);
        }
    }
    g_autofree char *some =
        names->len > 0 ? g_strdup_printf(_("Some that it has: %s."), names->str) : NULL;
    return hr_fail(error, HR_ERROR_MISSING,
                   portion == HR_PORTION_LOOP
                       ? _("The main loop of %s has no function, region or MPI call “%s”. %s")
                       : _("%s has no function, region or MPI call “%s”. %s"),
                   reading->comparison->names[side], reading->limit->code,
                   some ? some : _("It names none."));
}

/* A must have the name in the same table as B, or the two would not measure the same. */
static gboolean read_code(Reading *reading, GError **error)
{
    HrComparison *comparison = reading->comparison;
    const HrLimit *limit = reading->limit;
    HrPortion portion = hr_comparison_portion(comparison, limit->kind->base);
    HrEntry sum = {0};
    HrSummaryPart part = 0;
    for (guint i = 0; i < G_N_ELEMENTS(named_groupings) && !sum.name; i++) {
        part = (HrSummaryPart)named_groupings[i];
        if (!hr_comparison_measure(comparison, portion, part, error))
            return FALSE;
        sum_named(hr_comparison_side(comparison, 1, portion)->parts[part], limit->code, &sum);
    }
    if (!sum.name)
        return fail_unnamed(reading, 1, portion, error);
    if (limit->kind == &of_code[CODE_STRESS] && reading->first_side == 0 &&
        !hr_comparison_placed_alike(comparison))
        return hr_fail(error, HR_ERROR_MISSING, _("Only the saved summary has a placement."));

    for (guint side = reading->first_side; side < 2; side++) {
        const HrPortionSummary *own = hr_comparison_side(comparison, side, portion);
        if (!sum_named(own->parts[part], limit->code, &sum))
            return fail_unnamed(reading, side, portion, error);
        const double values[] = {sum.percent / 100 * own->figures[HR_FIGURE_PER_ITERATION],
                                 sum.amount, sum.percent, sum.level};
        reading->values[side] = values[limit->kind - of_code];
    }
    return TRUE;
}

/* No finding is good news only from a run that could have shown one. */
static gboolean check_judged(const Reading *reading, const GArray *a, const GArray *b,
                             GError **error)
{
    const char *name = reading->comparison->names[1];
    for (guint i = 0; a && i < a->len; i++) {
        const char *kind = g_array_index(a, HrEntry, i).name;
        if (!hr_entries_find(b, kind))
            return hr_fail(error, HR_ERROR_MISSING,
                           _("The baseline was checked for %s, but %s lacks what that needs. "
                             "Record and open both in the same way."),
                           kind, name);
    }
    return b->len > 0 ||
           hr_fail(error, HR_ERROR_MISSING, _("Nothing in %s could be judged."), name);
}

static gboolean read_findings(Reading *reading, GError **error)
{
    HrComparison *comparison = reading->comparison;
    HrPortion portion = hr_comparison_findings_portion(comparison);
    gboolean only_new = reading->limit->kind == &counts[NEW_FINDINGS];
    if (!hr_comparison_measure(comparison, portion, HR_SUMMARY_FINDINGS, error))
        return FALSE;
    const HrPortionSummary *own = hr_comparison_side(comparison, 1, portion);
    const GArray *b = own->parts[HR_SUMMARY_FINDINGS];
    const GArray *a = only_new || reading->first_side == 0
                          ? hr_comparison_side(comparison, 0, portion)->parts[HR_SUMMARY_FINDINGS]
                          : NULL;
    if (!check_judged(reading, a, b, error))
        return FALSE;

    reading->values[0] = reading->values[1] = 0;
    for (guint i = 0; a && i < a->len; i++)
        reading->values[0] += g_array_index(a, HrEntry, i).text != NULL;
    g_autoptr(GArray) matches = only_new ? hr_matches_of_findings(comparison, portion) : NULL;
    for (guint i = 0; i < (matches ? matches : b)->len; i++) {
        HrMatch match = matches ? g_array_index(matches, HrMatch, i)
                                : (HrMatch){{NULL, &g_array_index(b, HrEntry, i)}};
        const HrEntry *entry = match.sides[1];
        if (match.sides[0] || !entry->text)
            continue;
        reading->values[1]++;
        g_string_append_printf(reading->remarks, "\n  %s: %s", entry->name, entry->text);
    }
    const char *unchecked = hr_notices_find(own->notices[HR_SUMMARY_FINDINGS], "unchecked");
    if (unchecked)
        g_string_append_printf(reading->remarks, "\n  %s", unchecked);
    return TRUE;
}

static gboolean read_values(Reading *reading, GError **error)
{
    const HrLimit *limit = reading->limit;
    gboolean counted = limit->kind == &counts[FINDINGS] || limit->kind == &counts[NEW_FINDINGS];
    if (!check_base(reading, error) || !(counted       ? read_findings
                                         : limit->code ? read_code
                                                       : read_figure)(reading, error))
        return FALSE;
    for (guint side = reading->first_side; side < 2; side++)
        if (!isfinite(reading->values[side]))
            return hr_fail(error, HR_ERROR_MISSING, _("“%s” is unknown for %s."),
                           _(limit->kind->title), reading->comparison->names[side]);
    return TRUE;
}

static char *describe(const Reading *reading, double percent)
{
    const HrFigureKind *kind = reading->limit->kind;
    g_autofree char *a = hr_figure_format(kind, reading->values[0]),
                    *b = hr_figure_format(kind, reading->values[1]);
    if (reading->first_side == 1)
        return g_strdup_printf(_("it is %s."), b);
    g_autofree char *change =
        reading->limit->form == ON_PERCENT && isfinite(percent)
            ? g_strdup_printf("%+.2f%%", percent)
            : hr_figure_format_change(kind, reading->values[1] - reading->values[0]);
    return g_strdup_printf(_("it is %s in A and %s in B (%s)."), a, b, change);
}

char *hr_limit_check(const HrLimit *limit, HrComparison *comparison, gboolean *broken,
                     GError **error)
{
    g_autoptr(GString) remarks = g_string_new(NULL);
    Reading reading = {limit, comparison, limit->form == ON_VALUE, {NAN, NAN}, remarks};
    if (!read_values(&reading, error)) {
        g_prefix_error(error, _("The limit %s cannot be checked. "), limit->text);
        return NULL;
    }
    double a = reading.values[0], b = reading.values[1];
    double value = limit->form == ON_VALUE ? b : b - a;
    if (limit->form == ON_PERCENT && value != 0)
        value *= 100 / a;
    *broken = value == limit->bound ? limit->or_equal : (value > limit->bound) == limit->above;
    g_autofree char *figures = describe(&reading, value);
    return g_strdup_printf(*broken ? _("The check %s failed: %s%s")
                                   : _("The check %s passed: %s%s"),
                           limit->text, figures, remarks->str);
}
