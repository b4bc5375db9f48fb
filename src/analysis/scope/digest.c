/* Divides the threads into parts, keeps their digests, and adds up a selection. */
#include "analysis/scope/digest.h"

#include "analysis/scope/ledger.h"
#include "base/parallel.h"

/* The parts do not depend on the cores, so that rounding does not either. Each has sums of its own,
 * which limits their number. */
#define MOST_PARTS 32
#define MOST_SHARED (32 << 20)

#define FEWEST_STEPS 4
#define MOST_STEPS 256

static double density = 1;

void hr_digests_set_density(double bytes)
{
    density = bytes;
}

/* Then come the reach of each part and step, and their sums, in one allocation. */
typedef struct {
    HrTimeSteps steps;
    guint n_steps;
    guint64 reaches[];
} Digest;

typedef struct HrDigestPart {
    guint first, end;
    gsize size, offset; /* of one set of its sums; and of all parts' before it */
    guint8 *sums;       /* of the selection, or while the digest is made, of its first step */

    Digest *digest;
    guint64 *reaches; /* while it is made */
    GArray *taken;    /* HrSpan: the steps that it gave */
} Part;

typedef struct {
    const HrScope *scope;
    const HrSumming *summing;
    Part parts[MOST_PARTS];
    guint n_parts, n_steps;
    gsize size; /* of one set of sums for every part */
    Digest *digest;
} Job;

/* The first step and the last reach to the ends of time. */
static HrSpan step_span(const Digest *digest, guint step)
{
    return (HrSpan){step * digest->steps.length,
                    step + 1 < digest->n_steps ? (step + 1) * digest->steps.length : HR_TIME_END};
}

static guint8 *step_sums(const Job *job, Digest *digest, const Part *part, guint step)
{
    guint8 *all = (guint8 *)(digest->reaches + (gsize)job->n_parts * digest->n_steps);
    return all + part->offset * digest->n_steps + part->size * step;
}

void hr_summer_move(HrSummer *summer, guint64 time)
{
    const Part *part = summer->part;
    if (part->reaches) {
        guint step = hr_steps_find(&part->digest->steps, time);
        summer->current = step_span(part->digest, step);
        summer->sums = part->sums + part->size * step;
        summer->reach = &part->reaches[step];
        return;
    }
    const HrSpan *taken = (const HrSpan *)(gpointer)part->taken->data;
    guint next = hr_spans_find(part->taken, time), n = part->taken->len;
    gboolean skipped = next < n && taken[next].from <= time;
    summer->sums = skipped ? NULL : part->sums;
    summer->current = skipped ? taken[next]
                              : (HrSpan){next > 0 ? taken[next - 1].to : 0,
                                         next < n ? taken[next].from : HR_TIME_END};
}

GArray *hr_summer_spans(HrSummer *summer, const GArray *spans)
{
    GArray *parts = hr_spans_new();
    for (guint i = 0; i < spans->len; i++) {
        for (HrSpan span = g_array_index(spans, HrSpan, i); span.from < span.to;
             span.from = summer->current.to)
            if (hr_summer_takes(summer, span.from))
                g_array_append_vals(parts, &(HrSpan){span.from, MIN(span.to, summer->current.to)},
                                    1);
    }
    return parts;
}

static void walk_part(const Job *job, const Part *part)
{
    guint64 unused = 0;
    HrSummer summer = {part->first, part->end, .part = part, .reach = &unused};
    if (hr_query_check(job->scope->query, NULL))
        job->summing->kind->walk(job->scope, &summer, job->summing->data);
}

static void digest_part(gsize index, gpointer data)
{
    const Job *job = data;
    Part part = job->parts[index];
    part.digest = job->digest;
    part.sums = step_sums(job, job->digest, &part, 0);
    part.reaches = &job->digest->reaches[index * job->digest->n_steps];
    walk_part(job, &part);
}

gpointer hr_digest_new(gconstpointer from, guint number, GCancellable *cancellable, GError **error)
{
    Job job = *(const Job *)from;
    g_autoptr(HrQuery) query = hr_query_copy(job.scope->query);
    hr_query_select(query, &(HrSelection){0, HR_TIME_END});
    g_autoptr(HrScope) all = job.scope->time_only
                                 ? hr_scope_new_timed(query, hr_placement_new(query, error))
                                 : hr_scope_new(query, error);
    if (!all)
        return NULL;
    job.scope = all;

    guint64 end = MAX(query->run->recording->end, 1);
    HrTimeSteps steps = {{0, end}, (end - 1) / job.n_steps + 1};
    gsize n = hr_steps_count(&steps);
    job.digest =
        g_atomic_rc_box_alloc0(sizeof(Digest) + n * (job.n_parts * sizeof(guint64) + job.size));
    *job.digest = (Digest){steps, n};
    hr_parallel_for(job.n_parts, digest_part, &job);
    if (!hr_query_check(query, error))
        g_clear_pointer(&job.digest, g_atomic_rc_box_release);
    return job.digest;
}

