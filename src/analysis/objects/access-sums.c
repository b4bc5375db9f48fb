/* Visits the selected accesses a process at a time, and tallies them. */
#include "analysis/objects/access-sums.h"

#define BETWEEN_CHECKS 1000000

static const HrAccess *first_from(const HrAccess *begin, const HrAccess *end, guint64 time)
{
    return time > 0 ? begin + hr_time_find(begin, sizeof *begin, end - begin, time - 1) : begin;
}

/* Splits a run where only some of its process's threads are selected. */
static void visit_threads(const HrScope *scope, HrAccessRun run,
                          void (*visit)(const HrAccessRun *run, gpointer data), gpointer data)
{
    const guint8 *selected = scope->placement->is_selected + run.first_thread;
    for (const HrAccess *end = run.end; run.begin < end; run.begin = run.end + (run.end < end)) {
        for (run.end = run.begin; run.end < end && selected[run.end->thread];)
            run.end++;
        visit(&run, data);
    }
}

gboolean hr_accesses_visit(const HrScope *scope,
                           void (*visit)(const HrAccessRun *run, gpointer data), gpointer data,
                           GError **error)
{
    const HrInput *input = scope->query->run->input;
    for (guint32 index = 0; index < input->n_ranks; index++) {
        const HrRank *task = &input->ranks[index];
        const HrProcess *process = hr_accesses_process(scope->accesses, index);
        const guint8 *selected = scope->placement->is_selected + task->first_thread;
        if (process->accesses.n == 0 || !memchr(selected, TRUE, task->n_threads))
            continue;
        gboolean whole = !memchr(selected, FALSE, task->n_threads);

        const HrAccess *end = process->accesses.at + process->accesses.n;
        HrAccessRun run = {index, task->first_thread, .end = process->accesses.at};
        for (guint i; run.end < end &&
                      (i = hr_spans_find(scope->spans, run.end->time)) < scope->spans->len;) {
            const HrSpan *span = &g_array_index(scope->spans, HrSpan, i);
            run.begin = first_from(run.end, end, span->from);
            run.end =
                first_from(run.begin, run.begin + MIN(end - run.begin, BETWEEN_CHECKS), span->to);
            if (whole)
                visit(&run, data);
            else
                visit_threads(scope, run, visit, data);
            if (!hr_query_check(scope->query, error))
                return FALSE;
        }
    }
    return TRUE;
}

gboolean hr_accesses_selects(const HrScope *scope, guint32 task, const HrAccess *access)
{
    guint span = hr_spans_find(scope->spans, access->time);
    return scope->placement
               ->is_selected[scope->query->run->input->ranks[task].first_thread + access->thread] &&
           span < scope->spans->len &&
           g_array_index(scope->spans, HrSpan, span).from <= access->time;
}

static void sum_run(const HrAccessRun *run, gpointer data)
{
    HrContextSum *sums = data;
    for (const HrAccess *access = run->begin; access < run->end; access++) {
        sums[access->context].n++;
        sums[access->context].cycles += access->cycles;
    }
}

HrContextSum *hr_accesses_sum(const HrScope *scope, GError **error)
{
    g_autofree HrContextSum *sums = g_new0(HrContextSum, scope->accesses->contexts->len);
    return hr_accesses_visit(scope, sum_run, sums, error) ? g_steal_pointer(&sums) : NULL;
}

void hr_access_tally_add(HrAccessTally *tally, const HrContext *context, HrContextSum sum)
{
    HrAccessFlags flags = context->flags;
    tally->samples += sum.n;
    tally->cycles += sum.cycles;
    tally->stores += flags & HR_ACCESS_STORE ? sum.n : 0;
    tally->timed += flags & HR_ACCESS_TIMED ? sum.n : 0;
    tally->llc_misses += flags & HR_ACCESS_LLC_MISS ? sum.n : 0;
    tally->tlb_misses += flags & HR_ACCESS_TLB_MISS ? sum.n : 0;
    tally->store_misses += flags & HR_ACCESS_STORE_MISS ? sum.n : 0;
    tally->hitm += flags & HR_ACCESS_HITM ? sum.n : 0;
    if (flags & HR_ACCESS_LOAD) {
        tally->loads += sum.n;
        tally->served[context->level] += sum.n;
        tally->served_cycles[context->level] += sum.cycles;
    }
}

double hr_access_tally_share(const HrAccessTally *tally, const HrAccessTally *whole)
{
    if (whole->cycles > 0)
        return (double)tally->cycles / whole->cycles;
    return whole->samples > 0 ? (double)tally->samples / whole->samples : 0;
}

HrAccessTally *hr_accesses_tally_objects(const HrScope *scope, GError **error)
{
    g_autofree HrContextSum *sums = hr_accesses_sum(scope, error);
    if (!sums)
        return NULL;
    guint n_objects = scope->accesses->objects->len;
    HrAccessTally *tallies = g_new0(HrAccessTally, n_objects + 1);
    for (guint i = 0; i < scope->accesses->contexts->len; i++) {
        const HrContext *context = hr_accesses_context(scope->accesses, i);
        hr_access_tally_add(&tallies[context->object], context, sums[i]);
        hr_access_tally_add(&tallies[n_objects], context, sums[i]);
    }
    return tallies;
}

void hr_accesses_notice_unclassified(const HrScope *scope, const HrAccessTally *all,
                                     HrNotices *notices)
{
    unsigned long long n = all->served[HR_LEVEL_UNCLASSIFIED];
    if (n == 0 || !scope->accesses->remote_doubt)
        return;
    hr_notices_add(
        notices, "unclassified",
        ngettext("%llu load is unclassified, so there may be more remote ones than are shown. %s",
                 "%llu loads are unclassified, so there may be more remote ones than are shown. %s",
                 n),
        n, scope->accesses->remote_doubt);
}

gboolean hr_accesses_chosen(const HrScope *scope, guint32 *object, GError **error)
{
    const char *wanted = hr_query_get(scope->query, "object");
    *object = HR_ALL_OBJECTS;
    guint matches = 0;
    for (guint32 i = 0; *wanted && i < scope->accesses->objects->len; i++) {
        const char *name = hr_accesses_object(scope->accesses, i)->name;
        if (!strstr(name, wanted))
            continue;
        *object = i;
        matches++;
        if (g_str_equal(name, wanted))
            return TRUE;
    }
    if (!*wanted || matches == 1)
        return TRUE;
    return hr_fail(error, HR_ERROR_USAGE,
                   matches ? _("Several objects’ names hold “%s”. Give more of one, from the table "
                               "of objects.")
                           : _("No object’s name holds “%s”. The table of objects lists them."),
                   wanted);
}

double hr_accesses_unloaded_cycles(const HrScope *scope, double extra_ns)
{
    const HrCurveModel *model = scope->query->run->models[HR_MEMORY_DDR];
    if (!model)
        model = scope->query->run->models[HR_MEMORY_HBM];
    if (!model)
        return NAN;
    return (model->curves[hr_curve_model_nearest(model, 100)].lead_off_latency + extra_ns) *
           model->platform->clock_ghz;
}
