/* A hash table from two 32-bit numbers to a third, which allocates nothing per entry. */
#pragma once

#include "base/common.h"

G_STATIC_ASSERT(sizeof(gpointer) >= sizeof(guint64));

static inline gpointer hr_pair_key(guint32 first, guint32 second)
{
    return GSIZE_TO_POINTER((gsize)first << 32 | second);
}

static inline guint hr_pair_hash(gconstpointer key)
{
    return GPOINTER_TO_SIZE(key) * G_GUINT64_CONSTANT(0x9e3779b97f4a7c15) >> 32;
}

static inline GHashTable *hr_pairs_new(void)
{
    return g_hash_table_new(hr_pair_hash, NULL);
}

/* FALSE if the pair had a value already. */
static inline gboolean hr_pairs_set(GHashTable *pairs, guint32 first, guint32 second, guint32 value)
{
    return g_hash_table_insert(pairs, hr_pair_key(first, second), GUINT_TO_POINTER(value + 1));
}

/* G_MAXUINT32 if the pair has none. */
static inline guint32 hr_pairs_get(GHashTable *pairs, guint32 first, guint32 second)
{
    return GPOINTER_TO_UINT(g_hash_table_lookup(pairs, hr_pair_key(first, second))) - 1;
}
