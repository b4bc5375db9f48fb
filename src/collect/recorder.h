/* Records a program: the node's memory counters, and samples of its code and its data. */
#pragma once

#include "base/common.h"

typedef struct {
    const char *folder;
    guint64 interval; /* nanoseconds between two readings of the counters */
    guint64 period;   /* and between two samples of a thread's code; 0 for none */
    gboolean addresses;
    void (*say)(const char *text); /* what could not be recorded, and where the rest is */
} HrRecordOptions;

/* Runs the program as hr_program_run() does, whatever can be recorded of it. */
int hr_record(GStrv argv, const HrRecordOptions *options);
