/* What a report says, gathered from the list of features, before any layout. */
#pragma once

#include "analysis/findings/findings.h"
#include "analysis/query/query.h"
#include "plot/plot.h"

/* A plot or a table. */
typedef struct {
    const char *name; /* its kind's */
    const char *title, *summary;
    HrPlot *plot;
    HrTable *table;

    GPtrArray *notes; /* sentences that go below it */
} HrItem;

typedef struct {
    const char *title;
    GPtrArray *items; /* HrItem; never empty */
} HrChapter;

typedef struct {
    const HrQuery *query;
    char *title;
    GPtrArray *caption; /* sentences: synthetic data, the platforms, the selection */
    char *headline;     /* the verdict's sentence, or a comparison's */
    /* The same for a page: what to set large, and what follows it, or "". */
    const char *lead, *rest;
    GStrv lines; /* those two, where they are a table's first line and its others */
    HrVerdict *verdict;
    guint n_findings;    /* that are shown */
    GPtrArray *notices;  /* sentences */
    guint n_warnings;    /* the first of those, which change the answer and stand beside it */
    GPtrArray *chapters; /* HrChapter */
    guint n_leading;     /* the chapters that were asked for, which go before the findings */
    GPtrArray *absences; /* sentences on what the trace cannot feed */
} HrContents;

HrContents *hr_contents_new(const HrQuery *query, guint most_rows, HrProgress *progress,
                            GError **error);
void hr_contents_free(HrContents *contents);

const char *hr_contents_findings_title(const HrContents *contents);

/* The plot of that name in the chapters, or NULL. */
const HrItem *hr_contents_plot(const HrContents *contents, const char *name);

/* A finding's title and subject, with the time at stake. */
char *hr_finding_heading(const HrFinding *finding);

/* Whether a finding's meaning and advice are new: they are given only once. */
gboolean hr_contents_explains(const HrContents *contents, guint finding);

/* What a report says in place of the findings beyond n_findings, or NULL. */
char *hr_contents_more_findings(const HrContents *contents);

/* The default light or dark style, with the palette and opacity of `chosen`. */
HrStyle hr_report_style(const HrStyle *chosen, gboolean dark);

/* Sentences on synthetic data, the platforms, the second run and the selection. */
GPtrArray *hr_caption_sentences(const HrQuery *query);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrContents, hr_contents_free)
