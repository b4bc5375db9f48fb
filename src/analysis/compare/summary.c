/* Measures a run's summary: what it is and its figures at once, and each part when it is asked
 * for. */
#include "analysis/compare/summary.h"

#include "analysis/compare/sizes.h"
#include "analysis/findings/findings.h"
#include "analysis/flow/main-loop.h"
#include "analysis/objects/access-sums.h"
#include "base/notice-weight.h"

const HrSummaryPartKind hr_summary_parts[HR_N_SUMMARY_PARTS] = {
    {"mpi", N_("MPI calls"), HR_NEED_CALLS},
    {"call-sites", N_("MPI call sites"), HR_NEED_CALLS},
    {"computations", N_("Computations"), HR_NEED_COMPUTING},
    {"functions", N_("User functions"), HR_NEED_FUNCTIONS},
    {"openmp", N_("OpenMP regions"), HR_NEED_OPENMP},
    {"sampled", N_("Sampled functions"), HR_NEED_SAMPLES},
    {"objects", N_("Memory objects"), HR_NEED_ACCESSES},
    {"budget", N_("Time budget"), HR_NEED_COMPUTING},
    {"findings", N_("Findings")},
};

HrRunSummary *hr_run_summary_empty(void)
{
    HrRunSummary *summary = g_atomic_rc_box_new0(HrRunSummary);
    summary->strings = g_string_chunk_new(4096);
    for (HrPortion portion = 0; portion < HR_N_PORTIONS; portion++)
        for (HrFigure figure = 0; figure < HR_N_FIGURES; figure++)
            summary->portions[portion].figures[figure] = NAN;
    return summary;
}

HrRunSummary *hr_run_summary_ref(const HrRunSummary *summary)
{
    return g_atomic_rc_box_acquire((gpointer)summary);
}

static void summary_clear(gpointer data)
{
    HrRunSummary *summary = data;
    for (HrPortionSummary *own = summary->portions; own < summary->portions + HR_N_PORTIONS;
         own++) {
        for (HrSummaryPart part = 0; part < HR_N_SUMMARY_PARTS; part++) {
            g_clear_pointer(&own->parts[part], g_array_unref);
            g_clear_pointer(&own->notices[part], g_ptr_array_unref);
        }
        g_clear_pointer(&own->query, hr_query_free);
    }
    g_strfreev(summary->warnings);
    g_strfreev(summary->marks);
    g_string_chunk_free(summary->strings);
}

void hr_run_summary_unref(HrRunSummary *summary)
{
    g_atomic_rc_box_release_full(summary, summary_clear);
}

const char *hr_run_summary_keep(HrRunSummary *summary, const char *text)
{
    return text ? g_string_chunk_insert_const(summary->strings, text) : NULL;
}

const HrEntry *hr_entries_find(const GArray *entries, const char *name)
{
    for (guint i = 0; entries && i < entries->len; i++)
        if (g_str_equal(g_array_index(entries, HrEntry, i).name, name))
            return &g_array_index(entries, HrEntry, i);
    return NULL;
}

static char *platforms_of(const HrRun *run)
{
    g_auto(GStrv) names = hr_run_platforms(run);
    return *names ? g_strjoinv("; ", names) : NULL;
}

static void append_set(GString *text, const char *option, const GArray *set)
{
    for (guint i = 0; set && i < set->len; i++)
        g_string_append_printf(text, "%s%u", i ? "," : option, g_array_index(set, guint, i));
}

static char *options_of(const HrQuery *query)
{
    const HrSelection *selection = query->selection;
    GString *text = g_string_new(NULL);
    if (selection->from > 0)
        g_string_append_printf(text, " --from %.15gs", (double)selection->from / HR_SECOND);
    if (selection->to != HR_TIME_END)
        g_string_append_printf(text, " --to %.15gs", (double)selection->to / HR_SECOND);
    append_set(text, " --nodes ", selection->nodes);
    append_set(text, " --sockets ", selection->sockets);
    append_set(text, " --ranks ", selection->ranks);
    g_string_append(text, hr_query_get(query, "with-startup") ? " --with-startup" : "");
    g_string_append(text, query->run->classic ? " --classic" : "");
    return g_strchug(g_string_free(text, FALSE));
}

