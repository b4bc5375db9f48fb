/* Fills a ring of blocks from the feed, on another thread where that pays. */
#include "paraver/queue.h"

#include "base/parallel.h"

#define BLOCK_ENTRIES 4096
#define N_BLOCKS 16
/* With up to this many sources the feed is quick, and gets no thread of its own. */
#define FEW_SOURCES 32

typedef struct {
    gsize n; /* 0 at the feed's end */
    HrEntry entries[BLOCK_ENTRIES];
} Block;

struct HrQueue {
    HrFeed *feed;
    GThread *thread;
    const Block *current;
    gsize position; /* in it */

    GMutex lock;
    GCond changed;
    guint64 filled, taken; /* blocks; the last one taken is still in use */
    gboolean closing;
    Block blocks[N_BLOCKS];
};

static gpointer fill_blocks(gpointer data)
{
    HrQueue *queue = data;
    for (gboolean more = TRUE; more;) {
        Block *block = &queue->blocks[queue->filled % N_BLOCKS];
        block->n = hr_feed_pull(queue->feed, block->entries, BLOCK_ENTRIES);

        g_mutex_lock(&queue->lock);
        queue->filled++;
        g_cond_signal(&queue->changed);
        while (block->n > 0 && queue->filled - queue->taken >= N_BLOCKS - 1 && !queue->closing)
            g_cond_wait(&queue->changed, &queue->lock);
        more = block->n > 0 && !queue->closing;
        g_mutex_unlock(&queue->lock);
    }
    return NULL;
}

static void take_block(HrQueue *queue)
{
    queue->position = 0;
    if (!queue->thread) {
        /* Without a thread, a smaller block stays in the cache until it is used. */
        queue->blocks->n = hr_feed_pull(queue->feed, queue->blocks->entries, BLOCK_ENTRIES / 8);
        queue->current = queue->blocks;
        return;
    }

    g_mutex_lock(&queue->lock);
    while (queue->taken == queue->filled)
        g_cond_wait(&queue->changed, &queue->lock);
    queue->current = &queue->blocks[queue->taken++ % N_BLOCKS];
    g_cond_signal(&queue->changed);
    g_mutex_unlock(&queue->lock);
}

HrQueue *hr_queue_new(HrFeed *feed)
{
    HrQueue *queue = g_new0(HrQueue, 1);
    queue->feed = feed;
    g_mutex_init(&queue->lock);
    g_cond_init(&queue->changed);
    hr_feed_start(feed);
    if (hr_jobs() > 1 && feed->sources->len > FEW_SOURCES)
        queue->thread = g_thread_try_new("feed", fill_blocks, queue, NULL);
    take_block(queue);
    return queue;
}

void hr_queue_free(HrQueue *queue)
{
    g_mutex_lock(&queue->lock);
    queue->closing = TRUE;
    g_cond_signal(&queue->changed);
    g_mutex_unlock(&queue->lock);
    if (queue->thread)
        g_thread_join(queue->thread);

    g_cond_clear(&queue->changed);
    g_mutex_clear(&queue->lock);
    g_free(queue);
}

guint64 hr_queue_peek(HrQueue *queue)
{
    if (queue->position == queue->current->n && queue->current->n > 0)
        take_block(queue);
    return queue->current->n > 0 ? queue->current->entries[queue->position].interval.to
                                 : HR_TIME_END;
}

gsize hr_queue_pull(HrQueue *queue, guint64 limit, HrEntry *entries, gsize capacity)
{
    gsize n = 0;
    for (; n < capacity && hr_queue_peek(queue) < limit; n++)
        entries[n] = queue->current->entries[queue->position++];
    return n;
}
