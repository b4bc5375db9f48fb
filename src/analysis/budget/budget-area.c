/* The table `budget`, what it says of each category, and the area's list. */
#include "analysis/budget/budget.h"

#include "base/units.h"

/* A smaller share of start-up or untraced time changes no figure by enough to be worth a notice. */
#define NOTABLE_LEFT_OUT 0.01

static gboolean has_streams(const HrInput *input)
{
    for (guint i = 0; i < input->n_threads; i++)
        if (input->threads[i].is_stream)
            return TRUE;
    return FALSE;
}

static const char *explain_other(const HrRun *run, HrPause pause)
{
    if (run->recording->shared_cores > 0)
        return _("tasks or threads that are not running");
    switch (pause) {
    case HR_PAUSE_SYNCHRONISING:
        return has_streams(run->input) ? _("waiting for a GPU") : _("synchronising");
    case HR_PAUSE_NOT_CREATED:
        return _("the time before a thread started");
    case HR_PAUSE_IDLE:
        return _("idle time");
    case HR_PAUSE_OTHER:
        return _("states such as allocating or copying memory");
    default:
        return run->recording->summarised
                   ? _("the MPI calls and short computations that burst mode leaves out")
                   : _("time of which the trace has no record");
    }
}

static HrPause longest_pause(const HrBudget *budget, HrSpent category)
{
    HrPause pause = 0;
    for (guint i = 0; i <= HR_N_PAUSES; i++)
        pause = budget->by_pause[category][i] > budget->by_pause[category][pause] ? i : pause;
    return pause;
}

const HrGroup *hr_budget_longest_call(const HrBudget *budget, HrSpent category)
{
    const guint8 *kinds = hr_call_kinds(budget->scope->query->run);
    const HrGroup *call = NULL;
    guint64 most = budget->by_pause[category][longest_pause(budget, category)];
    for (guint32 site = 0; site < budget->scope->names->sites.n; site++) {
        guint32 group = budget->sites->of_id[site];
        if (hr_spent_in_call(kinds[site]) == category && budget->by_site[group] > most) {
            most = budget->by_site[group];
            call = hr_groups_at(budget->sites, group);
        }
    }
    return call;
}

char *hr_budget_explain(const HrBudget *budget, HrSpent category)
{
    const HrGroup *call = hr_budget_longest_call(budget, category);
    HrPause pause = longest_pause(budget, category);
    if (call)
        return hr_group_describe(call, HR_BY_SITE);
    if (category == HR_SPENT_RUNTIME && pause == HR_PAUSE_TRACER)
        return g_strdup(_("the tracer’s own flushes"));
    return category == HR_SPENT_OTHER ? g_strdup(explain_other(budget->scope->query->run, pause))
                                      : NULL;
}

void hr_budget_notices(const HrBudget *budget, HrNotices *notices)
{
    const HrInput *input = budget->scope->query->run->input;
    const double *spent = budget->spent;
    double least = NOTABLE_LEFT_OUT * hr_budget_whole(budget);
    g_autofree char *start_up =
        hr_format_time(spent[HR_SPENT_START_UP] / MAX(budget->cores->len, 1));
    g_autofree char *not_traced =
        hr_format_time(spent[HR_SPENT_NOT_TRACED] / MAX(budget->cores->len, 1));
    if (spent[HR_SPENT_START_UP] > least)
        hr_notices_add(notices, "start-up",
                       _("Efficiencies and findings leave out %s of start-up and shutdown. "
                         "--with-startup counts it."),
                       start_up);
    if (spent[HR_SPENT_NOT_TRACED] > least)
        hr_notices_add(
            notices, "not-traced",
            _("Efficiencies and findings leave out %s in which not every rank was traced."),
            not_traced);
    if (has_streams(input))
        hr_notices_add(
            notices, "streams",
            _("GPU streams are not cores, so they are left out. The figures are the CPU’s alone."));
    if (input->simulated_cores > 0)
        hr_notices_add(notices, "tasks",
                       _("The threads are a simulator’s tasks, which share %u cores."),
                       input->simulated_cores);
    else if (budget->scope->query->run->recording->shared_cores > 0)
        hr_notices_add(notices, "tasks",
                       _("The threads come and go, so they are taken to share %u cores: the most "
                         "that live at once."),
                       budget->scope->query->run->recording->shared_cores);
    hr_notices_extend(notices, budget->waits->notices);
}

static HrTable *build_budget(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"category", N_("Category"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"title", N_("Spent on"), NULL, HR_COLUMN_TEXT},
        {"seconds", N_("Time"), "s", HR_COLUMN_REAL, 3, 0, N_("Summed over the selected threads.")},
        {"percent", N_("Share"), "%", HR_COLUMN_REAL, 1, HR_COLUMN_COST,
         N_("Its part of the selected threads’ time.")},
        {"largest_part", N_("Largest part"), NULL, HR_COLUMN_TEXT},
    };
    g_autoptr(HrBudget) budget = hr_budget_new(query, error);
    if (!budget)
        return NULL;

    HrTable *table = hr_table_new(_("Time budget"), columns, G_N_ELEMENTS(columns));
    double whole = hr_budget_whole(budget);
    for (HrSpent category = 0; category < HR_N_SPENT; category++) {
        double time = budget->spent[category];
        if (time == 0)
            continue;
        g_autofree char *part = hr_budget_explain(budget, category);
        gsize row = hr_table_append(
            table, HR_TEXT(hr_categories[category].name), HR_TEXT(_(hr_categories[category].title)),
            HR_REAL(time / HR_SECOND), HR_REAL(100 * time / whole), HR_TEXT(part));
        hr_table_edit_info(table, row)->key = category;
    }
    hr_table_hide_unknown(table);
    hr_budget_notices(budget, table->notices);
    return table;
}

static HrSelection *select_category(const HrQuery *query, const HrTable *table, gsize row)
{
    g_autoptr(HrBudget) budget = hr_budget_new(query, NULL);
    g_autoptr(GArray) moments =
        budget ? hr_budget_moments(budget, HR_WHOLE, hr_table_info(table, row)->key, HR_NO_REGION)
               : NULL;
    return moments ? hr_scope_select(budget->scope, moments) : NULL;
}

static const HrTableKind tables[] = {
    {"budget", N_("Where every moment of every thread went"), HR_NEED_COMPUTING, build_budget,
     select_category},
    {"efficiency", N_("POP’s parallel efficiency and its factors"), HR_NEED_COMPUTING,
     hr_efficiency_table},
    {NULL},
};

const HrArea hr_budget_area = {tables};