static void describe(HrRunSummary *summary, const HrQuery *query)
{
    const HrInput *input = query->run->input;
    const HrSelection *selection = query->selection;
    g_autofree char *platform = platforms_of(query->run), *options = options_of(query);
    g_autoptr(HrNotices) notices = hr_run_notices(query->run);
    summary->name = hr_run_summary_keep(summary, input->name);
    summary->platform = hr_run_summary_keep(summary, platform);
    summary->options = hr_run_summary_keep(summary, options);
    summary->synthetic = input->synthetic;
    summary->partial = input->cut_source || hr_notices_find(notices, "truncated") ||
                       hr_notices_find(notices, "ends-early") || selection->from > 0 ||
                       selection->to < query->run->recording->end || selection->moments;
    summary->placed = hr_placement_has_sockets(query->run, query->options);

    g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();
    for (guint i = 0; i < notices->len; i++) {
        g_autoptr(GString) text = g_string_new(hr_notices_get(notices, i)->text);
        g_string_replace(text, input->stem, input->name, 0);
        if (hr_notice_leads(hr_notices_get(notices, i)))
            g_strv_builder_add(warnings, text->str);
    }
    summary->warnings = g_strv_builder_end(warnings);
}

static void add_portion(HrRunSummary *summary, HrPortion portion, const HrQuery *query,
                        const HrSelection *selection, const GArray *iterations)
{
    HrPortionSummary *own = &summary->portions[portion];
    own->query = hr_query_copy(query);
    hr_query_select(own->query, selection);
    hr_figures_measure(own->query, iterations, own->figures);
}

HrRunSummary *hr_run_summary_new(const HrQuery *query, GError **error)
{
    g_autoptr(HrRunSummary) summary = hr_run_summary_empty();
    g_autoptr(GError) cause = NULL;
    g_autoptr(GArray) iterations = hr_main_loop_iterations(query, &cause);
    g_autoptr(HrSelection) all = hr_selection_around_loop(query->selection);
    add_portion(summary, HR_PORTION_ALL, query, all, iterations);
    describe(summary, summary->portions[HR_PORTION_ALL].query);
    if (iterations) {
        GArray *times = g_array_copy(iterations);
        hr_spans_join(times);
        g_autoptr(HrSelection) loop = hr_selection_of_loop(all, times);
        add_portion(summary, HR_PORTION_LOOP, query, loop, iterations);
        summary->marks = g_strdupv(hr_main_loop_get(query, NULL)->marks);
    } else {
        summary->no_loop = hr_run_summary_keep(summary, cause->message);
    }
    return hr_query_check(query, error) ? g_steal_pointer(&summary) : NULL;
}

/* One part while it is measured. The names of code and objects are the run's. */
typedef struct {
    HrRunSummary *summary;
    HrPortionSummary *portion;
    GArray *entries;
    HrNotices *notices;
} Job;

static void add_code(const Job *job, const HrScope *scope, HrEntry entry, const HrTally *tally)
{
    const HrExposure *exposure = &tally->exposure;
    if (tally->count == 0 && exposure->time == 0)
        return;
    entry.amount = exposure->time / HR_SECOND;
    entry.percent = 100 * hr_scope_share(scope, exposure->time);
    entry.level = hr_exposure_mean(exposure, HR_METRIC_STRESS);
    g_array_append_val(job->entries, entry);
    if (exposure->measured > 0 && tally->resolved < exposure->time / 2)
        hr_notices_add(job->notices, "unresolved", "%s",
                       _("Code that runs for less than the time between two counter readings "
                         "shares its stress with what ran around it."));
}

static HrEntry entry_of(const HrGroup *group)
{
    const HrPlace *place = group->place;
    return (HrEntry){group->name,
                     group->function,
                     group->location,
                     place ? place->line : 0,
                     group->end ? group->end->line : 0,
                     .file = place ? place->file : NULL,
                     .group = group};
}

/* Which lines are sampled is partly chance, so lines would not find their match. Each function's
 * samples go to its first line. */
static void add_sampled(const Job *job, const HrScope *scope, HrProfile *profile)
{
    const HrGroups *groups = profile->groups;
    g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);
    for (guint i = 0; i < groups->n_groups; i++) {
        const char *name = hr_groups_outline(groups, i).name;
        HrTally *first = g_hash_table_lookup(firsts, name);
        if (first)
            hr_tally_merge(first, &profile->tallies[i]);
        else
            g_hash_table_insert(firsts, (gpointer)name, &profile->tallies[i]);
    }
    for (guint i = 0; i < groups->n_groups; i++) {
        HrEntry line = entry_of(hr_groups_at(groups, i));
        if (g_hash_table_lookup(firsts, line.name) == &profile->tallies[i])
            add_code(job, scope, (HrEntry){line.name, .line = line.line, .file = line.file},
                     &profile->tallies[i]);
    }
    hr_samples_explain(scope->query->run, job->notices);
}

