/* Walks threads' activity and gives each stretch the key that a colouring has for it. */
#include "plot/code/colouring.h"

/* A sample stands for the time since the one before, but not for more than this many periods. */
#define SAMPLE_REACH 2
#define SAMPLE_JITTER 1.25

typedef struct {
    const HrColouring *colouring;
    const guint32 *threads;
    HrSpan window;
    HrStretchVisitor visit;
    gpointer data;
    guint row;
} Walk;

static inline void emit(const Walk *walk, guint64 from, guint64 to, guint32 key)
{
    HrSpan span = {MAX(from, walk->window.from), MIN(to, walk->window.to)};
    if (span.from < span.to)
        walk->visit(walk->row, span, key, walk->data);
}

static HrSlices slices_of(const Walk *walk, HrTrack track)
{
    return hr_slices_within(walk->colouring->scope->activity, walk->threads[walk->row], track,
                            walk->window);
}

/* Those after the window's start. `before` gets the time of the one before them, or 0. */
static HrCodeSamples samples_of(const Walk *walk, guint64 *before)
{
    HrCodeSamples samples =
        hr_code_samples(walk->colouring->scope->activity, walk->threads[walk->row]);
    *before = hr_code_samples_seek(&samples, walk->window.from);
    return samples;
}

/* The regions or samples that name a thread's code, as stretches in time order. */
typedef struct {
    gboolean sampled;
    HrSlices regions;
    HrCodeSamples samples;
    HrSpan span;
    guint32 region;
} Names;

static void next_name(Names *names)
{
    const HrCodeSample *sample = names->sampled ? hr_code_samples_next(&names->samples) : NULL;
    const HrSlice *slice = names->sampled ? NULL : hr_slices_next(&names->regions);
    if (sample) {
        guint64 reach = MIN((guint64)(SAMPLE_REACH * sample->weight), sample->time);
        names->span = (HrSpan){MAX(names->span.to, sample->time - reach), sample->time};
        names->region = sample->region;
    } else if (slice) {
        names->span = (HrSpan){slice->begin, slice->end};
        names->region = slice->name;
    } else {
        names->span = (HrSpan){HR_TIME_END, HR_TIME_END};
    }
}

static void walk_named_code(const Walk *walk)
{
    const HrColouring *colouring = walk->colouring;
    Names names = {colouring->grouping == HR_BY_LINE};
    if (names.sampled)
        names.samples = samples_of(walk, &names.span.to);
    else
        names.regions = slices_of(walk, hr_groupings[colouring->grouping].track);

    HrSlices computing = slices_of(walk, HR_TRACK_COMPUTING);
    for (const HrSlice *slice; (slice = hr_slices_next(&computing));) {
        guint64 end = MIN(slice->end, walk->window.to);
        for (guint64 from = MAX(slice->begin, walk->window.from), to; from < end; from = to) {
            while (names.span.to <= from)
                next_name(&names);
            gboolean named = names.span.from <= from;
            to = MIN(end, named ? names.span.to : names.span.from);
            emit(walk, from, to, named ? colouring->keys->of_id[names.region] : HR_KEY_COMPUTING);
        }
    }
}

static inline guint32 computing_key(const HrColouring *colouring, const HrSlices *slices,
                                    const HrSlice *slice)
{
    if (colouring->by == HR_RANKS_FUNCTION)
        return colouring->keys->of_id[slice->name];
    HrCounts counts =
        colouring->by == HR_RANKS_IPC ? hr_slices_counts(slices, slice) : (HrCounts){0};
    if (!(counts.cycles > 0 && counts.instructions >= 0))
        return HR_KEY_COMPUTING;
    float step = counts.instructions / counts.cycles * HR_IPC_STEPS + 0.5f;
    return (guint32)MIN(HR_KEY_FIRST + step, colouring->keys->n - 1);
}

/* Where nothing else says when a thread ran, each sample stands for its period and the timer's
 * jitter. */
static void walk_samples(const Walk *walk)
{
    const HrColouring *colouring = walk->colouring;
    guint64 last;
    HrCodeSamples samples = samples_of(walk, &last);
    for (const HrCodeSample *sample;
         last < walk->window.to && (sample = hr_code_samples_next(&samples)); last = sample->time) {
        gboolean follows = (double)(sample->time - last) <= SAMPLE_JITTER * sample->weight;
        emit(walk, follows ? last : sample->time - (guint64)sample->weight, sample->time,
             colouring->by == HR_RANKS_FUNCTION ? colouring->keys->of_id[sample->region]
                                                : HR_KEY_COMPUTING);
    }
}

