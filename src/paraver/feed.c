/* Merges the rows' intervals by time, with a tournament tree. */
#include "paraver/feed.h"

/* More sources than this do not stay in the cache. */
#define CACHED_SOURCES 512

/* A tournament: node i holds the earlier of nodes 2i and 2i + 1, and the leaves are the sources. */
typedef struct HrFeedNode {
    guint64 time, source;
} Node;

static void source_clear(gpointer data)
{
    HrSource *source = data;
    hr_intervals_clear(&source->cursor);
    g_free(source->ready);
    hr_packed_clear(&source->marks);
}

HrFeed *hr_feed_new(HrSpan window)
{
    HrFeed *feed = g_new0(HrFeed, 1);
    feed->sources = g_array_new(FALSE, FALSE, sizeof(HrSource));
    g_array_set_clear_func(feed->sources, source_clear);
    feed->window = window;
    feed->arena = hr_arena_new();
    return feed;
}

void hr_feed_free(HrFeed *feed)
{
    g_array_unref(feed->sources);
    hr_arena_free(feed->arena);
    g_free(feed->tree);
    g_free(feed);
}

static inline gboolean next_of_row(HrSource *source)
{
    if (source->position == source->n_ready) {
        source->n_ready = hr_intervals_next(&source->cursor, source->ready, source->capacity);
        source->position = 0;
        if (source->n_ready == 0)
            return FALSE;
    }
    source->current = source->ready[source->position++];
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
    guint capacity = CLAMP(4 * plan->inputs->len, 8, 32);
    HrSource source = {plan, .ready = g_new(HrInterval, capacity), .capacity = capacity};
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
    HrSource source = {NULL, series, HR_EVENT_THREAD_STRESS, .thread = thread};
    if (advance(&source, feed->window))
        g_array_append_val(feed->sources, source);
}

/* The columns are each mark's value, and the time until the next. */
HrPacked hr_event_marks_pack(HrEventMarks marks, HrArena *arena)
{
    HrPacked packed = {0};
    for (guint32 first = 0; first < marks.n; first += HR_BLOCK) {
        HrPackedColumn columns[2] = {0};
        guint rows = MIN(marks.n - first, HR_BLOCK);
        for (guint32 row = 0, i = first; row < rows; row++, i++) {
            columns[0][row] = marks.at[i].value;
            columns[1][row] = i + 1 < marks.n ? marks.at[i + 1].time - marks.at[i].time : 0;
        }
        HrPacker packer = {arena, (double)marks.n / (first + rows)};
        hr_packed_append(&packed, &packer, columns, 2, rows, (HrSpan){marks.at[first].time});
    }
    hr_list_clear(marks);
    return packed;
}

void hr_feed_add_marks(HrFeed *feed, HrResultEvent type, HrPacked marks, guint32 thread)
{
    if (marks.n == 0)
        return;
    HrSource source = {.type = type,
                       marks,
                       marks.blocks.at->bytes,
                       .thread = thread,
                       .current.from = marks.blocks.at->before};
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

/* Gives the source's entry, and returns the time of its next. */
static inline guint64 take_entry(HrSource *source, HrSpan window, HrInterval *interval)
{
    if (source->block) {
        const guint8 *bytes = source->block;
        HrBits values = hr_bits_take(&bytes), gaps = hr_bits_take(&bytes);
        guint64 time = source->current.from;
        gsize row = source->position++ % HR_BLOCK;
        *interval = (HrInterval){time, time, (double)(gint64)hr_bits_get(values, row)};
        if (source->position == source->marks.n)
            return HR_TIME_END;
        if (row == HR_BLOCK - 1)
            source->block = source->marks.blocks.at[source->position / HR_BLOCK].bytes;
        return source->current.from = time + hr_bits_get(gaps, row);
    }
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

/* The earliest of a sixteenth of the sources is due in about sixteen turns, so it is prefetched.
 * The earliest of a quarter is due in about four, so the data that it points to is. */
__attribute__((always_inline)) static inline void fetch_ahead(const HrFeed *feed, gsize leaf)
{
    gsize sixteenth = leaf >> (__builtin_ctzll(feed->n_leaves) - 4);
    guint last = feed->sources->len - 1;
    const char *later = (char *)hr_feed_source(feed, MIN(feed->tree[sixteenth].source, last));
    for (gsize line = 0; line < sizeof(HrSource) + HR_CACHE_LINE; line += HR_CACHE_LINE)
        __builtin_prefetch(later + line);

    const HrSource *soon = hr_feed_source(feed, MIN(feed->tree[sixteenth / 4].source, last));
    if (soon->block) {
        __builtin_prefetch(soon->block);
        __builtin_prefetch(soon->block + HR_CACHE_LINE - 1);
    }
    if (!soon->plan)
        return;
    const char *next = soon->position < soon->n_ready ? (char *)(soon->ready + soon->position)
                                                      : (char *)soon->cursor.inputs;
    __builtin_prefetch(next);
    __builtin_prefetch(next + sizeof(HrInterval) - 1);
}

gsize hr_feed_pull(HrFeed *feed, HrEntry *entries, gsize capacity)
{
    Node *tree = feed->tree;
    gsize n = 0;
    for (; n < capacity && tree[1].time < HR_TIME_END; n++) {
        guint64 source = entries[n].source = tree[1].source;
        guint64 time = take_entry(hr_feed_source(feed, source), feed->window, &entries[n].interval);

        /* The outcomes are random, so they are masks and not branches. A tie goes to the left. */
        gsize leaf = feed->n_leaves + source, place = leaf;
        for (; place > 1; place /= 2) {
            tree[place] = (Node){time, source};
            Node rival = tree[place ^ 1];
            guint64 loses = -(guint64)((rival.time < time) | ((rival.time == time) & place & 1));
            time ^= (time ^ rival.time) & loses;
            source ^= (source ^ rival.source) & loses;
        }
        tree[1] = (Node){time, source};
        if (feed->n_leaves >= CACHED_SOURCES)
            fetch_ahead(feed, leaf);
    }
    return n;
}
