/* The imaginary program's data: the allocations of its objects and the samples of their use. */
#pragma once

#include "sample/machine.h"

/* Writes the main thread's allocations, which take less than HR_SAMPLE_ALLOCATION_TIME. */
void hr_sample_allocate(HrMachine *machine, HrSampleThread *thread, const HrWork *work);

#define HR_SAMPLE_ALLOCATION_TIME 100000

/* Moves a thread through a kernel that lasts until `end`, taking address samples. */
void hr_sample_touch(HrMachine *machine, HrSampleThread *thread, const HrWork *work, guint64 end);
