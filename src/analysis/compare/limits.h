/* Limits for regression checks: "stress>+0.05", "seconds>+3%", "latency_ns>120". */
#pragma once

#include "analysis/compare/figures.h"

typedef enum {
    HR_LIMIT_VALUE,   /* a number without a sign: B's own figure */
    HR_LIMIT_CHANGE,  /* with a sign: B less A */
    HR_LIMIT_PERCENT, /* with a sign and "%": that as a share of A */
} HrLimitKind;

typedef struct {
    const char *text; /* borrowed */
    HrFigure figure;
    HrLimitKind kind;
    gboolean above, or_equal;
    double bound;
} HrLimit;

/* Fails with HR_ERROR_USAGE. */
gboolean hr_limit_parse(const char *text, HrLimit *limit, GError **error);

/* Fails, with a sentence that gives the figures, if the limit is passed or they are unknown. */
gboolean hr_limit_check(const HrLimit *limit, double a, double b, GError **error);
