/* All that a comparison needs of one run. It is measured from the run part by part, or read whole
 * from a file, so a saved summary compares exactly as its trace would. */
#pragma once

#include "analysis/compare/figures.h"

/* The first parts are the HrGrouping, but sampled lines are added up by function. */
typedef enum {
    HR_SUMMARY_OBJECTS = HR_N_GROUPINGS,
    HR_SUMMARY_BUDGET, /* it comes with the efficiencies among the figures */
    HR_SUMMARY_FINDINGS,
    HR_N_SUMMARY_PARTS,
} HrSummaryPart;

typedef struct {
    const char *name;  /* in a file, and after "compare-" that of its table */
    const char *title; /* marked with N_() */
    HrNeeds needs;
} HrSummaryPartKind;

extern const HrSummaryPartKind hr_summary_parts[HR_N_SUMMARY_PARTS];

/* A row of a part. Its strings may be NULL, but for the name, and its numbers NAN.
 *
 *   part       name       amount                   percent          level
 *   code       its own    seconds of all threads   of their time    stress
 *   objects    its own    sampled loads            of all latency   cycles of a load
 *   budget     category   seconds of all threads   of their time
 *   findings   kind       see sizes.h
 */
typedef struct {
    const char *name, *function, *location;
    guint line, end_line;
    double amount, percent, level;
    /* Of a finding that is reported. Its subject is in `function`. In `location` is what tells it
     * from others of its kind: its function, with its object if it has one. */
    const char *text;

    /* These are not saved. */
    const char *file;
    const HrGroup *group;
} HrEntry;

typedef enum {
    HR_PORTION_ALL,  /* the selection, as it was before any main loop was selected */
    HR_PORTION_LOOP, /* the whole iterations in it */
    HR_N_PORTIONS,
} HrPortion;

typedef struct {
    double figures[HR_N_FIGURES];
    GArray *parts[HR_N_SUMMARY_PARTS]; /* HrEntry; NULL until measured, or if the run lacks it */
    HrNotices *notices[HR_N_SUMMARY_PARTS]; /* likewise; they are not saved */
    HrQuery *query;                         /* NULL in a saved summary, which never changes */
} HrPortionSummary;

typedef struct {
    const char *name;
    const char *platform; /* or NULL */
    const char *options;  /* those that change what is measured, as they are typed */
    gboolean synthetic;
    gboolean partial; /* it is a cut, a selected time, or a trace that breaks off */
    gboolean placed;  /* its code has the memory figures of sockets, not of whole nodes */
    GStrv warnings;   /* the notices that could change the answer */

    GStrv marks;         /* as in HrMainLoop; NULL without a whole iteration */
    const char *no_loop; /* and then a sentence on why */
    HrPortionSummary portions[HR_N_PORTIONS];
    GStringChunk *strings;
} HrRunSummary;

/* With nothing known, for a file to fill. */
HrRunSummary *hr_run_summary_empty(void);
/* With the figures of the query's first run and selection, but no part yet. */
HrRunSummary *hr_run_summary_new(const HrQuery *query, GError **error);
HrRunSummary *hr_run_summary_ref(const HrRunSummary *summary);
void hr_run_summary_unref(HrRunSummary *summary);

/* Measures a part, unless that is done or the run lacks it. */
gboolean hr_run_summary_measure(HrRunSummary *summary, HrPortion portion, HrSummaryPart part,
                                GError **error);

/* A copy that lives as long as the summary; NULL for NULL. */
const char *hr_run_summary_keep(HrRunSummary *summary, const char *text);

/* The first entry of that name, or NULL. `entries` may be NULL. */
const HrEntry *hr_entries_find(const GArray *entries, const char *name);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrRunSummary, hr_run_summary_unref)
