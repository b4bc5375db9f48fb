/* Grows and frees an interner's hash table. */
#include "base/interner.h"

void hr_interner_grow(HrInterner *interner, guint words)
{
    interner->n_slots = MAX(64, interner->n_slots * 2);
    interner->keys = g_renew(guint64, interner->keys, (gsize)interner->n_slots / 2 * words);
    g_free(interner->slots);
    interner->slots = g_new0(guint32, interner->n_slots);
    guint32 mask = interner->n_slots - 1;
    for (guint32 id = 0; id < interner->n; id++) {
        guint32 hash = hr_interner_hash(hr_interner_key(interner, id, words), words), at = hash;
        while (interner->slots[at & mask])
            at++;
        interner->slots[at & mask] = (hash & ~mask) | (id + 1);
    }
}

void hr_interner_clear(HrInterner *interner)
{
    g_free(interner->keys);
    g_free(interner->slots);
    *interner = (HrInterner){0};
}