static gboolean is_selected_whole(const HrScope *scope, const Part *part)
{
    const HrRun *run = scope->query->run;
    for (guint thread = part->first; thread < part->end; thread++)
        if (!scope->placement->is_selected[thread] &&
            !run->recording->is_reader[run->input->threads[thread].program])
            return FALSE;
    return TRUE;
}

static void take_steps(const Job *job, gsize index, const Part *part)
{
    Digest *digest = job->digest;
    const GArray *spans = job->scope->spans;
    for (guint step = 0; step < digest->n_steps; step++) {
        HrSpan span = step_span(digest, step);
        guint next = hr_spans_find(spans, span.from);
        guint64 reach = MAX(span.to, digest->reaches[index * digest->n_steps + step]);
        if (next == spans->len || g_array_index(spans, HrSpan, next).from > span.from ||
            g_array_index(spans, HrSpan, next).to < reach)
            continue;
        job->summing->kind->add(part->sums, step_sums(job, digest, part, step), part->size);
        hr_spans_append(part->taken, span);
    }
}

static void sum_part(gsize index, gpointer data)
{
    Job *job = data;
    Part *part = &job->parts[index];
    g_autoptr(GArray) taken = part->taken = hr_spans_new();
    if (job->digest && is_selected_whole(job->scope, part))
        take_steps(job, index, part);
    walk_part(job, part);
}

static double count_items(const HrScope *scope, guint tracks)
{
    double n = 0;
    for (guint thread = 0; thread < scope->query->run->input->n_threads; thread++)
        for (HrTrack track = 0; track <= HR_N_TRACKS; track++)
            n += tracks >> track & 1 ? hr_activity_count(scope->activity, thread, track) : 0;
    return n;
}

static void divide(Job *job)
{
    const HrInput *input = job->scope->query->run->input;
    const HrSumming *summing = job->summing;
    gsize units = summing->kind->whole_ranks ? input->n_ranks : input->n_threads;
    guint n = job->n_parts =
        CLAMP(MIN(units, MOST_SHARED / MAX(summing->shared, 1)), 1, MOST_PARTS);
    for (guint i = 0, first = 0; i < n; i++) {
        guint end = (i + 1) * units / n;
        if (summing->kind->whole_ranks)
            end = end < units ? input->ranks[end].first_thread : input->n_threads;
        job->parts[i] =
            (Part){first, end, summing->shared + (end - first) * summing->each, job->size};
        job->size += job->parts[i].size;
        first = end;
    }
    if (summing->number != HR_NO_DIGEST && job->size > 0)
        job->n_steps =
            MIN(density * count_items(job->scope, summing->tracks) / job->size, MOST_STEPS);
}

/* A digest is not worth making for a selection that holds no step. */
static gboolean is_of_use(const Job *job)
{
    const HrScope *scope = job->scope;
    if (job->n_steps < FEWEST_STEPS)
        return FALSE;
    gboolean any = FALSE;
    for (guint i = 0; i < job->n_parts && !any; i++)
        any = is_selected_whole(scope, &job->parts[i]);
    for (guint i = 0; i < scope->spans->len && any; i++) {
        HrSpan span = g_array_index(scope->spans, HrSpan, i);
        if (span.to - span.from > scope->query->run->recording->end / job->n_steps)
            return TRUE;
    }
    return FALSE;
}

gpointer hr_scope_sum(const HrScope *scope, const HrSumming *summing, GError **error)
{
    const HrQuery *query = scope->query;
    Job job = {scope, summing};
    divide(&job);
    if (is_of_use(&job)) {
        g_autofree char *variant =
            scope->time_only ? g_strdup("") : hr_query_spell(query, hr_placement_options);
        job.digest = hr_cache_get_variant(query->run->cache, &summing->kind->cached,
                                          2 * summing->number + !!scope->time_only, variant, &job,
                                          query->cancellable, error);
        if (!job.digest)
            return NULL;
    }

    /* The first part's sums lie as those of all do. */
    g_autofree guint8 *sums =
        g_malloc0(summing->shared + query->run->input->n_threads * summing->each + 1);
    for (guint i = 0; i < job.n_parts; i++)
        job.parts[i].sums = i == 0 ? sums : g_malloc0(job.parts[i].size + 1);
    hr_parallel_for(job.n_parts, sum_part, &job);
    g_clear_pointer(&job.digest, g_atomic_rc_box_release);
    for (const Part *part = job.parts + 1; part < job.parts + job.n_parts; part++) {
        summing->kind->add(sums, part->sums, summing->shared);
        memcpy(sums + summing->shared + part->first * summing->each, part->sums + summing->shared,
               part->size - summing->shared);
        g_free(part->sums);
    }
    return hr_query_check(query, error) ? g_steal_pointer(&sums) : NULL;
}
