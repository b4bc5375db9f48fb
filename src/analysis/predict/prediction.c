/* Cuts a run into windows, gathers each one's counters and traffic, and solves it. */
#include "analysis/predict/prediction.h"

#include "analysis/predict/inputs.h"
#include "base/parallel.h"
#include "base/units.h"

/* Over all groups. Past it, windows grow longer than the counters' period. */
#define MAX_WINDOWS (1u << 18)
#define MIN_GROUP_WINDOWS 64u

/* Where the flat curve of unloaded memory ends. */
#define UNREACHED_GB_S 1e9

/* What is predicted for, as the cache numbers it. */
enum {
    FOR_TARGET,
    FOR_UNLOADED
};

/* The threads' activity in one window. Times are in nanoseconds. */
typedef struct {
    double lead_time;                          /* computation of the ranks' first threads */
    double time, instructions, cycles, misses; /* of the bursts that have all three counters */
} Work;

typedef struct {
    HrPrediction *prediction;
    HrRun *run;
    GPtrArray *sockets; /* the series of the memory that is replaced, by node */
    GCancellable *cancellable;
} Job;

static void tenants_clear(gpointer data)
{
    HrTenants *group = data;
    g_array_unref(group->threads);
    g_free(group->windows);
}

static void prediction_clear(gpointer data)
{
    HrPrediction *prediction = data;
    hr_curve_model_free(prediction->own);
    g_clear_pointer(&prediction->target, hr_curve_model_free);
    g_array_unref(prediction->groups);
    g_ptr_array_unref(prediction->notices);
}

void hr_prediction_unref(HrPrediction *prediction)
{
    g_atomic_rc_box_release_full(prediction, prediction_clear);
}

static gboolean leads_rank(const HrInput *input, guint32 thread)
{
    return input->ranks[input->threads[thread].rank].first_thread == thread;
}

static GArray *find_groups(const HrInput *input, const HrPlacement *placement)
{
    GArray *groups = g_array_new(FALSE, FALSE, sizeof(HrTenants));
    g_array_set_clear_func(groups, tenants_clear);
    g_autoptr(GHashTable) members = g_hash_table_new(NULL, NULL);
    for (guint32 thread = 0; thread < input->n_threads; thread++) {
        const HrSeries *series = hr_placement_series(placement)[thread];
        if (!series)
            continue;
        GArray *threads = g_hash_table_lookup(members, series);
        if (!threads) {
            threads = g_array_new(FALSE, FALSE, sizeof(guint32));
            HrTenants group = {series, threads};
            g_array_append_val(groups, group);
            g_hash_table_insert(members, (gpointer)series, threads);
        }
        g_array_append_val(threads, thread);
    }
    return groups;
}

static inline void add_work(Work *sum, const Work *more, double times)
{
    sum->lead_time += more->lead_time * times;
    sum->time += more->time * times;
    sum->instructions += more->instructions * times;
    sum->cycles += more->cycles * times;
    sum->misses += more->misses * times;
}

/* `work` is a binary tree in an array: the n windows are its leaves, from n on, and what node i
 * holds goes to every window below it. So a long burst costs little more than a short one. */
static void add_to_windows(Work *work, gsize first, gsize end, const Work *rate, double time)
{
    for (; first < end; first /= 2, end /= 2) {
        if (first % 2)
            add_work(&work[first++], rate, time);
        if (end % 2)
            add_work(&work[--end], rate, time);
    }
}

/* A burst's counts are spread evenly over its time. */
static void add_bursts(const HrPrediction *prediction, HrSlices computing, gboolean leads,
                       Work *work)
{
    const guint64 window = prediction->window, n = prediction->n_windows;
    guint64 index = 0, edge = window;
    for (const HrSlice *burst; (burst = hr_slices_next(&computing));) {
        guint64 from = burst->begin, to = MIN(burst->end, prediction->end);
        if (from >= to)
            continue;
        HrCounts counts = hr_slices_counts(&computing, burst);
        double each = 1 / (double)(burst->end - from);
        Work rate = counts.instructions > 0 && counts.cycles > 0 && counts.misses >= 0
                        ? (Work){leads, 1, counts.instructions * each, counts.cycles * each,
                                 counts.misses * each}
                        : (Work){leads};
        if (from >= edge) {
            index = from / window;
            edge = (index + 1) * window;
        }
        add_work(&work[n + index], &rate, (double)(MIN(to, edge) - from));
        if (to > edge) {
            guint64 last = (to - 1) / window;
            add_to_windows(work, n + index + 1, n + last, &rate, (double)window);
            add_work(&work[n + last], &rate, (double)(to - last * window));
        }
    }
}

