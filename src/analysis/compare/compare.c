/* Builds the tables of two runs' figures, and the sentence on what changed most. */
#include "analysis/compare/compare.h"

#include "analysis/compare/figures.h"
#include "analysis/findings/findings.h"
#include "analysis/scope/placement.h"

/* A smaller distance is within the noise between two runs of one program. */
#define NOTABLE_DISTANCE 0.02

static gboolean is_placed(const HrQuery *query, gboolean second)
{
    return hr_placement_has_sockets(query->runs[second].run, query->runs[second].options);
}

HrQuery *hr_compare_side(const HrQuery *query, gboolean second)
{
    HrQuery *side = hr_query_about(query, second);
    if (is_placed(query, FALSE) != is_placed(query, TRUE))
        hr_query_set(side, "placement", "node", NULL);
    return side;
}

void hr_compare_explain_placement(const HrQuery *query, HrNotices *notices)
{
    if (is_placed(query, FALSE) != is_placed(query, TRUE))
        hr_notices_add(
            notices, "compare-placement",
            _("Only %s has a placement, so the code of both runs has its whole node’s memory "
              "figures. Give each run its own placement to narrow them."),
            is_placed(query, TRUE) ? "B" : "A");
}

char *hr_compare_label(const HrQuery *query, gboolean second)
{
    const HrInput *own = query->runs[second].run->input;
    const HrInput *other = query->runs[!second].run->input;
    if (!g_str_equal(own->name, other->name) || g_str_equal(own->path, other->path))
        return g_strdup_printf("%c: %s", "AB"[second], own -> name);

    g_autofree char *folder = g_path_get_dirname(own->path);
    g_autofree char *parent = g_filename_display_basename(folder);
    return g_strdup_printf("%c: %s/%s", "AB"[second], parent, own -> name);
}

