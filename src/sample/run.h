/* One run of the imaginary program. Private to the files that simulate it. */
#pragma once

#include "sample/machine.h"

#define MAX_SIDES 4

typedef struct {
    guint32 type, value, state;
} Call;

typedef struct {
    HrSampleSite site;
    double milliseconds;
    double imbalance;      /* how much longer the slowest rank takes */
    double gb_s;           /* of a socket while all its ranks are in the kernel */
    double swing;          /* by how much of it the bandwidth changes from step to step */
    double writes, remote; /* shares of the traffic */
    double ipc;
    double stalls[HR_N_SAMPLE_COUNTERS - HR_COUNT_LOAD_STALLS]; /* shares of the cycles */
} Kernel;

typedef struct {
    guint64 now;
    double weight; /* its place, from 0 to 1, between the quickest and the slowest rank */
    guint64 posted[MAX_SIDES], sent[MAX_SIDES][2], waiting;
} Rank;

typedef struct {
    HrMachine machine;
    Rank *ranks;
    guint step;
    HrProgress *progress;
} Run;

/* The callers of an MPI call, innermost first. */
typedef struct {
    HrSampleSite sites[3];
} Callers;

static inline guint64 takes(Run *run, double low, double high)
{
    return (gint64)hr_random_between(&run->machine.timing, low, high);
}

/* The rank's first thread, or NULL if the rank is not written. */
static inline HrSampleThread *written(Run *run, guint rank)
{
    const HrMachine *machine = &run->machine;
    guint per_node = machine->options.ranks;
    if (rank < machine->first_node * per_node || rank >= machine->end_node * per_node)
        return NULL;
    return &machine->threads[(gsize)rank * machine->options.threads];
}

static inline guint ranks_on_first_socket(const HrSampleOptions *options)
{
    return (options->ranks + 1) / 2;
}

/* calls.c */

extern const Call hr_sample_bcast, hr_sample_barrier, hr_sample_reduce, hr_sample_allreduce,
    hr_sample_comm_rank, hr_sample_comm_size, hr_sample_init;

/* A call that waits for nobody. Returns when it began. */
guint64 hr_sample_quick_call(Run *run, guint rank, const Call *call, const Callers *callers);

/* A call that no rank leaves before all have entered. */
gboolean hr_sample_gather(Run *run, const Call *call, Callers callers, GError **error);

/* In MPI_Bcast the others wait for rank 0; in MPI_Reduce it waits for them. */
void hr_sample_rooted_call(Run *run, const Call *call, Callers callers);

/* Every rank sends to its neighbours on that many sides, and waits for their messages. */
void hr_sample_exchange(Run *run, HrSampleSite site, guint sides);

/* Calls MPI_Finalize, ends every rank and sets `*end`. */
gboolean hr_sample_finalise(Run *run, guint64 *end, GError **error);

/* kernels.c */

/* In a library, or between calls. */
extern const HrWork hr_sample_spinning;

/* Every rank runs the kernel on all its threads. */
void hr_sample_compute(Run *run, const Kernel *kernel);