/* The sums of the busiest socket that the group's threads may be on. */
static HrSums busiest(const GPtrArray *sockets, HrSpan span)
{
    HrSums most = {0};
    for (guint i = 0; i < sockets->len; i++) {
        HrSums sums = {0};
        hr_series_sum(sockets->pdata[i], span.from, span.to, &sums);
        if (sums.seconds > 0 &&
            !(hr_sums_mean(&most, HR_METRIC_BANDWIDTH) >= hr_sums_mean(&sums, HR_METRIC_BANDWIDTH)))
            most = sums;
    }
    return most;
}

static void predict_window(const HrPrediction *prediction, const Work *work, const HrSums *sums,
                           HrWindow *window)
{
    double bandwidth = hr_sums_mean(sums, HR_METRIC_BANDWIDTH);
    double read_percent = bandwidth > 0 ? 100 - hr_sums_write_percent(sums) : 100;
    guint own = hr_curve_model_nearest(prediction->own, read_percent);

    /* Past its own curve's end, a window is taken to be at that end. */
    bandwidth = CLAMP(bandwidth, 0, prediction->own->curves[own].max_bandwidth);
    HrWorkload workload = {
        .cycles_per_instruction = work->cycles / work->instructions,
        .misses_per_instruction = work->misses / work->instructions,
        .clock_ghz = work->cycles / work->time,
        .busy = window->busy,
        .load = {bandwidth, hr_curve_model_load(prediction->own, own, bandwidth).latency},
    };
    HrPoint idle = {UNREACHED_GB_S, hr_curve_model_load(prediction->own, own, 0).latency};
    const HrCurveModelCurve unloaded = {
        .n_points = 1, .line = &idle, .max_bandwidth = idle.bandwidth};
    const HrCurveModel *model = prediction->target;
    guint target = model ? hr_curve_model_nearest(model, read_percent) : 0;
    HrOutcome outcomes[HR_PROFET_STEPS];
    hr_profet_solve(&prediction->core, &workload, model ? &model->curves[target] : &unloaded,
                    outcomes);

    double duration = 0;
    for (guint step = 0; step < HR_PROFET_STEPS; step++) {
        window->duration[step] = (float)outcomes[step].duration;
        duration += outcomes[step].duration / HR_PROFET_STEPS;
    }
    window->predicted = TRUE;
    window->bandwidth = (float)bandwidth;
    window->latency = (float)workload.load.latency;
    window->new_bandwidth = (float)(bandwidth / duration);
    window->new_latency =
        (float)(model ? hr_curve_model_load(model, target, bandwidth / duration).latency
                      : idle.latency);
}

static GPtrArray *sockets_of(const Job *job, const HrRow *row)
{
    GPtrArray *sockets = g_ptr_array_new();
    for (guint i = 0; i < job->sockets->len; i++) {
        const HrSeries *series = job->sockets->pdata[i];
        if (series->row.node == row->node &&
            (row->socket == HR_WHOLE || row->socket == series->row.socket))
            g_ptr_array_add(sockets, (gpointer)series);
    }
    return sockets;
}

typedef struct {
    const HrPrediction *prediction;
    const GPtrArray *sockets;
    const Work *work;
    guint ranks, parts;
    HrWindow *windows;
} Windows;

static void predict_part(gsize part, gpointer data)
{
    const Windows *job = data;
    const HrPrediction *prediction = job->prediction;
    const Work *work = job->work;
    gsize n = prediction->n_windows;
    for (gsize i = n * part / job->parts; i < n * (part + 1) / job->parts; i++) {
        HrSpan span = {i * prediction->window, MIN((i + 1) * prediction->window, prediction->end)};
        double busy = work[i].lead_time / MAX(job->ranks, 1) / (double)(span.to - span.from);
        HrWindow *window = &job->windows[i];
        *window = (HrWindow){(float)MIN(busy, 1), FALSE, NAN, NAN, NAN, NAN};
        for (guint step = 0; step < HR_PROFET_STEPS; step++)
            window->duration[step] = 1;

        HrSums sums = busiest(job->sockets, span);
        if (sums.seconds > 0 && work[i].time > 0 && busy > 0)
            predict_window(prediction, &work[i], &sums, window);
    }
}

