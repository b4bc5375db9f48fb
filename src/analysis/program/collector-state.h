/* What the collector remembers of each thread while a trace is scanned. Private to its files. */
#pragma once

#include "analysis/program/event-types.h"

#define NO_CALL G_MAXUINT32

/* What an instant has held so far. The lowest bits are the counters. */
enum {
    SEEN_COUNTERS = (1 << HR_N_CORE_COUNTERS) - 1,
    SEEN_CALLER = 1 << 3,
    SEEN_ENTRY = 1 << 4, /* of a call that has no site yet */
    SEEN_BOUNDARY = 1 << 5,
    SEEN_SAMPLE = 1 << 6,
    SEEN_SET = 1 << 7,
    SEEN_ROOT = 1 << 8,
    SEEN_REGION = 1 << 9,
    SEEN_CREATION = 1 << 10, /* of another thread */
};

/* An event that enters or leaves a region, or gives its line. */
typedef struct {
    guint64 value;
    guint type; /* into hr_region_types */
    gboolean is_line;
} Step;

typedef struct {
    HR_LIST(Step) steps; /* of the current instant */
    gboolean creating;   /* it is in pthread_create */
    struct Nest {
        HR_LIST(guint32) places;
        guint64 since;    /* when the top became the innermost */
        gboolean entered; /* the top was entered then, not resumed */
    } nests[HR_N_REGION_KINDS];
} Regions;

typedef struct {
    guint64 time;
    guint32 seen;
    guint32 call_before; /* the call that was open until this instant, or NO_CALL */
    gboolean in_call;
    guint32 communicator;
    int exits; /* the instant's exits from calls, less the calls that it has ended */
    float counts[HR_N_CORE_COUNTERS];
    gboolean was_read, was_cut;
    guint64 read_at, cut_at;

    HR_LIST(HrSpan) running; /* states that are not yet bursts, from `next_running` */
    guint32 next_running;

    guint64 sample[2];
    guint64 states_end; /* where its last state ends */
    Regions *regions;   /* or NULL */

    _Alignas(HR_CACHE_LINE) HrSiteKey site;
} Thread;

struct HrCollector {
    HrProgramStore *store;
    const HrTrace *trace;
    HrArena *arena;
    Thread *threads;
    gboolean shuffled; /* the order of an instant's lines says nothing */
    double growth;     /* how many times longer a full list is made */
};

static inline HrPlaceKey place_key(guint32 function_type, guint32 line_type, guint64 function,
                                   guint64 line)
{
    return (HrPlaceKey){(guint64)function_type << 32 | line_type, function, line};
}

static inline guint32 intern_place(HrCollector *collector, const HrPlaceKey *key)
{
    return hr_intern(&collector->store->places, &key->types, HR_KEY_WORDS(HrPlaceKey));
}

/* regions.c: the entries to functions and OpenMP regions. */

Regions *hr_regions_of(Thread *thread);
/* Takes the steps of an instant that has ended. A value of 0 leaves the innermost of its kind. */
void hr_regions_step(HrCollector *collector, Thread *thread, HrActivity *activity);
/* Ends at `time` those that are still open. */
void hr_regions_close(HrCollector *collector, Thread *thread, HrActivity *activity, guint64 time);
void hr_regions_free(Regions *regions);
