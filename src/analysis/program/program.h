/* What the program did: each thread's MPI calls, computation, regions, samples and messages. The
 * counter readers' threads hold nothing. It does not change once the recording is open. */
#pragma once

#include "analysis/area.h"
#include "analysis/program/place.h"
#include "base/list.h"
#include "base/order.h"

#define HR_SITE_FRAMES 6
#define HR_NO_SITE G_MAXUINT32
#define HR_NO_COMMUNICATOR 0
#define HR_MAX_MESSAGE ((G_GUINT64_CONSTANT(1) << 40) - 1)

/* An MPI call made from one chain of callers. */
typedef struct {
    const char *name; /* "MPI_Allreduce"; equal names are one pointer */
    gboolean collective;
    const HrPlace *place; /* the innermost known frame, or a place with nothing known */
    guint n_frames;
    const HrPlace *frames[HR_SITE_FRAMES]; /* the known ones, innermost first */
} HrSite;

/* The code that runs between two sites. */
typedef struct {
    guint32 from, to; /* HR_NO_SITE before a thread's first call and after its last */
    /* Where it starts and ends, in the innermost function that both sites' callers share; if they
     * share none, their outermost known frames. */
    const HrPlace *start, *end;
} HrComputation;

/* Core counters. Each is NAN where it was not read, or was garbage. */
typedef struct {
    float instructions, cycles, misses; /* misses of the last-level cache */
} HrCounts;

/* A call that a cut trace ends in lasts as long as its state; one that it starts in is left out. */
typedef struct {
    guint64 begin, end;
    guint32 site; /* into HrProgram.sites */
    HrCounts counts;
} HrCall;

typedef struct {
    guint32 call;              /* into the thread's calls */
    guint32 communicator : 31; /* its id within the application, or HR_NO_COMMUNICATOR */
    guint32 root : 1;
} HrCollective;

/* Useful time (Paraver's running state), cut wherever the counters were read. */
typedef struct {
    guint64 begin, end;
    guint32 computation : 31; /* into HrProgram.computations */
    guint32 first : 1;        /* no earlier burst lies between the same two calls */
    HrCounts counts;
} HrBurst;

typedef enum {
    HR_REGION_FUNCTION, /* user functions and pthread routines */
    HR_REGION_OPENMP,   /* outlined functions and tasks */
    HR_N_REGION_KINDS,
} HrRegionKind;

/* A stretch in which a region was the innermost of its kind. */
typedef struct {
    guint64 begin, end;
    guint32 place; /* into HrProgram.places */
    guint32 first; /* TRUE where the region is entered, FALSE where it resumes */
} HrRegion;

typedef struct {
    guint64 time;
    guint32 place;
    float weight; /* the nanoseconds that it stands for */
} HrCodeSample;

typedef struct {
    guint64 sent;     /* when the sending call began */
    guint64 received; /* can be earlier, when the nodes' clocks differ */
    guint64 bytes : 40;
    guint64 sender : 24; /* a thread */
} HrArrival;

typedef struct {
    guint64 time;
    guint32 cpu; /* from 0, as the system numbers them */
} HrCpuChange;

/* Every list but `arrivals` is in time order, and its items do not overlap. */
typedef struct {
    HR_LIST(HrCall) calls;
    HR_LIST(HrCollective) collectives;
    HR_LIST(HrBurst) bursts;
    HR_LIST(HrRegion) regions[HR_N_REGION_KINDS];
    HR_LIST(HrCodeSample) samples;
    HR_LIST(HrArrival) arrivals;
    HR_LIST(HrCpuChange) cpus;
} HrActivity;

typedef struct {
    guint n_threads;
    HrActivity *threads; /* as in HrTrace.threads */

    guint n_sites, n_computations, n_places;
    HrSite *sites;
    HrComputation *computations;
    const HrPlace **places; /* of regions and samples; one place can appear more than once */

    /* Over all threads. */
    guint64 n_calls, n_bursts, n_regions[HR_N_REGION_KINDS], n_samples, n_arrivals, n_cpus;
    gboolean has_instructions, has_cycles, has_misses;
    gboolean burst_mode; /* some of it was traced in Extrae's burst mode, without single calls */
} HrProgram;

extern const HrArea hr_program_area;

/* NULL for a recording that is not a Paraver trace or was read without HR_RECORDING_ANALYSES. */
const HrProgram *hr_program_get(const HrRecording *recording);

/* The run's program if it has MPI calls; otherwise fails with HR_ERROR_MISSING, saying how to
 * record them. */
const HrProgram *hr_program_require_calls(const HrRun *run, GError **error);

/* The first of a list's calls, bursts or regions that ends after `time`, or their number. The
 * second form is quicker when that lies close to the index `near`. */
#define hr_list_find(list, time)                                                                   \
    ((list).n > 0 ? hr_time_find(&(list).at->end, sizeof *(list).at, (list).n, time) : 0)
#define hr_list_find_near(list, time, near)                                                        \
    ((list).n > 0 ? hr_time_find_near(&(list).at->end, sizeof *(list).at, (list).n, time, near) : 0)