static gboolean measure_code(const Job *job, HrGrouping grouping, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(job->portion->query, error);
    g_autoptr(HrProfile) profile = scope ? hr_profile_new(scope, grouping, NULL, error) : NULL;
    if (!profile)
        return FALSE;
    hr_notices_extend(job->notices, scope->placement->notices);
    if (grouping == HR_BY_LINE)
        add_sampled(job, scope, profile);
    for (guint i = 0; grouping != HR_BY_LINE && i < profile->groups->n_groups; i++)
        add_code(job, scope, entry_of(hr_groups_at(profile->groups, i)), &profile->tallies[i]);
    return TRUE;
}

static gboolean measure_objects(const Job *job, GError **error)
{
    g_autoptr(HrScope) scope = hr_scope_new(job->portion->query, error);
    g_autofree HrAccessTally *tallies = scope ? hr_accesses_tally_objects(scope, error) : NULL;
    if (!tallies)
        return FALSE;
    guint n = scope->accesses->objects->len;
    for (guint i = 0; i < n; i++) {
        const HrObject *object = hr_accesses_object(scope->accesses, i);
        const HrPlace *place = object->allocation ? object->allocation : &(const HrPlace){0};
        const HrAccessTally *tally = &tallies[i];
        HrEntry entry = {object->name,
                         .location = place->location,
                         .line = place->line,
                         .amount = (double)tally->loads,
                         .percent = 100 * hr_access_tally_share(tally, &tallies[n]),
                         .level = (double)tally->cycles / (double)tally->timed,
                         .file = place->file};
        if (tally->samples > 0)
            g_array_append_val(job->entries, entry);
    }
    return TRUE;
}

static gboolean measure_budget(const Job *job, GError **error)
{
    g_autoptr(HrBudget) budget = hr_budget_new(job->portion->query, error);
    if (!budget || !hr_figures_add_efficiency(budget, job->portion->figures, error))
        return FALSE;
    const double *spent = budget->spent;
    double whole = budget->judged + spent[HR_SPENT_START_UP] + spent[HR_SPENT_NOT_TRACED];
    for (HrSpent category = 0; category < HR_N_SPENT; category++) {
        HrEntry entry = {hr_categories[category].name, .amount = spent[category] / HR_SECOND,
                         .percent = 100 * spent[category] / whole, .level = NAN};
        if (spent[category] > 0)
            g_array_append_val(job->entries, entry);
    }
    return TRUE;
}

/* The reported findings in their order, and then the other kinds. */
static gboolean measure_findings(const Job *job, GError **error)
{
    HrRunSummary *summary = job->summary;
    g_autoptr(HrVerdict) verdict = hr_verdict_new(job->portion->query, error);
    if (!verdict)
        return FALSE;
    for (guint i = 0; i < verdict->findings->len; i++) {
        const HrFinding *finding = verdict->findings->pdata[i];
        HrEntry entry = {
            finding->kind,
            hr_run_summary_keep(summary, finding->subject),
            hr_run_summary_keep(summary, finding->object ? finding->subject : finding->function),
            finding->line,
            .amount = NAN,
            .percent = NAN,
            .level = NAN,
            .text = hr_run_summary_keep(summary, finding->text),
            .file = hr_run_summary_keep(summary, finding->file)};
        g_array_append_val(job->entries, entry);
    }
    hr_notices_extend(job->notices, verdict->notices);
    return hr_sizes_measure(job->portion, job->entries, error);
}

gboolean hr_run_summary_measure(HrRunSummary *summary, HrPortion portion, HrSummaryPart part,
                                GError **error)
{
    HrPortionSummary *own = &summary->portions[portion];
    if (!own->query || own->parts[part] ||
        !hr_query_require(own->query, hr_summary_parts[part].needs, NULL))
        return TRUE;
    if (part == HR_SUMMARY_FINDINGS &&
        !hr_run_summary_measure(summary, portion, HR_SUMMARY_BUDGET, error))
        return FALSE;

    g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(HrEntry));
    g_autoptr(HrNotices) notices = hr_notices_new();
    Job job = {summary, own, entries, notices};
    if (!(part == HR_SUMMARY_FINDINGS  ? measure_findings(&job, error)
          : part == HR_SUMMARY_BUDGET  ? measure_budget(&job, error)
          : part == HR_SUMMARY_OBJECTS ? measure_objects(&job, error)
                                       : measure_code(&job, (HrGrouping)part, error)))
        return FALSE;
    own->parts[part] = g_steal_pointer(&entries);
    own->notices[part] = g_steal_pointer(&notices);
    return TRUE;
}
