#include "paraver/feed.h"

/* A tournament: node i holds the earlier of nodes 2i and 2i + 1, and the leaves are the sources. */
typedef struct HrFeedNode {
    guint64 time, source;
} Node;

static void source_clear(gpointer data)
{
    HrSource *source = data;
    hr_intervals_clear(&source->cursor);
    g_free(source->ready);
}

HrFeed *hr_feed_new(HrSpan window)
{
    HrFeed *feed = g_new0(HrFeed, 1);
    feed->sources = g_array_new(FALSE, FALSE, sizeof(HrSource));
    g_array_set_clear_func(feed->sources, source_clear);
    feed->window = window;
    return feed;
}

void hr_feed_free(HrFeed *feed)
{
    g_array_unref(feed->sources);
    g_free(feed->tree);
    g_free(feed);
}

static guint ready_capacity(const HrRowPlan *plan)
{
    return CLAMP(4 * plan->inputs->len, 8, 32);
}

static inline gboolean next_of_row(HrSource *source)
{
    if (source->position == source->n_ready) {
        source->n_ready =
            hr_intervals_next(&source->cursor, source->ready, ready_capacity(source->plan));
        source->position = 0;
        if (source->n_ready == 0)
            return FALSE;
    }
    source->current = source->ready[source->position++];
    __builtin_prefetch(source->ready + source->position);
    return TRUE;
}

static gboolean next_of_series(HrSource *source)
{
    const HrSeries *series = source->series;
    while (source->position < series->n && series->flags[source->position] & HR_INTERVAL_GAP)
        source->position++;
    if (source->position == series->n)
        return FALSE;

    gsize i = source->position++;
    source->current = (HrInterval){series->time[i], series->time[i + 1], series->stress[i]};
    return TRUE;
}

/* Moves to the next interval, cut to the window. */
static inline gboolean advance(HrSource *source, HrSpan window)
{
    HrInterval *current = &source->current;
    do {
        if (!(source->plan ? next_of_row(source) : next_of_series(source)))
            return FALSE;
    } while (current->to <= window.from);
    current->from = MAX(current->from, window.from);
    current->to = MIN(current->to, window.to);
    return current->from < current->to;
}

gboolean hr_feed_add_row(HrFeed *feed, const HrRowPlan *plan, HrRowTally *tally)
{
    HrSource source = {plan, .ready = g_new(HrInterval, ready_capacity(plan))};
    hr_intervals_start(&source.cursor, plan);
    if (advance(&source, feed->window)) {
        g_array_append_val(feed->sources, source);
        return TRUE;
    }
    *tally = source.cursor.tally;
    source_clear(&source);
    return FALSE;
}

void hr_feed_add_thread(HrFeed *feed, const HrSeries *series, guint32 thread)
{
    HrSource source = {NULL, series, .thread = thread};
    if (advance(&source, feed->window))
        g_array_append_val(feed->sources, source);
}

void hr_feed_start(HrFeed *feed)
{
    for (feed->n_leaves = 1; feed->n_leaves < feed->sources->len;)
        feed->n_leaves *= 2;

    Node *tree = feed->tree = g_new(Node, 2 * feed->n_leaves);
    for (gsize i = 0; i < feed->n_leaves; i++)
        tree[feed->n_leaves + i] =
            (Node){i < feed->sources->len ? hr_feed_source(feed, i)->current.from : HR_TIME_END, i};
    for (gsize i = feed->n_leaves; i-- > 1;)
        tree[i] = tree[2 * i + (tree[2 * i + 1].time < tree[2 * i].time)];
}

guint64 hr_feed_peek(const HrFeed *feed)
{
    return feed->tree[1].time;
}

/* Gives the source's entry, and returns the time of its next. */
static inline guint64 take_entry(HrSource *source, HrSpan window, HrInterval *interval)
{
    if (!source->opened) {
        *interval = (HrInterval){source->current.from, source->current.from};
        source->opened = TRUE;
        return source->current.to;
    }

    *interval = source->current;
    if (!advance(source, window))
        return HR_TIME_END;
    source->opened = source->current.from == interval->to;
    return source->opened ? source->current.to : source->current.from;
}

gsize hr_feed_pull(HrFeed *feed, guint64 limit, HrEntry *entries, gsize capacity)
{
    Node *tree = feed->tree;
    gsize n = 0;
    for (; n < capacity && tree[1].time < limit; n++) {
        guint64 source = entries[n].source = tree[1].source;
        guint64 time = take_entry(hr_feed_source(feed, source), feed->window, &entries[n].interval);

        /* The outcomes are random, so they are masks and not branches. A tie goes to the left. */
        gsize place = feed->n_leaves + source;
        for (; place > 1; place /= 2) {
            tree[place] = (Node){time, source};
            Node rival = tree[place ^ 1];
            guint64 loses = -(guint64)((rival.time < time) | ((rival.time == time) & place & 1));
            time ^= (time ^ rival.time) & loses;
            source ^= (source ^ rival.source) & loses;
        }
        tree[1] = (Node){time, source};
    }
    return n;
}
