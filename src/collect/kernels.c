#include "collect/kernels.h"

#define SPIN_UNROLL 8

/* One register on x86-64 and on Arm. A line gets one access: that moves all of it, keeps more lines
 * in flight than filling it would, and stops a processor from skipping the read before a store. */
typedef guint64 Vector __attribute__((vector_size(16)));

/* The next `lines` of a sweep through `size` bytes. */
static char *advance(char *start, gsize size, gsize *at, gsize lines)
{
    gsize from = *at + lines * HR_CACHE_LINE <= size ? *at : 0;
    *at = from + lines * HR_CACHE_LINE;
    return start + from;
}

void hr_sweep_run(HrSweep *sweep, guint blocks, guint stores, guint pause)
{
    const gsize half = sweep->size / 2 / HR_CACHE_LINE * HR_CACHE_LINE;
    const gsize loads = HR_SWEEP_BLOCK - stores;
    for (guint block = 0; block < blocks; block++) {
        char *from = advance(sweep->buffer, half, &sweep->load_at, loads);
        char *to = advance(sweep->buffer + half, half, &sweep->store_at, stores);
        for (gsize line = 0; line < loads; line++)
            (void)*(volatile Vector *)(from + line * HR_CACHE_LINE);
        /* Some processors drop a store of zeros over zeros. */
        for (gsize line = 0; line < stores; line++)
            *(volatile Vector *)(to + line * HR_CACHE_LINE) = (Vector){HR_GOLDEN, HR_GOLDEN};
        hr_spin(pause);
    }
}

/* Sattolo's shuffle, which leaves a single cycle. */
void hr_chase_link(char *buffer, gsize size)
{
    const gsize lines = size / HR_CACHE_LINE;
    for (gsize i = 0; i < lines; i++)
        *(void **)(buffer + i * HR_CACHE_LINE) = buffer + i * HR_CACHE_LINE;
    guint64 random = HR_GOLDEN;
    for (gsize i = lines - 1; i > 0; i--) {
        random ^= random << 13; /* Marsaglia's xorshift */
        random ^= random >> 7;
        random ^= random << 17;
        void **a = (void **)(buffer + i * HR_CACHE_LINE);
        void **b = (void **)(buffer + random % i * HR_CACHE_LINE);
        void *link = *a;
        *a = *b;
        *b = link;
    }
}

void *hr_chase(void *from, guint hops)
{
    for (guint i = 0; i < hops; i++)
        from = *(void *volatile *)from;
    return from;
}

/* Adding two registers takes one cycle everywhere. The empty statement hides their values from the
 * compiler, so each sum waits for the last. */
void hr_spin(guint cycles)
{
    guint64 sum = 0, step = 1;
    for (guint i = 0; i < cycles / SPIN_UNROLL; i++) {
#pragma GCC unroll 8
        for (guint j = 0; j < SPIN_UNROLL; j++) {
            __asm__ volatile("" : "+r"(sum), "+r"(step));
            sum += step;
        }
    }
}
