/* The loops that load the memory and time it. They are portable C, and every access is volatile, so
 * no compiler can drop or merge one. */
#pragma once

#include "base/common.h"

#define HR_SWEEP_BLOCK 64 /* cache lines */

/* Loads sweep the first half of a buffer again and again, and stores the second. Set the first two
 * fields; the buffer starts on a cache line, and each half holds a block at least. */
typedef struct {
    char *buffer;
    gsize size;
    gsize load_at, store_at;
} HrSweep;

/* Goes through that many blocks, with a pause of that many cycles after each. It stores to `stores`
 * of a block's lines and loads from the others. If the buffer is far larger than the caches, the
 * memory reads every line, and also writes those that were stored to. */
void hr_sweep_run(HrSweep *sweep, guint blocks, guint stores, guint pause);

/* Links the buffer's cache lines into one cycle, in random order. */
void hr_chase_link(char *buffer, gsize size);
/* Follows that many links, each waiting for the last, and returns where it arrived. */
void *hr_chase(void *from, guint hops);

/* Takes that many of the processor's cycles, and does not touch memory. */
void hr_spin(guint cycles);