static void predict_group(gsize index, gpointer data)
{
    const Job *job = data;
    const HrPrediction *prediction = job->prediction;
    const HrActivity *activity = job->run->recording->activity;
    HrTenants *group = &g_array_index(prediction->groups, HrTenants, index);
    g_autofree Work *work = g_new0(Work, (gsize)2 * prediction->n_windows);
    guint ranks = 0;
    for (guint i = 0; i < group->threads->len; i++) {
        if (g_cancellable_is_cancelled(job->cancellable))
            return;
        guint32 thread = g_array_index(group->threads, guint32, i);
        gboolean leads = leads_rank(job->run->input, thread);
        ranks += leads;
        add_bursts(prediction, hr_slices(activity, thread, HR_TRACK_COMPUTING), leads, work);
    }
    for (gsize node = 2; node < (gsize)2 * prediction->n_windows; node++)
        add_work(&work[node], &work[node / 2], 1);

    g_autoptr(GPtrArray) sockets = sockets_of(job, &group->series->row);
    group->windows = g_new(HrWindow, prediction->n_windows);
    /* With fewer groups than threads, each group's windows are shared out. */
    guint parts = MAX(hr_jobs() / prediction->groups->len, 1);
    hr_parallel_for(parts, predict_part,
                    &(Windows){prediction, sockets, work + prediction->n_windows, ranks, parts,
                               group->windows});
}

static void explain(HrPrediction *prediction, const HrRun *run, guint64 period)
{
    const HrPlatform *own = prediction->own->platform;
    g_autofree char *window = hr_format_time((double)prediction->window);
    hr_notices_add(prediction->notices, "estimate",
                   _("This is an estimate (PROFET model). It keeps the core, its caches, the "
                     "traffic and the time in MPI as they are, and assumes that the data fits. The "
                     "range covers how much latency the core hides, not every error."));
    if (prediction->target) {
        const HrPlatform *target = prediction->target->platform;
        g_autofree char *from = hr_platform_describe(own), *to = hr_platform_describe(target);
        hr_notices_add(prediction->notices, "estimate-platforms",
                       _("It goes from the memory of %s to that of %s."), from, to);
        hr_notices_extend(prediction->notices, target->notices);
    }
    if (prediction->groups->len > 0 &&
        g_array_index(prediction->groups, HrTenants, 0).series->row.socket == HR_WHOLE)
        hr_notices_add(prediction->notices, "estimate-placement",
                       _("The trace does not say which socket a thread ran on, so all of a node’s "
                         "threads get the bandwidth of its busiest socket."));
    if (prediction->window > period)
        hr_notices_add(prediction->notices, "estimate-window",
                       _("The trace is large, so the model works on means over %s."), window);
    if (run->models[HR_MEMORY_DDR] && run->models[HR_MEMORY_HBM])
        hr_notices_add(prediction->notices, "estimate-memory",
                       _("Only the %s, which carried more traffic, is replaced, and all misses are "
                         "taken to go there."),
                       hr_memory_kind_name(own->memory));
}

static gboolean read_core(const HrQuery *query, const HrPlatform *own, HrCore *core, GError **error)
{
    *core = hr_predict_core(query, own);
    for (guint i = 0; i < HR_CORE_PARAMETERS; i++)
        if (*hr_core_value(core, i) == 0)
            return hr_fail(error, HR_ERROR_CHOICE,
                           _("%s does not describe its processor’s core. Give --reorder-buffer, "
                             "--ipc-max, --llc-cycles and --miss-registers, or import it --like a "
                             "platform with the same processor."),
                           own->name);
    return TRUE;
}

