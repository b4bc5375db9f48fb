/* The feed's entries, drawn ahead by a thread of their own. With thousands of rows the feed's state
 * is large, and passing it between the workers' caches would cost more than merging. */
#pragma once

#include "paraver/feed.h"

typedef struct HrQueue HrQueue;

/* Starts the feed, which no one else may touch until the queue is freed. With one job, or few
 * rows, there is no thread. */
HrQueue *hr_queue_new(HrFeed *feed);
void hr_queue_free(HrQueue *queue);

/* The time of the next entry, or HR_TIME_END. This and the next are for one thread at a time. */
guint64 hr_queue_peek(HrQueue *queue);

/* Takes up to `capacity` entries from before `limit`, and returns how many. */
gsize hr_queue_pull(HrQueue *queue, guint64 limit, HrEntry *entries, gsize capacity);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrQueue, hr_queue_free)
