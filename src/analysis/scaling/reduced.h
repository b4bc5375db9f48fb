/* The little that a scaling study keeps of a run, so that the run itself can be freed. */
#pragma once

#include "analysis/budget/budget.h"

/* The parts of a run on which a study can be based. */
typedef enum {
    HR_PART_WHOLE,  /* with start-up */
    HR_PART_JUDGED, /* without */
    HR_PART_LOOP,   /* the whole iterations of its main loop */
    HR_N_PARTS,
} HrPart;

/* All waiting in MPI is charged to its causes, under this category. */
#define HR_SPENT_WAITING HR_SPENT_LATE_SENDER

/* Some of a category of the budget, and the code that it is charged to. */
typedef struct {
    HrSpent category;
    char *code; /* NULL for the rest of the category */
    char *file;
    guint line;
    double time; /* nanoseconds, summed over threads */
} HrExpense;

/* The socket under most stress or, without curves, with most traffic. NAN where unknown. */
typedef struct {
    double bandwidth, latency, stress;
    double saturated, core_limit; /* shares of the time */
    double threads;               /* that ran on it */
    HrMemoryKind memory;
    gboolean at_worst; /* the share of writes is unknown */
    double own_reads;  /* GB/s: the most that a node read by its threads' cache misses */
} HrBusiest;

typedef struct {
    HrTable *efficiency; /* NULL if the run has no such part */
    double iterations;   /* 1, except in the loop */
    double serial;       /* the share of all threads' time that is the budget's `serial` */
    gboolean counted;    /* instructions and cycles were counted in most of the useful time */
    HrBusiest busiest;
    GHashTable *expenses; /* HrExpense, by a key that is the same in any run of the program */
} HrPartFigures;

typedef struct {
    guint ranks, threads;
    HrPartFigures parts[HR_N_PARTS];
    GStrv loop_marks;  /* see HrMainLoop; NULL without one */
    GHashTable *names; /* see hr_program_names() */
    HrNotices *notices;
} HrReduced;

/* Gives a run with the input, mapping and platforms of the query's, but nothing that was recorded.
 * In place of that, it has the HrReduced of the whole run, whatever is selected. */
HrRun *hr_run_reduce(const HrQuery *query, GError **error);
HrReduced *hr_reduced_of(HrRun *outline);

/* The `expenses` of a budget, whose computations have that profile. */
GHashTable *hr_expenses_new(const HrBudget *budget, const HrProfile *computations, GError **error);