static gpointer prediction_new(gconstpointer from, guint number, GCancellable *cancellable,
                               GError **error)
{
    const HrQuery *query = from;
    HrRun *run = query->run;
    HrCore core;
    HrPlatform *own = hr_predict_own_platform(run);
    if (!read_core(query, own, &core, error))
        return NULL;
    g_autoptr(HrPlatform) target =
        number == FOR_TARGET ? hr_predict_target(query, own, error) : NULL;
    g_autoptr(HrPlacement) placement =
        target || number == FOR_UNLOADED ? hr_placement_new(query, error) : NULL;
    if (!placement)
        return NULL;

    /* Never the classic curves: their noise would give the equations several solutions. */
    g_autoptr(HrPrediction) prediction = g_atomic_rc_box_new0(HrPrediction);
    prediction->own = hr_curve_model_new(own, FALSE);
    prediction->target = target ? hr_curve_model_new(target, FALSE) : NULL;
    prediction->core = core;
    prediction->groups = find_groups(run->input, placement);
    prediction->notices = hr_notices_new();
    prediction->end = MAX(run->recording->end, 1);
    guint most = MAX(MAX_WINDOWS / MAX(prediction->groups->len, 1), MIN_GROUP_WINDOWS);
    prediction->window = MAX(placement->period, prediction->end / most + 1);
    prediction->n_windows = (guint)((prediction->end - 1) / prediction->window + 1);
    explain(prediction, run, placement->period);

    g_autoptr(GPtrArray) sockets = g_ptr_array_new();
    const GPtrArray *all = hr_run_series(run, HR_ROWS_SOCKETS);
    for (guint i = 0; i < all->len; i++)
        if (((const HrSeries *)all->pdata[i])->row.model->platform == own)
            g_ptr_array_add(sockets, all->pdata[i]);
    hr_parallel_for(prediction->groups->len, predict_group,
                    &(Job){prediction, run, sockets, query->cancellable});
    if (!hr_query_check(query, error))
        return NULL;
    return g_steal_pointer(&prediction);
}

static HrPrediction *get(const HrQuery *query, guint which, GError **error)
{
    static const HrCached prediction = {prediction_new, (GDestroyNotify)hr_prediction_unref};
    g_autofree char *placement = hr_query_spell(query, hr_placement_options),
                    *target = hr_query_spell(query, hr_predict_options);
    g_autofree char *key = g_strconcat(placement, target, NULL);
    return hr_cache_get_variant(query->run->cache, &prediction, which, key, query,
                                query->cancellable, error);
}

HrPrediction *hr_prediction_get(const HrQuery *query, GError **error)
{
    return get(query, FOR_TARGET, error);
}

HrPrediction *hr_prediction_unloaded(const HrQuery *query, GError **error)
{
    return get(query, FOR_UNLOADED, error);
}

guint *hr_prediction_weights(const HrPrediction *prediction, const HrQuery *query, GError **error)
{
    g_autoptr(HrPlacement) placement = hr_placement_new(query, error);
    if (!placement)
        return NULL;

    const HrInput *input = query->run->input;
    g_autofree gboolean *selected = g_new0(gboolean, input->n_threads);
    for (guint i = 0; i < placement->n_selected; i++)
        selected[placement->selected[i]] = leads_rank(input, placement->selected[i]);

    guint *weights = g_new0(guint, prediction->groups->len + 1);
    for (guint g = 0; g < prediction->groups->len; g++) {
        const GArray *threads = g_array_index(prediction->groups, HrTenants, g).threads;
        for (guint i = 0; i < threads->len; i++)
            weights[g] += selected[g_array_index(threads, guint32, i)];
    }
    return weights;
}

void hr_prediction_visit(const HrPrediction *prediction, const guint *weights, const GArray *spans,
                         HrWindowVisitor visit, gpointer data)
{
    /* The selected time in each window is the same for every group. */
    g_autofree guint64 *overlap = g_new0(guint64, prediction->n_windows);
    guint first = prediction->n_windows, end = 0;
    for (guint s = 0; s < spans->len; s++) {
        HrSpan span = g_array_index(spans, HrSpan, s);
        span.to = MIN(span.to, prediction->end);
        while (span.from < span.to) {
            guint index = (guint)(span.from / prediction->window);
            guint64 to = MIN(span.to, (index + 1) * prediction->window);
            overlap[index] += to - span.from;
            first = MIN(first, index);
            end = index + 1;
            span.from = to;
        }
    }
    for (guint g = 0; g < prediction->groups->len; g++) {
        const HrWindow *windows = g_array_index(prediction->groups, HrTenants, g).windows;
        for (guint i = first; weights[g] > 0 && i < end; i++)
            if (overlap[i] > 0)
                visit(&windows[i], (double)overlap[i] * weights[g], data);
    }
}
