/* A job that works out one answer from its own copy of a query. */
#pragma once

#include "analysis/query/query.h"
#include "app/job.h"

typedef struct {
    HrQuery *query;
    gpointer data; /* as it was given; not freed */
    gpointer answer;
} HrInquiry;

typedef struct {
    /* On another thread. Returns the answer, which may be NULL. */
    gpointer (*work)(HrInquiry *inquiry, GError **error);
    /* Not called once the job is cancelled, or its owner destroyed. */
    void (*done)(gpointer owner, const HrInquiry *inquiry, const GError *error);
    GDestroyNotify free_answer; /* may be NULL */
} HrInquiryKind;

/* `cancellable` may be NULL. */
void hr_inquiry_start(const HrInquiryKind *kind, gpointer owner, const HrQuery *query,
                      gpointer data, GCancellable *cancellable);
