/* Builds the tables of the budget, the code and the objects. Each has every measure for scripts,
 * and shows people the one that compares. */
#include "analysis/compare/compare.h"

#include "analysis/compare/matching.h"
#include "base/order.h"

/* A row is better or worse from this share of all time, if that is notable for the row too.
 * Between runs that are as fast as each other, small changes are more likely chance. */
#define LEAST_OF_ALL 0.002

typedef enum {
    PER_ITERATION, /* these three are what each HrBasis shows */
    PER_THREAD,
    PERCENT,
    AMOUNT,
    AMOUNT_PER_ITERATION,
    LEVEL,
} Quantity;

typedef struct {
    Quantity quantity;
    HrColumn columns[3]; /* A, B and the change */
} Measure;

#define MEASURE(quantity, name, a, b, unit, change_unit, decimals, flags, help)                    \
    {                                                                                              \
        quantity,                                                                                  \
        {                                                                                          \
            {name "_a", a, unit, HR_COLUMN_REAL, decimals, flags, help},                           \
                {name "_b", b, unit, HR_COLUMN_REAL, decimals, flags, help},                       \
                {name "_change", N_("Change"), change_unit, HR_COLUMN_REAL, decimals},             \
        }                                                                                          \
    }

/* The budget has all but the last. */
static const Measure time_measures[] = {
    MEASURE(AMOUNT, "seconds", N_("Time A"), N_("Time B"), "s", "s", 4, 0, NULL),
    MEASURE(PER_ITERATION, "seconds_per_iteration", "A", "B", "s", "s", 4, 0,
            N_("The time in one iteration, as the mean over threads.")),
    MEASURE(PER_THREAD, "seconds_per_thread", "A", "B", "s", "s", 4, 0,
            N_("The time in the whole run, as the mean over threads.")),
    MEASURE(PERCENT, "time_percent", N_("Share A"), N_("Share B"), "%", NULL, 1, 0,
            N_("Its part of the selected threads’ time.")),
    MEASURE(LEVEL, "stress", N_("Stress A"), N_("Stress B"), NULL, NULL, 2, HR_COLUMN_STRESS, NULL),
};

static const Measure object_measures[] = {
    MEASURE(AMOUNT, "loads", N_("Loads A"), N_("Loads B"), NULL, NULL, 0, 0,
            N_("The number of samples.")),
    MEASURE(AMOUNT_PER_ITERATION, "loads_per_iteration", N_("Loads A"), N_("Loads B"), NULL, NULL,
            1, 0, N_("The number of samples in one iteration.")),
    MEASURE(PERCENT, "latency_percent", N_("Share A"), N_("Share B"), "%", NULL, 1, 0,
            N_("Its share of the latency of all selected loads")),
    MEASURE(LEVEL, "mean_latency_cycles", N_("Latency A"), N_("Latency B"), "cycles", "cycles", 1,
            0, NULL),
};