static gboolean measure_both(const HrQuery *query, double *a, double *b, GError **error)
{
    for (guint second = 0; second < 2; second++) {
        g_autoptr(HrQuery) side = hr_compare_side(query, second);
        if (!hr_figures_measure(side, second ? b : a, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean has_cut(const HrQuery *query)
{
    return query->run->input->cut_source || query->runs[1].run->input->cut_source;
}

static char *explain_past_end(const HrQuery *query)
{
    char *text = hr_explain_past_end(query->run, query->selection);
    return text ? text : hr_explain_past_end(query->runs[1].run, query->selection);
}

static char *platforms_of(const HrRun *run)
{
    GString *text = g_string_new(NULL);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        g_autofree char *name =
            run->models[memory] ? hr_platform_describe(run->models[memory]->platform) : NULL;
        if (name)
            g_string_append_printf(text, "%s%s", text->len ? "; " : "", name);
    }
    return g_string_free(text, text->len == 0);
}

static void add_notices(HrTable *table, const HrQuery *query)
{
    g_autofree char *past_end = explain_past_end(query);
    if (past_end)
        hr_notices_add(table->notices, "past-end", "%s", past_end);
    g_autofree char *a = platforms_of(query->run), *b = platforms_of(query->runs[1].run);
    if (a && b && !g_str_equal(a, b))
        hr_notices_add(table->notices, "compare-platforms",
                       _("Each run’s latency and stress come from its own platform: %s for A, and "
                         "%s for B."),
                       a, b);
    if (has_cut(query))
        hr_notices_add(
            table->notices, "compare-cut",
            _("Durations and totals are those of a cut from a longer trace. They compare "
              "only if both traces cover the same work."));
    if (!hr_selection_is_all(query->selection))
        hr_notices_add(table->notices, "compare-selection",
                       _("The selection applies to both runs, counted from the start of each."));

    g_autoptr(HrNotices) notices = hr_run_notices(query->runs[1].run);
    hr_notices_extend_named(table->notices, query->runs[1].run->input->name, notices);
}

static HrTable *build_figures(const HrQuery *query, GError **error)
{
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
    };
    double a[HR_N_FIGURES], b[HR_N_FIGURES];
    if (!measure_both(query, a, b, error))
        return NULL;

    HrTable *table = hr_table_new(_("A against B"), columns, G_N_ELEMENTS(columns));
    for (guint i = 0; i < HR_N_FIGURES; i++) {
        const HrFigureKind *kind = &hr_figure_kinds[i];
        double change = b[i] - a[i];
        g_autofree char *a_text = hr_figure_format(i, a[i]), *b_text = hr_figure_format(i, b[i]);
        g_autofree char *change_text = hr_figure_format_change(i, change);
        hr_table_append(table, HR_TEXT(kind->name), HR_TEXT(_(kind->title)),
                        HR_TEXT(kind->unit ? kind->unit : ""), HR_REAL(a[i]), HR_REAL(b[i]),
                        HR_REAL(change), HR_TEXT(a_text), HR_TEXT(b_text), HR_TEXT(change_text),
                        HR_REAL(change == 0 ? 0
                                : a[i] != 0 ? 100 * change / a[i]
                                            : NAN));
    }
    add_notices(table, query);
    return table;
}

static char *describe_change(HrFigure figure, double a, double b, gboolean leading)
{
    g_autofree char *from = hr_figure_format(figure, a), *to = hr_figure_format(figure, b);
    const char *format = !leading ? _("%s went from %s to %s.")
                         : b > a  ? _("%s changed most: it rose from %s in A to %s in B.")
                                  : _("%s changed most: it fell from %s in A to %s in B.");
    return g_strdup_printf(format, _(hr_figure_kinds[figure].title), from, to);
}

/* Some figures are no headline: the user chose the rank count, the data moved follows from other
 * figures, and a cut's duration is only how much was cut out. */
static char *headline(const double *a, const double *b, gboolean cut)
{
    HrFigure most = HR_FIGURE_SECONDS;
    double distance[HR_N_FIGURES];
    for (guint i = 0; i < HR_N_FIGURES; i++) {
        gboolean result =
            i != HR_FIGURE_RANKS && i != HR_FIGURE_TRAFFIC && !(cut && i == HR_FIGURE_SECONDS);
        distance[i] = !result ? 0 : hr_figure_distance(i, a[i], b[i]);
        most = distance[i] > distance[most] ? i : most;
    }
    if (distance[most] == 0)
        return g_strdup(_("The two runs show no difference."));
    if (distance[most] < NOTABLE_DISTANCE)
        return g_strdup(_("The two runs differ very little."));

    g_autofree char *first = describe_change(most, a[most], b[most], TRUE);
    if (most == HR_FIGURE_SECONDS || distance[HR_FIGURE_SECONDS] < NOTABLE_DISTANCE)
        return g_steal_pointer(&first);
    g_autofree char *second =
        describe_change(HR_FIGURE_SECONDS, a[HR_FIGURE_SECONDS], b[HR_FIGURE_SECONDS], FALSE);
    return g_strconcat(first, " ", second, NULL);
}

static HrTable *build_summary(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"text", N_("What changed"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_PROSE},
    };
    double a[HR_N_FIGURES], b[HR_N_FIGURES];
    if (!measure_both(query, a, b, error))
        return NULL;

    g_autofree char *first = hr_compare_label(query, FALSE),
                    *second = hr_compare_label(query, TRUE);
    g_autofree char *title = g_strdup_printf(_("%s against %s"), first, second);
    g_autofree char *text = explain_past_end(query);
    if (!text)
        text = headline(a, b, has_cut(query));
    HrTable *table = hr_table_new(title, columns, G_N_ELEMENTS(columns));
    hr_table_append(table, HR_TEXT(text));
    return table;
}

#define PAIR HR_NEED_SECOND_RUN

static const HrTableKind tables[] = {
    {"compare-summary", N_("What changed most between two runs"), PAIR, build_summary, NULL,
     HR_TABLE_HEADLINE, HR_NEED_COMPUTING},
    {"compare", N_("The figures of two runs, and their difference"), PAIR, build_figures,
     .uses = HR_NEED_COMPUTING},
    {"compare-findings", N_("The findings that came or went between two runs"), PAIR,
     hr_compare_findings, .uses = HR_NEED_ACTIVITY | HR_NEED_ACCESSES},
    {"compare-mpi", N_("Each MPI call in two runs"), PAIR | HR_NEED_CALLS, hr_compare_mpi},
    {"compare-call-sites", N_("Each place that calls MPI in two runs"), PAIR | HR_NEED_CALLS,
     hr_compare_call_sites},
    {"compare-computations", N_("The code between MPI calls in two runs"), PAIR | HR_NEED_COMPUTING,
     hr_compare_computations},
    {"compare-functions", N_("Each user function in two runs"), PAIR | HR_NEED_FUNCTIONS,
     hr_compare_functions},
    {"compare-openmp", N_("Each OpenMP region in two runs"), PAIR | HR_NEED_OPENMP,
     hr_compare_openmp},
    {"compare-objects", N_("Each data object in two runs"), PAIR | HR_NEED_ACCESSES,
     hr_compare_objects},
    {NULL},
};

const HrArea hr_compare_area = {tables};
