/* Two runs' summaries, and what of them is alike enough to be compared. A is the query's first run
 * and B its second; or A is the saved summary in the option `baseline`, and B the only run. */
#pragma once

#include "analysis/compare/summary.h"

typedef enum {
    HR_BASIS_ITERATION, /* both have the same main loop */
    HR_BASIS_TOTAL,     /* otherwise, neither is partial */
    HR_BASIS_SHARE,     /* otherwise: only rates and shares compare */
} HrBasis;

typedef struct {
    const HrQuery *query;
    HrRunSummary *sides[2]; /* A is NULL where one run is checked alone */
    char *names[2];         /* which tell the two apart */
    gboolean same_loop;
    HrBasis basis;
    HrPortion portion;       /* of the rates, the budget and the code */
    HrPortion total_portion; /* of the totals */
} HrComparison;

/* The query must outlive it. */
HrComparison *hr_comparison_new(const HrQuery *query, GError **error);
void hr_comparison_free(HrComparison *comparison);

/* Measures a part of both runs. */
gboolean hr_comparison_measure(HrComparison *comparison, HrPortion portion, HrSummaryPart part,
                               GError **error);

static inline const HrPortionSummary *hr_comparison_side(const HrComparison *comparison, guint side,
                                                         HrPortion portion)
{
    return &comparison->sides[side]->portions[portion];
}

/* The portion that a figure of that base, and the findings, are taken from. */
HrPortion hr_comparison_portion(const HrComparison *comparison, HrFigureBase base);
HrPortion hr_comparison_findings_portion(const HrComparison *comparison);

/* The figure that tells which run is faster, unless the basis is shares. */
static inline HrFigure hr_comparison_time(const HrComparison *comparison)
{
    return comparison->basis == HR_BASIS_ITERATION ? HR_FIGURE_PER_ITERATION : HR_FIGURE_SECONDS;
}

/* NAN if it is unknown. Efficiencies need the budget to be measured. */
double hr_comparison_figure(const HrComparison *comparison, guint side, HrFigure figure);

/* Whether totals over that portion cover the same work. */
gboolean hr_comparison_totals_alike(const HrComparison *comparison, HrPortion portion);

/* Sentences on why figures of that base do not compare, or NULL if they do. */
char *hr_comparison_explain(const HrComparison *comparison, HrFigureBase base);

/* Whether the stress of code has the same meaning in both. */
gboolean hr_comparison_placed_alike(const HrComparison *comparison);

/* The seconds by which two times per iteration could differ by chance; NAN if that is unknown. */
double hr_comparison_noise(const HrComparison *comparison);

/* As hr_figure_effect(), but 0 for what does not compare or is within that noise. */
int hr_comparison_effect(const HrComparison *comparison, HrFigure figure);

/* Adds what a reader of any of its figures must know, and of those that depend on a placement. */
void hr_comparison_notices(const HrComparison *comparison, HrNotices *notices);
void hr_comparison_explain_placement(const HrComparison *comparison, HrNotices *notices);

/* For a query with two runs. The first gives the query for A or, with its runs swapped, for B. It
 * has that run's own main loop, if that is selected, and its own placement, or none unless both
 * have one. The second gives "A: NAME" or "B: NAME". */
HrQuery *hr_compare_side(const HrQuery *query, gboolean second, GError **error);
char *hr_compare_label(const HrQuery *query, gboolean second);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrComparison, hr_comparison_free)
