/* Numbers keys of a few whole words from 0, in the order in which they are first seen. It is asked
 * once per call and sample, which GHashTable is too slow for. */
#pragma once

#include "base/common.h"

#include <string.h>

/* Start it zeroed, and always give it keys of the same length. */
typedef struct {
    guint64 *keys;
    /* A key's number plus 1. The bits from `n_slots` up are its hash's, which spares reading the
     * keys of others. */
    guint32 *slots;
    guint32 n, n_slots;
} HrInterner;

void hr_interner_grow(HrInterner *interner, guint words);
void hr_interner_clear(HrInterner *interner);

static inline const guint64 *hr_interner_key(const HrInterner *interner, guint32 id, guint words)
{
    return interner->keys + (gsize)id * words;
}

static inline guint32 hr_interner_hash(const guint64 *key, guint words)
{
    guint64 hash = 0;
    for (guint i = 0; i < words; i++)
        hash = (hash << 7 | hash >> 57) + key[i];
    /* Multiplying first keeps the two halves of a pair from cancelling. */
    hash *= HR_GOLDEN;
    return (hash ^ hash >> 32) * HR_GOLDEN >> 32;
}

/* The slot that holds the key, or the empty one where it belongs. */
static inline guint32 *hr_interner_slot(const HrInterner *interner, const guint64 *key, guint words,
                                        guint32 hash)
{
    guint32 mask = interner->n_slots - 1;
    for (guint32 at = hash;; at++) {
        guint32 *slot = &interner->slots[at & mask];
        if (!*slot ||
            ((*slot ^ hash) <= mask && memcmp(hr_interner_key(interner, (*slot & mask) - 1, words),
                                              key, words * sizeof *key) == 0))
            return slot;
    }
}

static inline guint32 hr_intern(HrInterner *interner, const guint64 *key, guint words)
{
    if (G_UNLIKELY(interner->n == interner->n_slots / 2))
        hr_interner_grow(interner, words);

    guint32 hash = hr_interner_hash(key, words), mask = interner->n_slots - 1;
    guint32 *slot = hr_interner_slot(interner, key, words, hash);
    if (G_UNLIKELY(!*slot)) {
        memcpy(interner->keys + (gsize)interner->n * words, key, words * sizeof *key);
        *slot = (hash & ~mask) | ++interner->n;
    }
    return (*slot & mask) - 1;
}

/* For an interner whose keys are two numbers in one word, `high` in its upper half. */
static inline guint32 hr_intern_pair(HrInterner *interner, guint32 high, guint32 low)
{
    return hr_intern(interner, &(guint64){(guint64)high << 32 | low}, 1);
}

/* The number of such a key, or G_MAXUINT32 if it has none. */
static inline guint32 hr_interner_find_pair(const HrInterner *interner, guint32 high, guint32 low)
{
    guint64 key = (guint64)high << 32 | low;
    if (interner->n == 0)
        return G_MAXUINT32;
    return (*hr_interner_slot(interner, &key, 1, hr_interner_hash(&key, 1)) &
            (interner->n_slots - 1)) -
           1;
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrInterner, hr_interner_clear)
