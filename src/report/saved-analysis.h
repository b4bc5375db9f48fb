/* A saved analysis: which traces, with which mapping and platforms, and how they were being looked
 * at. It holds the curves themselves, so it gives the same figures on another machine. */
#pragma once

#include "analysis/query/query.h"
#include "plot/viewport.h"

#define HR_SAVED_SUFFIX "headroom"

/* What a saved analysis keeps besides the query. */
typedef struct {
    char *view; /* its name, or NULL */
    HrRange time;
} HrViewState;

gboolean hr_saved_analysis_named(const char *path);

gboolean hr_saved_analysis_write(const HrQuery *query, const HrViewState *state, const char *path,
                                 GError **error);

/* Reads its traces again, with every analysis and the spare counters. A trace is looked for beside
 * the file too, so that both can move together. The caller frees `state->view`. */
HrQuery *hr_saved_analysis_read(const char *path, HrViewState *state, HrProgress *progress,
                                GError **error);
