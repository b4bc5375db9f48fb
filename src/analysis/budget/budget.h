/* Where the selected threads' time went. Efficiencies and the findings about time all follow from
 * it. */
#pragma once

#include "analysis/budget/pieces.h"
#include "analysis/code/profile.h"

/* POP calls an efficiency good from here on. */
#define HR_GOOD_EFFICIENCY 0.8

/* All times are nanoseconds, summed over threads. */
typedef struct {
    guint64 spent[HR_N_SPENT];
    guint64 in_calls; /* in MPI calls, its own or its master's */
} HrThreadBudget;

/* What a parallel region, or a thread's routine, is charged with. */
typedef enum {
    HR_CHARGE_BARRIER,
    HR_CHARGE_LOCK,
    HR_CHARGE_SERIAL, /* in the code that leads up to it */
    HR_N_CHARGES,
} HrCharge;

typedef struct {
    HrScope *scope; /* of the judged times */
    const HrWaits *waits;
    GArray *cores;           /* guint32: the selected threads that are cores */
    HrThreadBudget *threads; /* as in HrInput.threads */
    double spent[HR_N_SPENT];
    double judged; /* all but start-up and what is not traced */

    HrGrouping region_grouping;
    const HrGroups *regions, *sites;
    guint64 (*by_region)[HR_N_CHARGES];   /* by group, and then one for none */
    guint64 *by_site;                     /* by group: communicating, and its input and output */
    guint64 (*by_pause)[HR_N_PAUSES + 1]; /* by category, of the time outside calls */
} HrBudget;

/* The run must have HR_NEED_COMPUTING. The query must outlive it. */
HrBudget *hr_budget_new(const HrQuery *query, GError **error);
void hr_budget_free(HrBudget *budget);

/* All of the cores' selected time, judged or not. */
static inline double hr_budget_whole(const HrBudget *budget)
{
    return budget->judged + budget->spent[HR_SPENT_START_UP] + budget->spent[HR_SPENT_NOT_TRACED];
}

static inline guint32 hr_budget_core(const HrBudget *budget, guint index)
{
    return g_array_index(budget->cores, guint32, index);
}

/* A thread's time at work with its team or alone: neither in MPI nor unexplained. */
double hr_budget_outside_mpi(const HrBudget *budget, guint thread);

/* The rank of the core that spends most on a category. There must be a core. */
guint hr_budget_worst_rank(const HrBudget *budget, HrSpent category);

/* The call site with the largest part of a category that is not waiting, or NULL if no call has
 * that. */
const HrGroup *hr_budget_longest_call(const HrBudget *budget, HrSpent category);

/* What the trace says that most of a category is, in a few words; or NULL. */
char *hr_budget_explain(const HrBudget *budget, HrSpent category);

/* The times that one rank's threads, or with HR_WHOLE any, spent in a category. With a region's
 * group, and otherwise HR_NO_REGION, only those that it is charged with. */
GArray *hr_budget_moments(const HrBudget *budget, int rank, HrSpent category, guint32 region);

/* The second is for a caller that has the budget, and the counters of its computations. Without
 * `replay`, what needs the ideal network is unknown. */
HrTable *hr_efficiency_table(const HrQuery *query, GError **error);
HrTable *hr_efficiency_of(const HrBudget *budget, const HrCounted *counted, gboolean replay,
                          GError **error);

/* Adds what a reader of its figures must know. */
void hr_budget_notices(const HrBudget *budget, HrNotices *notices);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrBudget, hr_budget_free)
