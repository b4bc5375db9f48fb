/* The imaginary program's data: its objects, their allocations and the samples of their use. */
#pragma once

#include "sample/machine.h"

/* Appends the .pcf blocks for all of it. */
void hr_sample_data_labels(GString *pcf, const HrSampleOptions *options);

/* Writes the main thread's allocations, which take less than HR_SAMPLE_ALLOCATION_TIME. */
void hr_sample_allocate(HrMachine *machine, HrSampleThread *thread, const HrWork *work);

#define HR_SAMPLE_ALLOCATION_TIME 100000

/* Moves a thread through a kernel that lasts until `end`, taking address samples. */
void hr_sample_touch(HrMachine *machine, HrSampleThread *thread, const HrWork *work, guint64 end);
