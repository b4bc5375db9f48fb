/* A scaling study: runs of one program by rising size, each set against the smallest. */
#pragma once

#include "analysis/scaling/reduced.h"

extern const HrArea hr_scaling_area;

typedef struct {
    guint n_runs;
    /* Opens a run, and reports into the progress's current stage. */
    HrQuery *(*open)(guint index, gpointer data, GError **error);
    gpointer data;
    gboolean one_program; /* a run of another program is an HR_ERROR_CHOICE */
} HrStudySource;

/* Reduces each run and frees it before it opens the next. Returns the last one's query, with the
 * study. A file that cannot be used is left out, with a notice of this kind. */
#define HR_LEFT_OUT "run-left-out"
HrQuery *hr_study_read(const HrStudySource *source, HrProgress *progress, GError **error);

typedef struct {
    HrRun *run; /* see hr_run_reduce() */
    const HrReduced *reduced;
    char *name;        /* as much of its path as tells it from the others */
    char *size;        /* "16 ranks" */
    gboolean stranger; /* it seems to be another program than the first */
} HrStudyRun;

/* One for each run of the query's study, by rising size. */
HrStudyRun *hr_study_runs_new(const HrQuery *query);
void hr_study_runs_free(HrStudyRun *members, guint n);
/* Which of them the query's own run is: "n16/trace.prv, on 16 ranks". */
char *hr_study_label(const HrQuery *query);

/* A query's study, as its options have it. */
typedef struct {
    guint n;
    HrStudyRun *members;
    const HrStudyRun *first, *last; /* the smallest, and the largest of the same program */
    HrPart part;                    /* that the figures are of */
    HrPart basis;                   /* that the verdict rests on: the same, but never the whole */
    gboolean has_loop;              /* all have the same main loop */
    gboolean weak;
    gboolean doubtful;  /* the runs may not cover like work, as a notice explains */
    HrNotices *notices; /* those that change the answer first */
} HrStudy;

HrStudy *hr_study_new(const HrQuery *query, GError **error);
void hr_study_free(HrStudy *study);

/* POP's tree of factors, each after the one that it is a factor of. The titles are marked with
 * N_(). Lists end with a NULL name. */
typedef struct {
    const char *name;
    guint depth;
    const char *title, *heading; /* the second is short, for a column */
    const char *help;
} HrFactor;

extern const HrFactor hr_factors[];

/* A column of the table `efficiency`, a factor, or "speedup". NAN where it is unknown. */
double hr_study_figure(const HrStudy *study, const HrStudyRun *member, HrPart part,
                       const char *name);
double hr_study_ideal_speedup(const HrStudy *study, const HrStudyRun *member);
static inline int hr_speedup_decimals(double speedup)
{
    return speedup < 4 ? 2 : 1;
}
gboolean hr_study_ipc_falls(const HrStudy *study, HrPart part);
/* Whether any run has a factor, and it says something that no other does. */
gboolean hr_study_shows(const HrStudy *study, const HrFactor *factor);
/* "Strong scaling, without start-up". */
char *hr_study_caption(const HrStudy *study);

/* What a piece of code adds to the largest run's time, beyond the ideal. */
typedef struct {
    HrExpense expense; /* in the largest run; only `code` is its own */
    double ideal;      /* the time that it would take there if it scaled perfectly */
} HrGrowth;

/* The HrGrowth, largest first. Over the run's threads, they add up to its whole loss. */
GArray *hr_study_growths(const HrStudy *study);

/* The factor that growth in a category lowers. */
typedef struct {
    const char *name;    /* a factor's where one fits, or else the category's */
    const char *subject; /* to start a sentence with; marked with N_() */
} HrLimiter;

HrLimiter hr_study_limiter(const HrStudy *study, HrSpent category);

/* The table `scaling-summary`. */
HrTable *hr_scaling_summary(const HrQuery *query, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrStudy, hr_study_free)
