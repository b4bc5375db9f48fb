/* Builds the table of figures, and lists the area's tables. */
#include "analysis/compare/compare.h"

#include "analysis/compare/summary-file.h"
#include "analysis/query/area.h"

/* Of a run's name in a column's heading. */
#define LONGEST_NAME 22

static const HrColumn columns[] = {
    {"metric", N_("Metric"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"title", N_("Figure"), NULL, HR_COLUMN_TEXT},
    {"unit", N_("Unit"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"a", "A", NULL, HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL},
    {"b", "B", NULL, HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL},
    {"change", N_("Change"), NULL, HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL},
    {"a_text", "A", NULL, HR_COLUMN_TEXT},
    {"b_text", "B", NULL, HR_COLUMN_TEXT},
    {"change_text", N_("Change"), NULL, HR_COLUMN_TEXT, 0, 0, N_("B less A.")},
    {"change_percent", N_("Change"), "%", HR_COLUMN_REAL, 1, 0, N_("As a share of A.")},
    HR_EFFECT_COLUMN,
};

static const HrColumn lone_columns[] = {
    {"metric", N_("Metric"), NULL, HR_COLUMN_TEXT},
    {"title", N_("Figure"), NULL, HR_COLUMN_TEXT},
    {"unit", N_("Unit"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
    {"value", N_("Value"), NULL, HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL},
    {"value_text", N_("Value"), NULL, HR_COLUMN_TEXT},
};

/* Names of runs differ most at their ends. */
void hr_compare_name_columns(const HrComparison *comparison, HrTable *table)
{
    for (HrColumn *column = table->columns; column < table->columns + table->n_columns; column++) {
        if (!g_str_equal(column->title, "A") && !g_str_equal(column->title, "B"))
            continue;
        const char *name = comparison->names[*column->title == 'B'];
        glong excess = g_utf8_strlen(name, -1) - LONGEST_NAME;
        g_autofree char *title = g_strconcat(column->title, ": ", excess > 0 ? "…" : "",
                                             g_utf8_offset_to_pointer(name, MAX(excess, 0)), NULL);
        column->title = hr_table_intern(table, title);
    }
}

static gboolean is_telling(const HrComparison *comparison, HrFigure figure)
{
    gboolean repeats = hr_figure_kinds[figure].of_worst_socket || figure == HR_FIGURE_THREADS;
    for (guint side = 0; side < 2; side++) {
        double value = hr_comparison_figure(comparison, side, figure);
        if (!isnan(value) &&
            !(repeats && value == hr_comparison_figure(comparison, side, figure - 1)))
            return TRUE;
    }
    return FALSE;
}

static void add_figure(HrTable *table, const HrComparison *comparison, HrFigure figure)
{
    const HrFigureKind *kind = &hr_figure_kinds[figure];
    double a = hr_comparison_figure(comparison, 0, figure),
           b = hr_comparison_figure(comparison, 1, figure);
    g_autofree char *unlike = hr_comparison_explain(comparison, kind->base);
    double change = unlike ? NAN : b - a;
    g_autofree char *a_text = hr_figure_format(kind, a), *b_text = hr_figure_format(kind, b);
    g_autofree char *change_text = unlike && !isnan(b - a) ? g_strdup(_("not comparable"))
                                                           : hr_figure_format_change(kind, change);
    HrCell name = HR_TEXT(kind->name), title = HR_TEXT(_(kind->title)),
           unit = HR_TEXT(kind->unit ? kind->unit : "");
    if (!comparison->sides[0])
        hr_table_append(table, name, title, unit, HR_REAL(b), HR_TEXT(b_text));
    else
        hr_table_append(table, name, title, unit, HR_REAL(a), HR_REAL(b), HR_REAL(change),
                        HR_TEXT(a_text), HR_TEXT(b_text), HR_TEXT(change_text),
                        HR_REAL(change == 0 ? 0
                                : a != 0    ? 100 * change / a
                                            : NAN),
                        hr_effect_cell(table, hr_comparison_effect(comparison, figure)));
}

HrTable *hr_compare_figures(HrComparison *comparison, gboolean all, GError **error)
{
    if (!hr_comparison_measure(comparison, comparison->portion, HR_SUMMARY_BUDGET, error))
        return NULL;
    HrTable *table = comparison->sides[0]
                         ? hr_table_new(_("Figures"), columns, G_N_ELEMENTS(columns))
                         : hr_table_new(_("Figures"), lone_columns, G_N_ELEMENTS(lone_columns));
    hr_compare_name_columns(comparison, table);
    for (HrFigure figure = 0; figure < HR_N_FIGURES; figure++)
        if (all || is_telling(comparison, figure))
            add_figure(table, comparison, figure);
    hr_comparison_notices(comparison, table->notices);
    return table;
}

#define BUILDER(name, call)                                                                        \
    static HrTable *name(const HrQuery *query, GError **error)                                     \
    {                                                                                              \
        g_autoptr(HrComparison) both = hr_comparison_new(query, error);                            \
        return both ? (call) : NULL;                                                               \
    }

BUILDER(build_verdict, hr_compare_verdict(both, error))
BUILDER(build_figures, hr_compare_figures(both, FALSE, error))
BUILDER(build_findings, hr_compare_findings(both, error))
BUILDER(build_budget, hr_compare_part(both, HR_SUMMARY_BUDGET, error))
BUILDER(build_mpi, hr_compare_part(both, (HrSummaryPart)HR_BY_CALL, error))
BUILDER(build_sites, hr_compare_part(both, (HrSummaryPart)HR_BY_SITE, error))
BUILDER(build_computations, hr_compare_part(both, (HrSummaryPart)HR_BY_COMPUTATION, error))
BUILDER(build_functions, hr_compare_part(both, (HrSummaryPart)HR_BY_FUNCTION, error))
BUILDER(build_openmp, hr_compare_part(both, (HrSummaryPart)HR_BY_OPENMP, error))
BUILDER(build_sampled, hr_compare_part(both, (HrSummaryPart)HR_BY_LINE, error))
BUILDER(build_objects, hr_compare_part(both, HR_SUMMARY_OBJECTS, error))

#define PAIR (HR_NEED_SECOND_RUN | HR_NEED_OR_SUMMARY)
#define LOOPS .uses = HR_NEED_ACTIVITY

static const HrTableKind tables[] = {
    {"compare-summary", N_("Which of two runs is faster, by how much, and why"), PAIR,
     build_verdict, NULL, HR_TABLE_HEADLINE, LOOPS},
    {"compare", N_("The figures of two runs, and their difference"), PAIR, build_figures, LOOPS},
    {"compare-budget", N_("Where the time of two runs went"), PAIR | HR_NEED_COMPUTING,
     build_budget, LOOPS},
    {"compare-findings", N_("The findings of two runs, with their size in each"), PAIR,
     build_findings, LOOPS | HR_NEED_ACCESSES},
    {"compare-mpi", N_("Each MPI call in two runs"), PAIR | HR_NEED_CALLS, build_mpi, LOOPS},
    {"compare-call-sites", N_("Each place that calls MPI in two runs"), PAIR | HR_NEED_CALLS,
     build_sites, LOOPS},
    {"compare-computations", N_("The code between MPI calls in two runs"), PAIR | HR_NEED_COMPUTING,
     build_computations, LOOPS},
    {"compare-functions", N_("Each user function in two runs"), PAIR | HR_NEED_FUNCTIONS,
     build_functions, LOOPS},
    {"compare-openmp", N_("Each OpenMP region in two runs"), PAIR | HR_NEED_OPENMP, build_openmp,
     LOOPS},
    {"compare-sampled", N_("Each sampled function in two runs"), PAIR | HR_NEED_SAMPLES,
     build_sampled, LOOPS},
    {"compare-objects", N_("Each data object in two runs"), PAIR | HR_NEED_ACCESSES, build_objects,
     LOOPS},
    {NULL},
};

static const HrOption options[] = {
    {"totals", NULL, N_("Compare two runs by their totals, even if they have the same main loop")},
    {"baseline", "FILE", .parse = hr_summary_file_read,
     .free = (GDestroyNotify)hr_run_summary_unref},
    {NULL},
};

const HrArea hr_compare_area = {tables, options};
