/* What each thread of a program did. Analyses read it through cursors and never see how it is
 * stored; importers fill it through activity-builder.h. */
#pragma once

#include "base/packed.h"
#include "base/spans.h"
#include "model/names.h"

#define HR_NO_COMMUNICATOR 0
#define HR_MAX_MESSAGE ((G_GUINT64_CONSTANT(1) << 40) - 1)

/* A thread has one track of each type. Its slices are in time order and do not overlap. */
typedef enum {
    /* Useful time, cut wherever the counters were read. The name is an HrComputation's number. */
    HR_TRACK_COMPUTING,
    HR_TRACK_CALLS,  /* MPI calls, named by their HrSite */
    HR_TRACK_PAUSES, /* what it did when it neither computed nor called MPI, named by an HrPause */
    /* These nest. A slice lasts while its HrRegion is the innermost, and the regions around it are
     * that one's ancestors. */
    HR_TRACK_FUNCTIONS, /* user functions and the routines of threads */
    HR_TRACK_OPENMP,    /* outlined functions and tasks */
    HR_N_TRACKS,
} HrTrack;

typedef enum {
    HR_PAUSE_OTHER,
    HR_PAUSE_IDLE,
    HR_PAUSE_NOT_CREATED,
    HR_PAUSE_SYNCHRONISING, /* with other threads or a device, but not at a lock */
    HR_PAUSE_LOCK,
    HR_PAUSE_TRACER,  /* writing its buffer */
    HR_PAUSE_RUNTIME, /* forking, joining or scheduling */
    HR_PAUSE_IO,
    HR_PAUSE_NOT_TRACED,
    HR_N_PAUSES,
} HrPause;

/* Core counters. Each is a whole number, or NAN where it was not read, or was garbage. */
typedef struct {
    float instructions, cycles, misses; /* misses of the last-level cache */
} HrCounts;

typedef struct {
    guint64 begin, end;
    guint32 name;
    gboolean first; /* FALSE where it goes on with a computation or region that began earlier */
} HrSlice;

/* What a collective call has besides its slice. */
typedef struct {
    guint32 call;              /* its index on the thread's track */
    guint32 communicator : 31; /* its id within the program, or HR_NO_COMMUNICATOR */
    guint32 root : 1;
} HrCollective;

typedef struct {
    guint64 time;
    guint32 region;
    float weight; /* the nanoseconds that it stands for */
} HrCodeSample;

typedef struct {
    guint64 sent;     /* when the sending call began */
    guint64 received; /* can be earlier, when the nodes' clocks differ */
    guint64 posted;   /* when the receive was asked for; HR_TIME_END for a one-sided transfer */
    guint64 bytes : 40;
    guint64 sender : 24; /* a thread */
} HrArrival;

typedef struct {
    guint64 time;
    guint32 cpu; /* from 0, as the system numbers them */
} HrCpuChange;

typedef enum {
    HR_STALL_CYCLES, /* all of them, as are the slots */
    HR_STALL_SLOTS,
    HR_STALL_MEMORY_SLOTS,
    HR_STALL_LOADS,
    HR_STALL_L1_MISSES,
    HR_STALL_L2_MISSES,
    HR_STALL_L3_MISSES,
    HR_STALL_STORES,
    HR_N_STALLS,
} HrStall;

/* Counts since the thread's reading before; negative for a counter that was not read. */
typedef struct {
    guint64 time;
    float counts[HR_N_STALLS];
} HrStallReading;

typedef struct HrActivity HrActivity;

/* Defines `prefix(activity, thread)` to start a cursor, `prefix_next()` and `prefix_peek()`, which
 * give NULL at the end, and `prefix_left()`. An item lasts only until its cursor is used again.
 * Cursors may be copied, and their fields are private. */
