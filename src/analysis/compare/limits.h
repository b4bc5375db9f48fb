/* Limits for regression checks: "stress>+0.05", "seconds_per_iteration[solve]>+3%",
 * "new_findings>0". */
#pragma once

#include "analysis/compare/comparison.h"

typedef struct HrLimit HrLimit;

/* Without a baseline, a limit on a change is refused. Fails with HR_ERROR_USAGE. */
HrLimit *hr_limit_parse(const char *text, gboolean has_baseline, GError **error);
void hr_limit_free(HrLimit *limit);

/* Gives a sentence with the figures, and whether the limit is broken. It fails wherever a figure is
 * unknown or does not compare. */
char *hr_limit_check(const HrLimit *limit, HrComparison *comparison, gboolean *broken,
                     GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrLimit, hr_limit_free)