static void walk_thread(const Walk *walk)
{
    const HrColouring *colouring = walk->colouring;
    HrSlices computing = slices_of(walk, HR_TRACK_COMPUTING);
    if (!hr_grouping_available(colouring->query->run, HR_BY_COMPUTATION))
        walk_samples(walk);
    else if (colouring->by == HR_RANKS_FUNCTION && colouring->grouping != HR_BY_COMPUTATION)
        walk_named_code(walk);
    else
        for (const HrSlice *slice; (slice = hr_slices_next(&computing));)
            emit(walk, slice->begin, slice->end, computing_key(colouring, &computing, slice));

    const HrSite *sites = colouring->scope->names->sites.at;
    HrSlices calls = slices_of(walk, HR_TRACK_CALLS);
    for (const HrSlice *call; (call = hr_slices_next(&calls));)
        emit(walk, call->begin, call->end,
             colouring->by == HR_RANKS_CALL ? colouring->keys->of_id[call->name]
             : colouring->by != HR_RANKS_FUNCTION && sites[call->name].collective
                 ? HR_KEY_COLLECTIVE
                 : HR_KEY_CALL);
}

void hr_colouring_walk(const HrColouring *colouring, const guint32 *threads, guint n, HrSpan window,
                       GCancellable *cancellable, HrStretchVisitor visit, gpointer data)
{
    if (colouring->by == HR_RANKS_BUDGET) {
        hr_colouring_walk_budget(colouring, threads, n, window, cancellable, visit, data);
        return;
    }
    Walk walk = {colouring, threads, window, visit, data};
    for (; walk.row < n && !g_cancellable_is_cancelled(cancellable); walk.row++)
        walk_thread(&walk);
}

static void emit_spans(const Walk *walk, const GArray *spans, HrSpent category)
{
    HrSpan part;
    for (guint next = hr_spans_find(spans, walk->window.from);
         hr_spans_next_part(spans, walk->window, &next, &part);)
        emit(walk, part.from, part.to, HR_KEY_FIRST + category);
}

/* Adds what the budget does not judge, and moves on. A device's stream has only its computing. */
static void finish_row(Walk *walk)
{
    const HrColouring *colouring = walk->colouring;
    if (hr_thread_is_core(colouring->query->run, walk->threads[walk->row])) {
        emit_spans(walk, colouring->start_up, HR_SPENT_START_UP);
        emit_spans(walk, colouring->not_traced, HR_SPENT_NOT_TRACED);
    } else {
        HrSlices computing = slices_of(walk, HR_TRACK_COMPUTING);
        for (const HrSlice *slice; (slice = hr_slices_next(&computing));)
            emit(walk, slice->begin, slice->end, HR_KEY_FIRST + HR_SPENT_COMPUTING);
    }
    walk->row++;
}

static void take_piece(guint thread, const HrPiece *piece, gpointer data)
{
    Walk *walk = data;
    while (walk->threads[walk->row] < thread)
        finish_row(walk);
    emit(walk, piece->span.from, piece->span.to, HR_KEY_FIRST + piece->category);
}

void hr_colouring_walk_budget(const HrColouring *colouring, const guint32 *threads, guint n,
                              HrSpan window, GCancellable *cancellable, HrStretchVisitor visit,
                              gpointer data)
{
    const HrInput *input = colouring->query->run->input;
    g_autofree guint8 *selected = g_malloc0(input->n_threads);
    for (guint row = 0; row < n; row++)
        selected[threads[row]] = TRUE;

    /* The colouring's own scope, narrowed to these threads and times. */
    HrQuery query = *colouring->query;
    query.cancellable = cancellable;
    HrPlacement placement = {.is_selected = selected};
    HrScope scope = {&query, colouring->scope->names, colouring->scope->activity, NULL, &placement};
    g_autoptr(GArray) judged = hr_spans_within(colouring->scope->spans, window);
    hr_scope_set_spans(&scope, judged);

    Walk walk = {colouring, threads, window, visit, data};
    for (guint row = 0; row < n; row++) {
        guint rank = input->threads[threads[row]].rank;
        if (row == 0 || rank != input->threads[threads[row - 1]].rank)
            hr_pieces_walk(&scope, colouring->waits, rank, take_piece, &walk);
    }
    while (walk.row < n)
        finish_row(&walk);
}
