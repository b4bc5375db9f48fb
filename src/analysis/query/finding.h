/* Something in the run that is worth acting on, in plain words. */
#pragma once

#include "analysis/query/selection.h"
#include "model/names.h"

/* More than this many of one kind are too long to read, and are only counted. */
#define HR_MOST_QUOTED 3

/* It owns everything but the static strings `kind`, `meaning` and `advice`. */
typedef struct {
    const char *kind;    /* "late-sender" */
    char *subject;       /* what it is about */
    char *object;        /* the data that it is about, or NULL */
    char *site;          /* the location of the call in which most of its waiting is, or NULL */
    char *text;          /* the evidence, with figures */
    char *why;           /* a short sentence that follows the first of `text` in the verdict */
    const char *meaning; /* a translated sentence on what the term means */
    const char *advice;  /* and one on what to try */
    double seconds;      /* of the run's wall time at stake, which ranks it; NAN if unknown */
    char *function;      /* its place in the code, as far as known */
    char *file;
    guint line;
    HrSelection *evidence; /* or NULL; see HrQuery.wants_moments */
    guint n_more;          /* of its kind, which follow it and are only counted */
} HrFinding;

/* Appends a finding for the caller to fill in. */
HrFinding *hr_findings_add(GPtrArray *findings, const char *kind);

/* Adds a sentence, which it takes, to a finding's text. It may be NULL. */
void hr_finding_append(HrFinding *finding, char *sentence);

/* Copies a place, which may be NULL. */
void hr_finding_locate(HrFinding *finding, const HrPlace *place);

/* An empty array that frees its findings. */
GPtrArray *hr_findings_new(void);
