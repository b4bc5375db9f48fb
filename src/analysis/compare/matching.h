/* Finds the same code, object or finding in two runs, even where an edit has moved its line. */
#pragma once

#include "analysis/compare/comparison.h"

typedef struct {
    const HrEntry *sides[2]; /* one may be NULL */
} HrMatch;

/* The HrMatch of a measured part that both runs have, in A's order and then B's. */
GArray *hr_matches_find(const HrComparison *comparison, HrPortion portion, HrSummaryPart part);

/* The same for the findings that are reported, which match by kind, function and object. */
GArray *hr_matches_of_findings(const HrComparison *comparison, HrPortion portion);

/* B's entry where it has one, since that is the run whose source the user has now. */
static inline const HrEntry *hr_match_entry(const HrMatch *match)
{
    return match->sides[match->sides[1] != NULL];
}
