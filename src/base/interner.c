/* Grows and frees an interner's hash table. */
#include "base/interner.h"

void hr_interner_grow(HrInterner *interner, guint words)
{
    interner->n_slots = MAX(64, interner->n_slots * 2);
    interner->keys = g_renew(guint64, interner->keys, (gsize)interner->n_slots / 2 * words);
    g_free(interner->slots);
    interner->slots = g_new0(guint32, interner->n_slots);
    for (guint32 id = 0; id < interner->n; id++)
        *hr_interner_slot(interner, hr_interner_key(interner, id, words), words) = id + 1;
}

void hr_interner_clear(HrInterner *interner)
{
    g_free(interner->keys);
    g_free(interner->slots);
    *interner = (HrInterner){0};
}
