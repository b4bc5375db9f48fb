/* The place in the code that a finding should point to. */
#pragma once

#include "analysis/code/groups.h"
#include "analysis/query/finding.h"

/* Start it as `g_auto(HrCulprit) culprit = {0}`. It stays so if the trace names no such code, or
 * only by a few samples. */
#define HR_MOSTLY 0.5 /* a culprit with a larger share explains most of a finding */

typedef struct {
    char *text; /* "CalcForce (lulesh.cc:1103)" */
    const HrPlace *place;
    guint line;   /* of the code itself, where the place is a call that borders it */
    double share; /* of the time in question, from 0 to 1 */
} HrCulprit;

/* The code that ran longest in the scope or, with `saturated`, while its memory was that. */
gboolean hr_culprit_of_time(const HrScope *scope, gboolean saturated, HrCulprit *culprit,
                            GError **error);

/* Names a group, which takes the place of any culprit before. */
void hr_culprit_set(HrCulprit *culprit, const HrGroup *group, HrGrouping grouping, double share);

/* Narrows it to the lines, region or function that explain most of why one thread's times are
 * longer than another's, if any does. The other's spans may be empty. */
void hr_culprit_narrow(const HrScope *scope, const guint threads[2], GArray *const spans[2],
                       HrCulprit *culprit);

/* Gives a finding its place. */
void hr_culprit_locate(const HrCulprit *culprit, HrFinding *finding);

void hr_culprit_clear(HrCulprit *culprit);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrCulprit, hr_culprit_clear)
