/* The findings about lost time. Each explains a part of the budget, and what none explains is a
 * finding too. */
#pragma once

#include "analysis/budget/causes.h"
#include "analysis/code/culprit.h"

/* A loss is a finding from this share of the judged time. */
#define HR_NOTABLE_LOSS 0.05
/* There is no all-clear from this share lost in all. */
#define HR_FAIR_LOSS 0.1

typedef struct {
    const HrBudget *budget;
    GPtrArray *findings;
    double explained[HR_N_SPENT]; /* nanoseconds */
} HrLosses;

static inline gboolean hr_loss_is_notable(const HrBudget *budget, double time)
{
    return time > 0 && time >= HR_NOTABLE_LOSS * budget->judged;
}

static inline double hr_loss_percent(const HrBudget *budget, double time)
{
    return 100 * time / budget->judged;
}

/* Appends a finding on `time` that threads lost, with its subject, place and text, which it takes.
 * The text gives that time's hr_loss_percent(). */
HrFinding *hr_losses_add(HrLosses *losses, const char *kind, double time, const char *subject,
                         const HrCulprit *culprit, char *text);

/* Waiting in MPI, by its causes. */
gboolean hr_find_waiting(HrLosses *losses, GError **error);

/* Loops that may hide waiting. The budget counts them as computing. */
void hr_find_polling(HrLosses *losses);

/* Names a cause's code. `closely` narrows a computation to its lines, by a pass over two threads.
 */
void hr_culprit_of_cause(const HrBudget *budget, const HrCause *cause, gboolean closely,
                         HrCulprit *culprit);

/* Serial code, locks, and threads that wait for their team. */
void hr_find_team_losses(HrLosses *losses);

/* What the threads' own times and counters say of an imbalance. */
typedef struct {
    guint32 slowest;
    guint n;           /* threads that ran the code */
    double most, mean; /* nanoseconds */
    double work_share; /* how much of the difference is instructions; NAN without counters */
    char *text;        /* sentences on that, or NULL */
} HrPace;

/* Compares the slowest of the budget's cores with their mean, in one group of code or with
 * G_MAXUINT32 in all. For `ranks`, only each rank's first counts. Free the text. */
HrPace hr_pace_measure(const HrBudget *budget, HrGrouping grouping, guint32 group, gboolean ranks);

/* Completes a `load-imbalance` with the pace's text, which it takes, and the advice that fits:
 * `divide` where the work is uneven. */
void hr_pace_advise(HrPace pace, const char *divide, HrFinding *finding);

/* Appends all of them. Gives the share of the judged time that is lost, or NAN where there is none
 * to judge. */
gboolean hr_find_losses(const HrQuery *query, GPtrArray *findings, HrNotices *notices, double *lost,
                        GError **error);
