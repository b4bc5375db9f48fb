/* The slow steps from a request to results, for a job to run. No widgets. */
#pragma once

#include "app/output.h"
#include "import/open.h"
#include "report/saved-analysis.h"

typedef enum {
    HR_STUDY_IF_FITTING, /* a folder: if its runs differ in size, and are of one program */
    HR_STUDY_IF_SIZES,   /* several files: if they differ in size */
    HR_STUDY_ALWAYS,
    HR_STUDY_AROUND_RUN, /* and the open run stays open, where otherwise the largest opens */
} HrStudyWish;

/* As far as a request has got. Exactly one of these holds after a step that succeeded: there are
 * `candidates` to choose from, a `plan` that needs the wizard, or a `plan` with its `query`. */
typedef struct {
    char *path; /* a trace, a companion, a folder or a saved analysis; NULL for the sample */
    HrOptions *options;  /* see hr_opening_options() */
    HrRun *compare_with; /* the first run, when this trace is to be the second; or NULL */
    HrQuery *earlier;    /* whose selection, options and second run carry over; or NULL */
    GStrv runs; /* traces or folders that are yet to be read into a scaling study; or NULL */
    HrStudyWish wish;

    GPtrArray *candidates; /* paths of the traces in a folder */
    HrPlan *plan;
    HrOutput output; /* set with the plan */
    HrQuery *query;
    HrViewState state;

    /* The Paraver trace and its views, once written. */
    char *result;
    GStrv result_views;
    char *remark; /* what to tell the user on arrival, or NULL */
} HrOpening;

/* The window's command line, with nothing given. */
HrOptions *hr_opening_options(void);

/* Copies the path and the options. */
HrOpening *hr_opening_new(const char *path, const HrOptions *options, HrRun *compare_with);
void hr_opening_free(HrOpening *opening);

/* A copy of one that has its plan, for another thread. */
HrOpening *hr_opening_copy(const HrOpening *opening);

void hr_opening_set_runs(HrOpening *opening, const GPtrArray *paths, HrStudyWish wish);
void hr_opening_set_result(HrOpening *opening, const char *trace, GStrv views);

/* Takes a plan in the place of any before, and proposes its output. */
void hr_opening_take_plan(HrOpening *opening, HrPlan *plan);

/* Turns one that has its query back into a plan for the wizard. */
gboolean hr_opening_revise(HrOpening *opening, HrProgress *progress, GError **error);

/* Finds and reads the trace, and goes on to the query if there is nothing to ask. */
gboolean hr_opening_read(HrOpening *opening, HrProgress *progress, GError **error);

/* Carries out `plan` as the wizard left it. */
gboolean hr_opening_finish(HrOpening *opening, HrProgress *progress, GError **error);

/* For one that has its query: adds `runs` to its study, and opens the study's run at `path`. */
gboolean hr_opening_study(HrOpening *opening, HrProgress *progress, GError **error);
gboolean hr_opening_turn(HrOpening *opening, HrProgress *progress, GError **error);

/* Writes the Paraver trace of `plan` and `query`, and sets `result`. */
gboolean hr_opening_write(HrOpening *opening, HrProgress *progress, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrOpening, hr_opening_free)
