/* The blocks that are alive in each process while a trace is read. */
#pragma once

#include "model/accesses.h"
#include "model/input.h"

typedef struct HrHeaps HrHeaps;

HrHeaps *hr_heaps_new(HrAccesses *accesses);
void hr_heaps_free(HrHeaps *heaps);

/* Calls for one process come in time order. A new block ends any that it overlaps, since their
 * frees were missed. */
void hr_heaps_allocate(HrHeaps *heaps, guint process, HrBlock block);
void hr_heaps_release(HrHeaps *heaps, guint process, guint64 address, guint64 time);

/* The live block that holds the address, or HR_NO_BLOCK. */
guint32 hr_heaps_find(HrHeaps *heaps, guint process, guint64 address);

/* Sets the sizes of the objects that were allocated. */
void hr_heaps_measure(const HrHeaps *heaps, const HrInput *input);
