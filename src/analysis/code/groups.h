/* The ways in which a program's time is divided among its code. */
#pragma once

#include "analysis/scope/scope.h"

typedef enum {
    HR_BY_CALL,
    HR_BY_SITE,
    HR_BY_COMPUTATION,
    HR_BY_FUNCTION,
    HR_BY_OPENMP,
    HR_BY_LINE,
    HR_N_GROUPINGS,
} HrGrouping;

typedef struct {
    const char *name;  /* of its table */
    const char *title; /* marked with N_() */
    HrNeeds needs;
    HrTrack track; /* HR_N_TRACKS for samples */
} HrGroupingKind;

/* What each grouping is made of. The names are also the choices of the option `code`. */
#define HR_GROUPING_CHOICES "mpi|call-sites|computations|functions|openmp|lines"
extern const HrGroupingKind hr_groupings[HR_N_GROUPINGS];

/* A row of a code table. Its name, function and location tell it from the others, in any run. */
typedef struct {
    char *name;
    char *function, *location;  /* or NULL */
    const HrPlace *place;       /* NULL for a call from anywhere */
    const HrPlace *start, *end; /* of a computation */
    const char *after, *before; /* the names of the calls at those ends, or NULL */
} HrGroup;

typedef struct {
    guint n_groups;
    guint32 *of_id; /* the group of each of the run's sites, computations or regions */
    HrGroup *groups;
} HrGroups;

/* Owned by the run. */
const HrGroups *hr_groups_get(HrRun *run, HrGrouping grouping);

/* "CalcForce (lulesh.cc:1103)" or "MPI_Wait in CommSBN (comm.cc:900)". */
char *hr_group_describe(const HrGroup *group, HrGrouping grouping);

static inline gboolean hr_grouping_available(const HrRun *run, HrGrouping grouping)
{
    return hr_recording_has(run->recording, hr_groupings[grouping].needs);
}

/* The one that locates the run's time most closely. */
HrGrouping hr_grouping_finest(const HrRun *run);
/* The option `code`, or else the finest. */
HrGrouping hr_grouping_chosen(const HrQuery *query);
