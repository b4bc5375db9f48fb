/* Measures each part of a run, and keeps the figures in a run that holds nothing else. */
#include "analysis/scaling/reduced.h"

#include "analysis/compare/program.h"
#include "analysis/flow/main-loop.h"

/* Counters speak for all useful time if they were read in this share of it. */
#define COUNTED_SHARE 0.5

static double threads_on(const HrScope *scope, const HrRow *socket)
{
    guint n = 0;
    for (guint i = 0; i < scope->placement->n_selected; i++) {
        const HrSeries *series =
            hr_placement_series(scope->placement)[scope->placement->selected[i]];
        if (!series || series->row.node != socket->node)
            continue;
        if (series->row.socket == HR_WHOLE)
            return NAN;
        n += series->row.socket == socket->socket;
    }
    return n > 0 ? n : NAN;
}

static HrBusiest find_busiest(const HrScope *scope)
{
    HrBusiest busiest = {NAN, NAN, NAN, NAN, NAN, NAN, .own_reads = NAN};
    HrSums sums;
    const HrSeries *socket = hr_busiest_socket(scope->query, scope->spans, &sums);
    if (socket) {
        const HrRow *row = &socket->row;
        double sockets = hr_mapping_check_sum(scope->query->run->mapping, NULL)
                             ? hr_rows_sockets(scope->query->run)
                             : NAN;
        double seconds = row->model ? sums.seconds : NAN;
        return (HrBusiest){hr_sums_mean(&sums, HR_METRIC_BANDWIDTH) / sockets,
                           hr_sums_mean(&sums, HR_METRIC_LATENCY),
                           hr_sums_mean(&sums, HR_METRIC_STRESS),
                           sums.saturated_seconds / seconds,
                           sums.core_limit_seconds / seconds,
                           threads_on(scope, row),
                           row->memory,
                           row->write_unknown,
                           NAN};
    }
    g_autoptr(GPtrArray) nodes = hr_query_own_reads(scope->query);
    for (guint i = 0; i < nodes->len; i++) {
        sums = (HrSums){0};
        hr_series_sum_spans(nodes->pdata[i], scope->spans, &sums);
        busiest.own_reads = fmax(busiest.own_reads, hr_sums_mean(&sums, HR_METRIC_READ));
    }
    return busiest;
}

static gboolean measure(HrReduced *reduced, HrPart part, const HrQuery *query, GError **error)
{
    g_autoptr(HrBudget) budget = hr_budget_new(query, error);
    g_autoptr(HrProfile) profile =
        budget ? hr_profile_new(budget->scope, HR_BY_COMPUTATION, NULL, error) : NULL;
    if (!profile)
        return FALSE;
    if (budget->spent[HR_SPENT_COMPUTING] == 0)
        return TRUE;

    HrPartFigures *figures = &reduced->parts[part];
    const HrCounted *counted = &profile->total.counted;
    *figures =
        (HrPartFigures){hr_efficiency_of(budget, counted, TRUE, error), 1,
                        budget->spent[HR_SPENT_SERIAL] / budget->judged,
                        counted->counted_time >= COUNTED_SHARE * budget->spent[HR_SPENT_COMPUTING],
                        find_busiest(budget->scope)};
    if (figures->efficiency && part != HR_PART_WHOLE)
        figures->expenses = hr_expenses_new(budget, profile, error);
    return figures->efficiency && (figures->expenses || part == HR_PART_WHOLE);
}

/* A run without a main loop just lacks that part. */
static gboolean measure_loop(HrReduced *reduced, HrQuery *query, GError **error)
{
    const HrMainLoop *loop = hr_main_loop_get(query, NULL);
    if (!loop)
        return hr_query_check(query, error);
    if (!hr_main_loop_select(query, error) || !measure(reduced, HR_PART_LOOP, query, error))
        return FALSE;
    reduced->parts[HR_PART_LOOP].iterations = loop->iterations->len;
    reduced->loop_marks = g_strdupv(loop->marks);
    return TRUE;
}

static gboolean measure_parts(HrReduced *reduced, const HrQuery *query, GError **error)
{
    g_autoptr(HrQuery) own = hr_query_copy(query);
    g_autoptr(HrSelection) everything = hr_selection_new();
    hr_query_select(own, everything);
    hr_query_set(own, "with-startup", "true", NULL);
    if (!measure(reduced, HR_PART_WHOLE, own, error))
        return FALSE;
    hr_query_set(own, "with-startup", NULL, NULL);
    if (!measure(reduced, HR_PART_JUDGED, own, error))
        return FALSE;
    const HrTable *efficiency = reduced->parts[HR_PART_JUDGED].efficiency;
    if (!efficiency)
        return hr_fail(error, HR_ERROR_MISSING, _("%s has no useful time outside start-up."),
                       query->run->input->name);
    reduced->threads = (guint)hr_table_number(efficiency, 0, "threads");
    hr_notices_extend(reduced->notices, efficiency->notices);
    hr_notices_remove(reduced->notices, "start-up");
    return measure_loop(reduced, own, error);
}

static void reduced_free(gpointer data)
{
    HrReduced *reduced = data;
    for (HrPart part = 0; part < HR_N_PARTS; part++) {
        g_clear_pointer(&reduced->parts[part].efficiency, hr_table_free);
        g_clear_pointer(&reduced->parts[part].expenses, g_hash_table_unref);
    }
    g_strfreev(reduced->loop_marks);
    g_hash_table_unref(reduced->names);
    g_ptr_array_unref(reduced->notices);
    g_free(reduced);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrReduced, reduced_free)

static gpointer reduced_new(gconstpointer from, guint number, GCancellable *cancellable,
                            GError **error)
{
    const HrQuery *query = from;
    g_autoptr(HrReduced) reduced = g_new(HrReduced, 1);
    *reduced = (HrReduced){MAX(hr_recording_ranks(query->run->recording), 1),
                           .names = g_hash_table_ref(hr_program_names(query->run)),
                           .notices = hr_run_notices(query->run)};
    if (!measure_parts(reduced, query, error))
        return NULL;
    return g_steal_pointer(&reduced);
}

static const HrCached reduction = {reduced_new, reduced_free};

HrRun *hr_run_reduce(const HrQuery *query, GError **error)
{
    const HrRun *run = query->run;
    if (!hr_query_require(query, HR_NEED_COMPUTING, error))
        return NULL;
    HrPlatform *platforms[HR_CURVED_MEMORIES];
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        platforms[memory] = run->models[memory] ? run->models[memory]->platform : NULL;
    g_autoptr(HrRecording) empty = hr_recording_new(run->recording->input, run->mapping, FALSE);
    g_autoptr(HrRun) outline =
        hr_run_new(empty, hr_mapping_copy(run->mapping), platforms, run->classic);
    return hr_cache_get(outline->cache, &reduction, 0, query, NULL, error)
               ? g_steal_pointer(&outline)
               : NULL;
}

HrReduced *hr_reduced_of(HrRun *outline)
{
    return hr_cache_get(outline->cache, &reduction, 0, NULL, NULL, NULL);
}
