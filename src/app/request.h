/* What the user asked to open, and how: from the command line, a drop or a menu. */
#pragma once

#include "base/common.h"

typedef struct {
    char *path; /* a trace, a companion, a folder or a saved analysis; NULL for the sample */

    GStrv platforms; /* when given, the wizard is skipped */
    char *mapping;
    double clock_ghz;     /* 0 when not given */
    double write_percent; /* NAN when not given */
    gboolean force, classic;

    char *output;
    gboolean per_channel, keep_original;
    char *result; /* a Paraver trace that is already written */

    char *view;
    gboolean expert;
} HrRequest;

/* With no options. */
HrRequest *hr_request_new(const char *path);

/* The same options for another path. */
HrRequest *hr_request_for(const HrRequest *options, const char *path);
void hr_request_free(HrRequest *request);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrRequest, hr_request_free)