static const HrColumn category_columns[] = {
    {"category", N_("Category"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"title", N_("Spent on"), NULL, HR_COLUMN_TEXT},
};

static const HrColumn name_columns[] = {
    {"name", N_("Name"), NULL, HR_COLUMN_TEXT},
    {"location", N_("Location"), NULL, HR_COLUMN_TEXT},
    {"only_in", N_("Only in"), NULL, HR_COLUMN_TEXT},
};

static const HrColumn last_columns[] = {
    {"function", N_("Function"), NULL, HR_COLUMN_TEXT},
    {"moved_from", N_("Moved from"), NULL, HR_COLUMN_TEXT, 0, 0,
     N_("Where it is in A, if that is another line.")},
};

typedef struct {
    const HrComparison *comparison;
    HrSummaryPart part;
    const Measure *measures;
    guint n_measures;
    Quantity shown;  /* besides the level */
    gboolean differ; /* one run is faster */
} Layout;

double hr_compare_seconds(const HrComparison *comparison, guint side, const HrEntry *entry)
{
    const double *figures = hr_comparison_side(comparison, side, comparison->portion)->figures;
    return entry ? entry->percent / 100 * figures[hr_comparison_time(comparison)] : 0;
}

const char *hr_compare_category_title(const char *name)
{
    for (HrSpent category = 0; category < HR_N_SPENT; category++)
        if (g_str_equal(hr_categories[category].name, name))
            return _(hr_categories[category].title);
    return name;
}

/* A run that lacks the row has none of it, and no level. */
static double value_of(const Layout *layout, Quantity quantity, const HrMatch *match, guint side)
{
    const HrComparison *comparison = layout->comparison;
    const HrEntry *entry = match->sides[side] ? match->sides[side] : &(const HrEntry){.level = NAN};
    const double *figures = hr_comparison_side(comparison, side, comparison->portion)->figures;
    double n = comparison->basis == HR_BASIS_ITERATION ? figures[HR_FIGURE_ITERATIONS] : NAN;
    double per_thread = entry->percent / 100 * figures[HR_FIGURE_SECONDS];
    const double values[] = {per_thread / n, per_thread,        entry->percent,
                             entry->amount,  entry->amount / n, entry->level};
    return values[quantity];
}

static double change_of(const Layout *layout, Quantity quantity, const HrMatch *match)
{
    const HrComparison *comparison = layout->comparison;
    gboolean alike = quantity == AMOUNT || quantity == PER_THREAD
                         ? hr_comparison_totals_alike(comparison, comparison->portion)
                         : quantity != LEVEL || layout->part == HR_SUMMARY_OBJECTS ||
                               hr_comparison_placed_alike(comparison);
    return alike ? value_of(layout, quantity, match, 1) - value_of(layout, quantity, match, 0)
                 : NAN;
}

/* Only time is better or worse: a share also grows when the rest shrinks. */
static int effect_of(const Layout *layout, const HrMatch *match)
{
    if (layout->shown != PER_ITERATION && layout->shown != PER_THREAD)
        return 0;
    double a = value_of(layout, layout->shown, match, 0),
           b = value_of(layout, layout->shown, match, 1);
    double all = hr_compare_seconds(layout->comparison, 0, &(HrEntry){.percent = 100});
    return fabs(b - a) < (layout->differ ? LEAST_OF_ALL : HR_NOTABLE_DISTANCE) * all
               ? 0
               : hr_figure_effect(&hr_figure_kinds[HR_FIGURE_SECONDS], a, b);
}

static int compare_matches(gconstpointer a, gconstpointer b, gpointer data)
{
    const Layout *layout = data;
    return HR_COMPARE(fabs(change_of(layout, layout->shown, b)),
                      fabs(change_of(layout, layout->shown, a)));
}

static HrTable *table_new(const Layout *layout)
{
    static const HrColumn effect = HR_EFFECT_COLUMN;
    static const char *const titles[] = {N_("%s, per iteration"), N_("%s, per thread"),
                                         N_("%s, as shares")};
    gboolean budget = layout->part == HR_SUMMARY_BUDGET;
    g_autoptr(GArray) columns = g_array_new(FALSE, FALSE, sizeof(HrColumn));
    g_array_append_vals(columns, budget ? category_columns : name_columns,
                        budget ? G_N_ELEMENTS(category_columns) : G_N_ELEMENTS(name_columns));
    for (const Measure *measure = layout->measures; measure < layout->measures + layout->n_measures;
         measure++) {
        g_array_append_vals(columns, measure->columns, 3);
        for (guint i = columns->len - 3; i < columns->len; i++)
            if (measure->quantity != layout->shown && measure->quantity != LEVEL)
                g_array_index(columns, HrColumn, i).flags |= HR_COLUMN_DETAIL;
        if (measure->quantity == PERCENT)
            g_array_append_val(columns, effect);
    }
    g_array_append_vals(columns, last_columns, budget ? 0 : G_N_ELEMENTS(last_columns));

    const char *what = _(hr_summary_parts[layout->part].title);
    g_autofree char *title = layout->shown == AMOUNT
                                 ? g_strdup(what)
                                 : g_strdup_printf(_(titles[layout->comparison->basis]), what);
    return hr_table_new(title, (HrColumn *)(gpointer)columns->data, columns->len);
}

static void add_match(HrTable *table, const Layout *layout, const HrMatch *match)
{
    const HrEntry *a = match->sides[0], *b = match->sides[1], *entry = hr_match_entry(match);
    g_autofree HrCell *cells = g_new(HrCell, table->n_columns);
    guint n = 0;
    cells[n++] = HR_TEXT(entry->name);
    if (layout->part == HR_SUMMARY_BUDGET) {
        cells[n++] = HR_TEXT(hr_compare_category_title(entry->name));
    } else {
        cells[n++] = HR_TEXT(entry->location);
        cells[n++] = HR_TEXT(!a ? "B" : !b ? "A" : NULL);
    }
    for (guint i = 0; i < layout->n_measures; i++) {
        Quantity quantity = layout->measures[i].quantity;
        cells[n++] = HR_REAL(value_of(layout, quantity, match, 0));
        cells[n++] = HR_REAL(value_of(layout, quantity, match, 1));
        cells[n++] = HR_REAL(change_of(layout, quantity, match));
        if (quantity == PERCENT)
            cells[n++] = hr_effect_cell(table, effect_of(layout, match));
    }
    if (layout->part != HR_SUMMARY_BUDGET) {
        gboolean moved = a && b && g_strcmp0(a->location, b->location) != 0;
        cells[n++] = HR_TEXT(entry->function);
        cells[n++] = HR_TEXT(moved ? a->location : NULL);
    }
    hr_table_set_source(table, hr_table_append_cells(table, cells, n), entry->file, entry->line);
}

static Layout lay_out(const HrComparison *comparison, HrSummaryPart part)
{
    static const Quantity of_objects[] = {AMOUNT_PER_ITERATION, AMOUNT, PERCENT};
    if (part == HR_SUMMARY_OBJECTS)
        return (Layout){comparison, part, object_measures, G_N_ELEMENTS(object_measures),
                        of_objects[comparison->basis]};
    return (Layout){comparison,
                    part,
                    time_measures,
                    G_N_ELEMENTS(time_measures) - (part == HR_SUMMARY_BUDGET),
                    (Quantity)comparison->basis,
                    hr_comparison_effect(comparison, hr_comparison_time(comparison)) != 0};
}

gboolean hr_compare_require(HrComparison *comparison, HrSummaryPart part, GError **error)
{
    if (!hr_comparison_measure(comparison, comparison->portion, part, error))
        return FALSE;
    for (guint side = 0; side < 2; side++)
        if (!hr_comparison_side(comparison, side, comparison->portion)->parts[part])
            return hr_fail(error, HR_ERROR_MISSING, _("“%s” was not recorded in %s."),
                           _(hr_summary_parts[part].title), comparison->names[side]);
    return TRUE;
}

HrTable *hr_compare_part(HrComparison *comparison, HrSummaryPart part, GError **error)
{
    if (!hr_compare_require(comparison, part, error))
        return NULL;

    Layout layout = lay_out(comparison, part);
    g_autoptr(GArray) matches = hr_matches_find(comparison, comparison->portion, part);
    g_array_sort_with_data(matches, compare_matches, &layout);
    HrTable *table = table_new(&layout);
    hr_compare_name_columns(comparison, table);
    for (guint i = 0; i < matches->len; i++)
        add_match(table, &layout, &g_array_index(matches, HrMatch, i));

    if (part < HR_SUMMARY_OBJECTS)
        hr_comparison_explain_placement(comparison, table->notices);
    for (guint side = 0; side < 2; side++)
        hr_notices_extend(table->notices,
                          hr_comparison_side(comparison, side, comparison->portion)->notices[part]);
    if (part != HR_SUMMARY_BUDGET)
        hr_table_hide_if(table, "function", part > (HrSummaryPart)HR_BY_COMPUTATION);
    hr_table_hide_unknown(table);
    return table;
}
