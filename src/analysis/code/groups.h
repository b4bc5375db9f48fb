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

#define HR_NO_GROUP G_MAXUINT32

/* A row of a code table. Its name, function and location tell it from the others, in any run. */
typedef struct {
    char *name;
    char *function, *location;  /* or NULL */
    const HrPlace *place;       /* NULL for a call from anywhere */
    const HrPlace *start, *end; /* of a computation */
    const char *after, *before; /* the names of the calls at those ends, or NULL */
    guint32 parent;             /* an earlier group, or HR_NO_GROUP */
    gboolean unlisted;          /* it only tells where its parent's time goes */
} HrGroup;

typedef struct {
    guint n_groups;
    guint32 *of_id; /* the group of each of the run's sites, computations or regions */
    HrGroup *groups;
    guint n_ids;
} HrGroups;

typedef enum {
    HR_SHAPE_LIST,
    HR_SHAPE_FUNCTIONS, /* each function over its groups */
    HR_SHAPE_CALLERS,   /* each function over its callers, and those over theirs */
} HrShape;

/* Owned by the run. */
const HrGroups *hr_groups_get(HrRun *run, HrGrouping grouping);
const HrGroups *hr_groups_shaped(HrRun *run, HrGrouping grouping, HrShape shape);
void hr_groups_free(gpointer groups);

/* In place of `of_id`: 1 for what lies in that group or below it, and else 0. */
guint32 *hr_groups_mark(const HrGroups *groups, guint32 group);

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
