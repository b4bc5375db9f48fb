/* Every area's findings, ranked, and the sentence that sums them up. */
#pragma once

#include "analysis/query/area.h"
#include "analysis/query/finding.h"
#include "analysis/query/query.h"

typedef struct {
    char *sentence;      /* the most serious finding in brief, or that nothing is wrong */
    GPtrArray *findings; /* HrFinding, by the time at stake, most first */
    HrNotices *notices;  /* what could not be checked, and why */

    /* The same verdict for a page: one sentence to set large, and the others, or "". */
    char *lead, *rest;
} HrVerdict;

extern const HrArea hr_findings_area;

/* For the query's selection, with whatever the trace holds. */
HrVerdict *hr_verdict_new(const HrQuery *query, GError **error);
void hr_verdict_free(HrVerdict *verdict);
/* What shows the finding at that place in the query's verdict; or NULL. */
HrSelection *hr_verdict_evidence(const HrQuery *query, guint index);

/* A sentence if all of the selection comes after the run's end; otherwise NULL. */
char *hr_explain_past_end(const HrRun *run, const HrSelection *selection);

/* The caller frees the two sentences. */
typedef struct {
    /* Whether memory is the limit, on which socket, and how much headroom is left; or why that
     * cannot be told. NULL if the run has neither memory counters nor misses. */
    char *text;
    char *crowd;     /* that the socket has more than its share of the ranks, or NULL */
    gboolean judged; /* it could be told */
} HrMemoryAnswer;

HrMemoryAnswer hr_memory_answer(const HrQuery *query);

/* What people call a finding's kind, such as "Load imbalance". Translated. */
const char *hr_finding_title(const HrFinding *finding);

/* Whether being at a limit for that share of the time is worth a finding. The margin keeps a share
 * of exactly 5% from being rounded away, also in the dashboard's floats. */
#define HR_OFTEN (0.05 - 1e-8)
gboolean hr_is_often(double share);

/* Appends `bandwidth-saturation` and `core-limit`, if they are found, and says in `notices` how
 * code was placed. */
gboolean hr_find_saturation(const HrQuery *query, GPtrArray *findings, HrNotices *notices,
                            GError **error);

/* Appends `socket-imbalance` and `channel-imbalance`, if they are found, and says in `notices`
 * which channels seem to be empty. */
void hr_find_imbalances(const HrQuery *query, GPtrArray *findings, HrNotices *notices);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrVerdict, hr_verdict_free)
