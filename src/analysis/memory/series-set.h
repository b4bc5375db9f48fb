/* Building the series of all rows of one kind. */
#pragma once

#include "analysis/run.h"

typedef struct {
    GPtrArray *series; /* HrSeries */
    HrNotices *notices;
    HrArena *arena;
} HrSeriesSet;

HrSeriesSet *hr_series_set_new(HrRun *run, HrRowKind kind);
void hr_series_set_free(HrSeriesSet *set);