/* NOLINTBEGIN(*-macro-parentheses): the arguments are types */
#define HR_CURSOR(Cursor, prefix, Item, ...)                                                       \
    Cursor prefix(const HrActivity *activity, guint thread, ##__VA_ARGS__);                        \
    static inline const Item *prefix##_next(Cursor *cursor)                                        \
    {                                                                                              \
        return cursor->next < cursor->end ? prefix##_at(cursor, cursor->next++) : NULL;            \
    }                                                                                              \
    static inline const Item *prefix##_peek(Cursor *cursor)                                        \
    {                                                                                              \
        return cursor->next < cursor->end ? prefix##_at(cursor, cursor->next) : NULL;              \
    }                                                                                              \
    static inline guint32 prefix##_left(const Cursor *cursor)                                      \
    {                                                                                              \
        return cursor->end - cursor->next;                                                         \
    }

/* For what threads have few of. `prefix_at()` gives the item at any index. */
#define HR_PLAIN_CURSOR(Cursor, prefix, Item)                                                      \
    typedef struct {                                                                               \
        const Item *items;                                                                         \
        guint32 next, end;                                                                         \
    } Cursor;                                                                                      \
    static inline const Item *prefix##_at(Cursor *cursor, guint32 index)                           \
    {                                                                                              \
        return &cursor->items[index];                                                              \
    }                                                                                              \
    HR_CURSOR(Cursor, prefix, Item)

/* Such a cursor holds one block unpacked, and `more` is what else it needs for that. */
#define HR_PACKED_CURSOR(Cursor, prefix, Item, more, ...)                                          \
    typedef struct {                                                                               \
        const HrPackedBlock *blocks;                                                               \
        guint32 next, end;                                                                         \
        guint32 loaded; /* the block, plus 1 */                                                    \
        more Item items[HR_BLOCK];                                                                 \
    } Cursor;                                                                                      \
    void prefix##_load(Cursor *cursor, guint32 block);                                             \
    static inline const Item *prefix##_at(Cursor *cursor, guint32 index)                           \
    {                                                                                              \
        if (G_UNLIKELY(cursor->loaded != index / HR_BLOCK + 1))                                    \
            prefix##_load(cursor, index / HR_BLOCK);                                               \
        return &cursor->items[index % HR_BLOCK];                                                   \
    }                                                                                              \
    HR_CURSOR(Cursor, prefix, Item, ##__VA_ARGS__)
/* NOLINTEND(*-macro-parentheses) */

HR_PACKED_CURSOR(HrSlices, hr_slices, HrSlice, const HrPackedBlock *names; HrBits counts[3];
                 , HrTrack track)
HR_PACKED_CURSOR(HrCodeSamples, hr_code_samples, HrCodeSample, guint64 usual_gap;)
/* The messages that a thread received. They alone are not in time order. */
HR_PACKED_CURSOR(HrArrivals, hr_arrivals, HrArrival, )
HR_PLAIN_CURSOR(HrCollectives, hr_collectives, HrCollective)
HR_PLAIN_CURSOR(HrCpuChanges, hr_cpu_changes, HrCpuChange)
HR_PLAIN_CURSOR(HrStallReadings, hr_stall_readings, HrStallReading)
/* Computing between calls that found nothing, where it is not known whether the core was awake. */
HR_PLAIN_CURSOR(HrPollingLoops, hr_polling_loops, HrSpan)

/* The counters of computing or a call, which that cursor has just given. */
static inline HrCounts hr_slices_counts(const HrSlices *slices, const HrSlice *slice)
{
    float counts[3];
#pragma GCC unroll 3
    for (guint i = 0; i < 3; i++) {
        gint64 count = (gint64)hr_bits_get(slices->counts[i], slice - slices->items) - 1;
        counts[i] = count < 0 ? NAN : (float)count;
    }
    return (HrCounts){counts[0], counts[1], counts[2]};
}

/* The slices of a thread's track that may lie in a window. */
HrSlices hr_slices_within(const HrActivity *activity, guint thread, HrTrack track, HrSpan window);
/* Narrows a cursor to those. */
void hr_slices_narrow(HrSlices *slices, HrSpan window);

/* The index on its track of the slice that comes next. */
static inline guint32 hr_slices_index(const HrSlices *slices)
{
    return slices->next;
}

/* Moves either way to the first slice that ends after `time`, and gives it without passing it; or
 * NULL. It is quickest over short distances. */
const HrSlice *hr_slices_seek(HrSlices *slices, guint64 time);
/* Moves to the first sample after `time`. Returns the time of the one before it, or 0. */
guint64 hr_code_samples_seek(HrCodeSamples *samples, guint64 time);

/* The same, if that slice holds the instant. */
static inline const HrSlice *hr_slices_find(HrSlices *slices, guint64 time)
{
    const HrSlice *slice = hr_slices_seek(slices, time);
    return slice && slice->begin <= time ? slice : NULL;
}

/* Of a track's slices or, for HR_N_TRACKS, of the samples. */
guint32 hr_activity_count(const HrActivity *activity, guint thread, HrTrack track);

/* The time from which about `n` of a track's slices lead up to `time`; 0 if fewer do. */
guint64 hr_activity_look_back(const HrActivity *activity, guint thread, HrTrack track, guint64 time,
                              guint32 n);
/* From the start of a thread's first computing or call to the end of its last; `from` is above `to`
 * if it has neither. */
HrSpan hr_activity_extent(const HrActivity *activity, guint thread);
/* A new activity whose one thread has the calls of several, in the order in which they begin. Where
 * calls overlap, the time is the first's. */
HrActivity *hr_activity_merge_calls(const HrActivity *activity, guint first_thread, guint n);
/* Likewise one whose calls are a thread's outermost parallel regions, each with all inside it. */
HrActivity *hr_activity_outer_regions(const HrActivity *activity, guint thread,
                                      const HrNames *names);
void hr_activity_free(HrActivity *activity);
