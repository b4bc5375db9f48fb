/* Synthetic Extrae traces for the demo, the tests and the benchmarks. The same options always give
 * the same bytes. docs/reference/sample.md describes the imaginary program. */
#pragma once

#include "base/progress.h"

#define HR_SAMPLE_PLATFORM "xeon-5218-ddr4"
#define HR_SAMPLE_NAME "synthetic" /* of the .prv, .pcf and .row */

#define HR_SAMPLE_MAX_THREADS (1u << 18) /* on all nodes, with the counter readers */
#define HR_SAMPLE_MAX_STEPS 100000000
#define HR_SAMPLE_MAX_ADDRESSES 100000000

/* Each time step relaxes this many times, with a halo exchange and an MPI_Allreduce in each. */
#define HR_SAMPLE_SWEEPS 3
/* Every so many steps end with an MPI_Reduce and a checkpoint. */
#define HR_SAMPLE_CHECKPOINT_STEPS 4

/* The function that saturates memory, and the line on which most of its samples fall. */
#define HR_SAMPLE_HOT_FUNCTION "CalcForce"
#define HR_SAMPLE_HOT_FILE "wave-kernels.c"
#define HR_SAMPLE_HOT_LINE 27

/* What can be planted in the address samples. Where one is left out, its clean twin is written.
 * Sharing needs two threads or more. */
typedef enum {
    HR_SAMPLE_CONTENTION = 1 << 0,
    HR_SAMPLE_REMOTE = 1 << 1,
    HR_SAMPLE_FALSE_SHARING = 1 << 2,
    HR_SAMPLE_FALSE_SHARING_BETWEEN = 1 << 3, /* two objects on one line */
    HR_SAMPLE_TRUE_SHARING = 1 << 4,
    HR_SAMPLE_ALL_PROBLEMS = (1 << 5) - 1,
} HrSampleProblem;

typedef struct {
    guint64 seed;
    guint nodes;
    guint ranks;   /* on each node: the first half on socket 0, the rest on socket 1 */
    guint threads; /* in each rank */
    guint steps;   /* time steps of about 0.2 s */
    guint64 size;  /* if not 0, as many steps as make about this many bytes, before addresses */

    guint64 addresses;        /* about this many address samples in all, with allocations */
    HrSampleProblem problems; /* planted in them */
    gboolean hide_remote;     /* remote loads come as level 0, as on recent Intel processors */
    gboolean links;           /* UPI counters */
    gboolean stalls;          /* the stall counters behind Memory Bound */
    gboolean new_labels;      /* spelt as by Extrae 4.3 and later */
    gboolean sources;         /* also write the source files that the labels name */
} HrSampleOptions;

/* One node of 8 single-threaded ranks for 12 steps, with only what a plain MPI trace holds. */
HrSampleOptions hr_sample_plain(void);

/* The demo: the same with two threads a rank, the sources and everything else. */
HrSampleOptions hr_sample_demo(void);

/* Writes the trace into `folder`, which is made if need be, and returns the .prv's path. It
 * replaces an earlier sample there, and fails rather than replace anything else. */
char *hr_sample_write(const char *folder, const HrSampleOptions *options, HrProgress *progress,
                      GError **error);

/* Where a problem is planted. */
typedef struct {
    const char *function, *file;
    guint line;
    char object[64]; /* a symbol, or the "file:line" of an allocation */
} HrSamplePlant;

HrSamplePlant hr_sample_plant(HrSampleProblem problem);
