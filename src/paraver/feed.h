/* Every row's intervals, merged into the order in which their records are written. */
#pragma once

#include "analysis/memory/intervals.h"
#include "base/packed.h"
#include "paraver/event-types.h"

typedef struct __attribute__((packed)) {
    guint64 time;
    guint32 value;
} HrEventMark;

typedef HR_LIST(HrEventMark) HrEventMarks;

/* Takes marks that are in time order. Any thread may call it. */
HrPacked hr_event_marks_pack(HrEventMarks marks, HrArena *arena);

/* A row of the output, or a thread of the program that gets its stress or marks. */
typedef struct {
    const HrRowPlan *plan;  /* NULL for a thread */
    const HrSeries *series; /* NULL for a row, and with marks */
    HrResultEvent type;     /* of a thread's events */
    HrPacked marks;
    const guint8 *block;       /* the one that holds the next mark */
    guint32 app, task, thread; /* in the output, from 0; set by the layout */

    HrIntervalCursor cursor;
    HrInterval *ready; /* from the cursor, several at a time, while its inputs are in cache */
    guint n_ready, capacity;
    gsize position;     /* in `ready`, `series` or `marks` */
    HrInterval current; /* for a thread, `read` is the stress */
    gboolean opened;    /* the record of zeros before `current` is out, or none is due */
} HrSource;

typedef struct {
    HrInterval interval; /* its record goes at `to`; when `from` is the same, it is one of zeros */
    guint32 source;
} HrEntry;

typedef struct {
    GArray *sources; /* HrSource */
    HrSpan window;
    HrArena *arena;
    gsize n_leaves;
    struct HrFeedNode *tree;
} HrFeed;

HrFeed *hr_feed_new(HrSpan window);
void hr_feed_free(HrFeed *feed);

/* These add a source, unless it has no interval in the window. For such a row, `tally` tells why.
 */
gboolean hr_feed_add_row(HrFeed *feed, const HrRowPlan *plan, HrRowTally *tally);
void hr_feed_add_thread(HrFeed *feed, const HrSeries *series, guint32 thread);

/* Takes the marks, which are packed in its arena. */
void hr_feed_add_marks(HrFeed *feed, HrResultEvent type, HrPacked marks, guint32 thread);

static inline HrSource *hr_feed_source(const HrFeed *feed, guint index)
{
    return &g_array_index(feed->sources, HrSource, index);
}

/* Call it once all sources are added. */
void hr_feed_start(HrFeed *feed);

/* Takes up to `capacity` entries, and returns how many. */
gsize hr_feed_pull(HrFeed *feed, HrEntry *entries, gsize capacity);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrFeed, hr_feed_free)
