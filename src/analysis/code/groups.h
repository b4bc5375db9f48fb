/* The ways in which a program's time is divided among its code. */
#pragma once

#include "analysis/program/program.h"

typedef enum {
    HR_BY_CALL,
    HR_BY_SITE,
    HR_BY_COMPUTATION,
    HR_BY_FUNCTION,
    HR_BY_OPENMP,
    HR_BY_LINE,
    HR_N_GROUPINGS,
} HrGrouping;

/* The name of each grouping's table, which is also a value of the option `code`; then NULL. */
extern const char *const hr_grouping_names[];

/* Translated. */
const char *hr_grouping_title(HrGrouping grouping);

/* A row of a code table. Its name, function and location tell it from the others, in any run. */
typedef struct {
    char *name;
    char *function, *location;  /* or NULL */
    const HrPlace *place;       /* NULL for a call from anywhere */
    const HrPlace *start, *end; /* of a computation */
} HrGroup;

typedef struct {
    guint n_ids, n_groups;
    guint32 *of_id; /* the group of each of the program's sites, computations or places */
    HrGroup *groups;
} HrGroups;

/* Owned by the run, which must have a program. */
const HrGroups *hr_groups_get(HrRun *run, HrGrouping grouping);

/* "CalcForce (lulesh.cc:1103)" or "MPI_Wait in CommSBN (comm.cc:900)". */
char *hr_group_describe(const HrGroup *group, HrGrouping grouping);

gboolean hr_grouping_available(const HrProgram *program, HrGrouping grouping);

/* Fails with HR_ERROR_MISSING, saying how to record it, unless it is available. */
gboolean hr_grouping_require(const HrRun *run, HrGrouping grouping, GError **error);

/* The one that locates the trace's time most closely. */
HrGrouping hr_grouping_finest(const HrProgram *program);

/* The option `code`, or else the finest; that is also what a wrong option leaves. */
gboolean hr_grouping_read(const HrQuery *query, HrGrouping *grouping, GError **error);
