/* A mark follows the usual time of the batches. The first pass keeps the records that come after
 * the mark has passed them. In the second, nothing before the mark is then still to come. */
#include "import/paraver/reorder.h"

#include "base/order.h"

/* About so many late records go in one batch. */
#define MOST_LATE 65536

/* Events or states. Each starts with its time. */
typedef struct {
    gsize size;
    GArray *late, *held, *out;
    guint next_late, next_held;
} Queue;

struct HrReorder {
    Queue events, states;
    guint64 mark;
    gboolean ready, ended;
    gsize n_kept; /* of the held ones, when they were last sorted */
};

static Queue queue_new(gsize size)
{
    return (Queue){size, g_array_new(FALSE, FALSE, size), g_array_new(FALSE, FALSE, size),
                   g_array_sized_new(FALSE, FALSE, size, 1)};
}

static void queue_clear(Queue *queue)
{
    g_array_unref(queue->late);
    g_array_unref(queue->held);
    g_array_unref(queue->out);
}

HrReorder *hr_reorder_new(void)
{
    return g_memdup2(&(HrReorder){queue_new(sizeof(HrEvent)), queue_new(sizeof(HrState))},
                     sizeof(HrReorder));
}

void hr_reorder_free(HrReorder *reorder)
{
    queue_clear(&reorder->events);
    queue_clear(&reorder->states);
    g_free(reorder);
}

/* Appends those before the mark, or the others. */
static void keep(GArray *list, const char *items, gsize n, guint64 mark, gboolean before)
{
    gsize size = g_array_get_element_size(list);
    for (gsize first = 0, end; first < n; first = end + 1) {
        for (end = first; end < n && (hr_read_time(items + end * size) < mark) == before;)
            end++;
        g_array_append_vals(list, items + first * size, end - first);
    }
}

/* The earliest of three, so that one record from the future does not move it. */
static guint64 usual_time(const char *items, gsize n, gsize size)
{
    guint64 time = n > 0 ? HR_TIME_END : 0;
    for (gsize quarter = 1; quarter < 4 && n > 0; quarter++)
        time = MIN(time, hr_read_time(items + n * quarter / 4 * size));
    return time;
}

static void sift(HrReorder *reorder, const HrBatch *batch, gboolean late)
{
    const char *events = (const char *)batch->events, *states = (const char *)batch->states;
    keep(late ? reorder->events.late : reorder->events.held, events, batch->n_events, reorder->mark,
         late);
    keep(late ? reorder->states.late : reorder->states.held, states, batch->n_states, reorder->mark,
         late);
    guint64 usual = batch->n_events > batch->n_states
                        ? usual_time(events, batch->n_events, sizeof(HrEvent))
                        : usual_time(states, batch->n_states, sizeof(HrState));
    reorder->mark = MAX(reorder->mark, usual);
}

void hr_reorder_survey(HrReorder *reorder, const HrBatch *batch)
{
    sift(reorder, batch, TRUE);
}

static void sort(GArray *list)
{
    hr_sort_by_time(list->data, list->len, g_array_get_element_size(list));
}

void hr_reorder_rewind(HrReorder *reorder)
{
    sort(reorder->events.late);
    sort(reorder->states.late);
    reorder->mark = 0;
}

/* Sorting waits until as many have come as were kept, so that those are not sorted too often. */
void hr_reorder_put(HrReorder *reorder, const HrBatch *batch)
{
    if (batch)
        sift(reorder, batch, FALSE);
    reorder->ended = !batch;
    reorder->ready = !batch || (gsize)reorder->events.held->len + reorder->states.held->len >=
                                   2 * reorder->n_kept;
    if (reorder->ready) {
        sort(reorder->events.held);
        sort(reorder->states.held);
    }
}

/* How many of a sorted list are no later than that. */
static guint count_until(const Queue *queue, const GArray *list, guint64 last)
{
    return hr_time_find(list->data, queue->size, list->len, last);
}

static guint64 time_at(const Queue *queue, const GArray *list, guint index)
{
    return index < list->len ? hr_read_time(list->data + index * queue->size) : HR_TIME_END;
}

static void merge_until(Queue *queue, guint64 last)
{
    guint n_late = count_until(queue, queue->late, last);
    guint n_held = count_until(queue, queue->held, last);
    g_array_set_size(queue->out, n_late - queue->next_late + n_held - queue->next_held);
    for (guint i = 0; i < queue->out->len; i++) {
        gboolean late =
            queue->next_held == n_held || time_at(queue, queue->late, queue->next_late) <
                                              time_at(queue, queue->held, queue->next_held);
        const char *item = late ? queue->late->data + queue->next_late++ * queue->size
                                : queue->held->data + queue->next_held++ * queue->size;
        memcpy(queue->out->data + i * queue->size, item, queue->size);
    }
}

static guint drop_given(Queue *queue)
{
    g_array_remove_range(queue->held, 0, queue->next_held);
    queue->next_held = 0;
    return queue->held->len;
}

gboolean hr_reorder_next(HrReorder *reorder, HrBatch *batch)
{
    Queue *events = &reorder->events, *states = &reorder->states;
    if (!reorder->ready || (reorder->mark == 0 && !reorder->ended))
        return FALSE;
    guint64 last = MIN(time_at(events, events->late, events->next_late + MOST_LATE),
                       time_at(states, states->late, states->next_late + MOST_LATE));
    last = reorder->ended ? last : MIN(last, reorder->mark - 1);
    merge_until(events, last);
    merge_until(states, last);
    *batch =
        (HrBatch){(HrEvent *)(gpointer)events->out->data, (HrState *)(gpointer)states->out->data,
                  NULL, events->out->len, states->out->len};
    if (batch->n_events + batch->n_states > 0)
        return TRUE;
    reorder->n_kept = (gsize)drop_given(events) + drop_given(states);
    return FALSE;
}
