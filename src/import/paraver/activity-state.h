/* What the collector remembers of each thread while a trace is scanned. Private to its files. */
#pragma once

#include "import/paraver/collectors.h"

/* An event's tag is a role, with an index in its low byte. */
#define ROLE_SHIFT 8
typedef enum {
    ROLE_COUNTER,
    ROLE_CALLER,
    ROLE_CALL,
    ROLE_SAMPLE,
    ROLE_SAMPLE_CALLER,
    ROLE_COMMUNICATOR,
    ROLE_ROOT,
    ROLE_POLLING,
    ROLE_ONE_SIDED,
    ROLE_CONSTRUCT,
    ROLE_REGION,
    ROLE_REGION_LINE,
    ROLE_PTHREAD,
    ROLE_COUNTER_SET,
    ROLE_CPU,
    ROLE_MODE,
} Role;

/* In the order of HrCounts and of their HrNeeds. */
enum {
    INSTRUCTIONS,
    CYCLES,
    MISSES,
    N_CORE_COUNTERS
};

typedef struct {
    guint32 function, line;
    HrTrack track;
    gboolean is_task;
} HrRegionType;

/* By the index in a region's tag. */
extern const HrRegionType hr_region_types[];

/* The types that say which construct a thread is in, by the index in their tag. */
typedef enum {
    CONSTRUCT_FLUSH,
    CONSTRUCT_LOCK,
    CONSTRUCT_CHUNK,
    CONSTRUCT_SYNCHRONISATION, /* these two by their values */
    CONSTRUCT_WORKSHARING,
} Construct;

/* Extrae counts the calls that find nothing apart for Iprobe, Request_get_status, Test and Improbe.
 */
#define N_POLLED_CALLS 4

/* What few threads ever need. */
typedef struct {
    struct Polling {
        gboolean open;
        guint64 since, time, count;
    } polling[N_POLLED_CALLS];
    guint64 transfer[2]; /* the size and the target rank of a one-sided one */
    guint64 pause_at;    /* the state that begins then is really */
    HrPause pause;       /* this */
} Extras;

/* What an instant has held so far. The lowest bits are the counters. */
enum {
    SEEN_COUNTERS = (1 << N_CORE_COUNTERS) - 1,
    SEEN_CALLER = 1 << 3,
    SEEN_ENTRY = 1 << 4, /* of a call that has no site yet */
    SEEN_BOUNDARY = 1 << 5,
    SEEN_SAMPLE = 1 << 6,
    SEEN_SET = 1 << 7,
    SEEN_ROOT = 1 << 8,
    SEEN_REGION = 1 << 9,
    SEEN_CREATION = 1 << 10, /* of another thread */
    SEEN_LOCK = 1 << 11,
    SEEN_FLUSH = 1 << 12,
    SEEN_POLLED = 1 << 13, /* the sums that end a stretch of polling */
    SEEN_CHUNK = 1 << 14,  /* it asks for more work */
    SEEN_TARGET = 1 << 15, /* of a one-sided transfer */
    SEEN_SAMPLE_CALLER = 1 << 16,
};

/* An event that enters or leaves a region, or gives its line. */
typedef struct {
    guint64 value;
    guint type; /* into hr_region_types */
    gboolean is_line;
} Step;

typedef struct {
    gboolean creating; /* it is in pthread_create */
    struct Nest {
        guint32 depth, top; /* the innermost HrRegion, unless the depth is 0 */
        guint64 since;      /* when the top became the innermost */
        gboolean entered;   /* the top was entered then, not resumed */
    } nests[HR_N_TRACKS];
    guint64 sample_callers[HR_SITE_FRAMES][2]; /* of the current instant: function and line */
} Regions;

/* What the trace's numbers say of a call. */
typedef struct {
    guint64 type, value;
    guint64 callers[HR_SITE_FRAMES][2]; /* function and line */
} SiteKey;

typedef struct {
    _Alignas(HR_CACHE_LINE) guint64 time;
    guint32 seen;
    guint32 entries;             /* the calls that the instant has begun */
    guint8 in_call, was_in_call; /* now, and until this instant */
    guint32 communicator;
    int exits; /* the instant's exits from calls, less the calls that it has ended */
    float counts[N_CORE_COUNTERS];
    gboolean was_read, was_cut;
    guint64 read_at, cut_at;

    HR_LIST(HrState) states; /* that are not yet slices, from `next_state` */
    guint32 next_state;
    guint64 sample[2];
    guint64 states_end;  /* where its last state ends */
    Regions *regions;    /* or NULL */
    Extras *extras;      /* or NULL */
    HR_LIST(Step) steps; /* of the current instant */

    SiteKey site;
} Thread;

/* The trace's numbers for some things, and the model's number for each. */
typedef struct {
    HrInterner keys;
    HR_LIST(guint32) numbers;
} Translation;

typedef struct {
    HrRecording *recording;
    HrActivity *activity;
    const HrTrace *trace;
    HrArena *arena;
    Thread *threads;
    guint depths[HR_SITE_FRAMES]; /* of the callers in a SiteKey */
    Translation sites, regions;
    gboolean shuffled; /* the order of an instant's lines says nothing */
    gboolean has_states;
    guint64 garbage_counts;
} Collector;

/* event-types.c: asks the scan for all that says what a program does, and notes which counters and
 * callers the trace has. */
void hr_activity_want_events(Collector *collector, HrScan *scan, guint id);

/* extras.c: polling, one-sided transfers, locks, flushes and dynamic scheduling. */

void hr_extras_take(Collector *collector, Thread *thread, const HrEvent *event);

/* Acts on those of an instant that has ended, once its states are cut and its call is named. */
#define SEEN_EXTRAS (SEEN_TARGET | SEEN_LOCK | SEEN_FLUSH | SEEN_POLLED | SEEN_CHUNK)
void hr_extras_step(Collector *collector, Thread *thread, HrThreadActivity *activity);

/* regions.c: the entries to functions and OpenMP regions. */

/* The HrRegion of the instant's sample, inside those of the program's callers. It forgets them. */
guint32 hr_regions_name_sample(Collector *collector, Thread *thread);
/* Takes the steps of an instant that has ended. A value of 0 leaves the innermost of its track. */
void hr_regions_step(Collector *collector, Thread *thread, HrThreadActivity *activity);
/* Ends at `time` those that are still open. */
void hr_regions_close(Collector *collector, Thread *thread, HrThreadActivity *activity,
                      guint64 time);
