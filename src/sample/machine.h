/* The simulated machine, which the generator's files share. */
#pragma once

#include "import/paraver/extrae.h"
#include "sample/program.h"
#include "sample/sample.h"
#include "sample/spool.h"

#define HR_SAMPLE_SOCKETS 2
#define HR_SAMPLE_CHANNELS 6
#define HR_SAMPLE_LINKS 2
#define HR_SAMPLE_CORES 16 /* of a socket */
#define HR_SAMPLE_GHZ 2.3

/* Of the timers that sample the program and read the memory controllers. */
#define HR_SAMPLE_PERIOD 10080000

typedef enum {
    HR_COUNT_INSTRUCTIONS,
    HR_COUNT_CYCLES,
    HR_COUNT_MISSES,
    HR_COUNT_LOAD_STALLS,
    HR_COUNT_L1_STALLS,
    HR_COUNT_L2_STALLS,
    HR_COUNT_L3_STALLS,
    HR_COUNT_STORE_STALLS,
    HR_N_SAMPLE_COUNTERS,
} HrSampleCounter;

typedef struct {
    guint32 type;
    const char *name, *description;
} HrSampleCounterKind;

extern const HrSampleCounterKind hr_sample_counters[HR_N_SAMPLE_COUNTERS];

/* What a thread is doing. */
typedef struct {
    HrSampleSite site;                  /* the function's own line; HR_SITE_NONE in a library */
    double rates[HR_N_SAMPLE_COUNTERS]; /* per nanosecond */
} HrWork;

typedef struct {
    HrSpoolOwner owner;
    guint number;                        /* within its rank */
    guint64 time;                        /* up to which it has been simulated */
    guint64 running;                     /* when its running state began */
    guint64 next_sample;                 /* of its timer */
    double counts[HR_N_SAMPLE_COUNTERS]; /* since its last reading */
} HrSampleThread;

/* A stretch in which a rank moves data, in bytes per nanosecond. */
typedef struct {
    guint64 begin, end;
    double read, write, remote;
} HrSampleBurst;

typedef struct HrReaders HrReaders;

typedef struct {
    HrSampleOptions options;
    guint n_ranks, n_counters;
    HrSampleThread *threads; /* by rank, then number */
    HrReaders *readers;
    HrSpool *spool;

    /* Only ranks and readers of these nodes are written. The others just keep time. */
    guint first_node, end_node;

    /* Two random streams, so that the times do not depend on what is written. */
    guint64 timing, detail;
} HrMachine;

/* SplitMix64. */
static inline guint64 hr_random(guint64 *state)
{
    guint64 z = *state += 0x9e3779b97f4a7c15;
    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

static inline double hr_random_between(guint64 *state, double low, double high)
{
    return low + (high - low) * 0x1p-53 * (gint64)(hr_random(state) >> 11);
}

/* threads.c */

/* Moves a thread on to `time`, counting and taking timer samples on the way. */
void hr_thread_advance(HrMachine *machine, HrSampleThread *thread, const HrWork *work,
                       guint64 time);

/* Starts an event record at the thread's time. */
char *hr_thread_event(HrMachine *machine, const HrSampleThread *thread);

/* Writes the thread's counts since its last reading. */
char *hr_put_counters(char *out, const HrMachine *machine, HrSampleThread *thread);

void hr_thread_state(HrMachine *machine, const HrSampleThread *thread, guint64 begin, guint64 end,
                     guint state);

/* Writes the records with which a thread starts, at its time. */
void hr_thread_start(HrMachine *machine, HrSampleThread *thread, guint cpu);

/* readers.c */

guint hr_readers_per_node(const HrSampleOptions *options);
guint32 hr_channel_counter_type(guint socket, guint channel, gboolean write);
guint32 hr_link_counter_type(guint socket, guint link);

HrReaders *hr_readers_new(HrMachine *machine, guint64 start);
void hr_readers_free(HrReaders *readers);
void hr_readers_add(HrReaders *readers, guint node, guint socket, const HrSampleBurst *burst);

/* Writes the readings before `time`, by which all bursts so far must have ended. */
void hr_readers_advance(HrMachine *machine, guint64 time);

/* simulate.c */

/* Runs the program from `start` on, and sets `*end`. Without a spool, it only keeps time. */
gboolean hr_sample_simulate(const HrSampleOptions *options, HrSpool *spool, guint first_node,
                            guint end_node, guint64 start, guint64 *end, HrProgress *progress,
                            GError **error);

/* companions.c */

GString *hr_sample_header(const HrSampleOptions *options, guint64 end);
GString *hr_sample_pcf(const HrSampleOptions *options);
GString *hr_sample_row(const HrSampleOptions *options);

/* Writes the main thread's allocations, which take less than HR_SAMPLE_ALLOCATION_TIME. */
void hr_sample_allocate(HrMachine *machine, HrSampleThread *thread, const HrWork *work);

#define HR_SAMPLE_ALLOCATION_TIME 100000

/* Moves a thread through a kernel that lasts until `end`, taking address samples. */
void hr_sample_touch(HrMachine *machine, HrSampleThread *thread, const HrWork *work, guint64 end);
