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
    const char *name;
    const char *function, *location; /* or NULL */
    const HrPlace *place;            /* NULL for a call from anywhere */
    const HrPlace *start, *end;      /* of a computation */
    const char *after, *before;      /* the names of the calls at those ends, or NULL */
    char *texts;                     /* holds a computation's name, function and location */
} HrGroup;

typedef enum {
    HR_ROLE_PIECE,    /* a site, computation or region */
    HR_ROLE_UNLISTED, /* one that only tells where its parent's time goes */
    HR_ROLE_CALL,     /* a site's call, from anywhere */
    HR_ROLE_FUNCTION, /* a piece's function */
    HR_ROLE_CALLER,   /* a place */
    HR_ROLE_REST,     /* all that hr_groups_costliest() left out */
} HrGroupRole;

/* All that is kept of a group, since a run may have millions and a table shows few. */
typedef struct {
    guint32 parent; /* an earlier group, or HR_NO_GROUP */
    HrGroupRole role;
    guint32 of; /* the number of that piece or place */
} HrGroupNode;

typedef enum {
    HR_SHAPE_LIST,
    HR_SHAPE_FUNCTIONS, /* each function over its groups */
    HR_SHAPE_CALLERS,   /* each function over its callers, and those over theirs */
} HrShape;

typedef struct {
    const HrNames *names;
    HrGrouping grouping;
    guint n_ids;
    guint32 *of_id; /* the group of each of the run's sites, computations or regions */
    guint n_groups;
    HrGroupNode *nodes;
    HrGroup **named; /* those that hr_groups_at() was asked for */
    HrShape shape;

    /* From hr_groups_costliest(): each one's number among all, and how many top groups that ran are
     * left out. */
    guint32 *origins;
    gsize n_omitted;
} HrGroups;

/* Owned by the run. */
const HrGroups *hr_groups_get(HrRun *run, HrGrouping grouping);
const HrGroups *hr_groups_shaped(HrRun *run, HrGrouping grouping, HrShape shape);

/* Takes `of_id`, and `nodes`, which are HrGroupNode. */
HrGroups *hr_groups_new(const HrNames *names, HrGrouping grouping, guint32 *of_id, GArray *nodes);
void hr_groups_free(gpointer groups);

/* A group, which lasts as long as they do. A loop over all of them takes outlines instead, in which
 * a computation lacks its name, function and location; or names that it clears. */
const HrGroup *hr_groups_at(const HrGroups *groups, guint32 number);
HrGroup hr_groups_outline(const HrGroups *groups, guint32 number);
HrGroup hr_groups_name(const HrGroups *groups, guint32 number);

static inline void hr_group_clear(HrGroup *group)
{
    g_free(group->texts);
}

/* Numbers an outline's function in `functions`, or gives HR_NO_GROUP if it has none. */
guint32 hr_group_function(const HrGroup *outline, HrInterner *functions);

/* In place of `of_id`: 1 for what lies in that group or below it, and else 0. */
guint32 *hr_groups_mark(const HrGroups *groups, guint32 group);

/* "CalcForce (lulesh.cc:1103)" or "MPI_Wait in CommSBN (comm.cc:900)". */
char *hr_group_describe(const HrGroup *group, HrGrouping grouping);

static inline gboolean hr_grouping_available(const HrRun *run, HrGrouping grouping)
{
    return hr_recording_has(run->recording, hr_groupings[grouping].needs);
}

/* How many sites, computations or regions there are. */
static inline guint hr_grouping_ids(const HrNames *names, HrGrouping grouping)
{
    return grouping <= HR_BY_SITE          ? names->sites.n
           : grouping == HR_BY_COMPUTATION ? names->computations.n
                                           : names->regions.n;
}

/* The one that locates the run's time most closely. */
HrGrouping hr_grouping_finest(const HrRun *run);
/* The option `code`, or else the finest. */
HrGrouping hr_grouping_chosen(const HrQuery *query);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrGroup, hr_group_clear)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrGroups, hr_groups_free)
