/* The selected samples summed by function and object: the candidates that the rules look at. */
#pragma once

#include "analysis/objects/access-sums.h"
#include "analysis/query/finding.h"

/* No rule goes by fewer. */
#define HR_LEAST_SAMPLES 3

/* The loads of one level that a rule looks at, with the place where most of their latency is. */
typedef struct {
    HrContextSum sum;
    const HrPlace *place;
    guint64 place_weight;
} HrLoads;

#define HR_NO_CANDIDATE G_MAXUINT32

/* The use of one object by a function that has enough of the latency. */
typedef struct {
    const HrObject *object;
    guint32 function;
    gboolean matters; /* the object has enough of that */
    HrAccessTally tally;
    HrLoads levels[HR_N_LEVELS]; /* unlocked, and with a TLB hit */
    guint64 unlocked[HR_N_LEVELS], all_unlocked;
} HrCandidate;

typedef struct {
    const HrScope *scope;
    GPtrArray *findings;
    GArray *candidates;
    guint32 *order;        /* of the candidates, by falling latency */
    guint32 *candidate_of; /* by context, or HR_NO_CANDIDATE */
    GArray *functions;     /* HrAccessTally */
    HrAccessTally all;
} HrSurvey;

/* Findings are appended to `findings`. NULL when cancelled. */
HrSurvey *hr_survey_new(const HrScope *scope, GPtrArray *findings, GError **error);
void hr_survey_free(HrSurvey *survey);

/* NAN with too few samples. */
double hr_loads_mean_cycles(const HrLoads *loads);

/* A place as findings name it, even if nothing of it is known. */
char *hr_survey_describe(const HrPlace *place);

/* The caller fills in its text, meaning and advice. */
HrFinding *hr_survey_add_finding(const HrSurvey *survey, const char *kind, const char *object,
                                 const HrPlace *place);

/* contention.c */
gboolean hr_survey_find_contention(const HrSurvey *survey, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrSurvey, hr_survey_free)
