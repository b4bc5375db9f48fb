/* The place in the code that a finding should point to. */
#pragma once

#include "analysis/query/finding.h"
#include "analysis/scope/scope.h"

/* Start it as `g_auto(HrCulprit) culprit = {0}`. It stays so if the trace names no such code. */
#define HR_MOSTLY 0.5 /* a culprit with a larger share explains most of a finding */

typedef struct {
    char *text; /* "CalcForce (lulesh.cc:1103)" */
    const HrPlace *place;
    double share; /* of the time in question, from 0 to 1 */
} HrCulprit;

/* The code that ran longest while its memory was saturated. */
gboolean hr_culprit_of_saturation(const HrScope *scope, HrCulprit *culprit, GError **error);

/* The code in which one thread is furthest above the mean of the `n_threads` that ran. */
gboolean hr_culprit_of_imbalance(const HrScope *scope, guint thread, guint n_threads,
                                 HrCulprit *culprit, GError **error);

void hr_culprit_clear(HrCulprit *culprit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrCulprit, hr_culprit_clear)
