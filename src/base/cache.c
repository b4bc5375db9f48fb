/* Builds each cached value once, while the threads that want it wait. */
#include "base/cache.h"

/* How soon a waiting thread notices that it is cancelled. */
#define PATIENCE (20 * G_TIME_SPAN_MILLISECOND)

typedef struct {
    const HrCached *kind;
    guint number;
    gboolean building;
    gpointer value; /* NULL until it is built */
    char *variant;
} Entry;

struct HrCache {
    GMutex lock;
    GCond built;
    GPtrArray *entries; /* a few dozen at most */
};

static void entry_free(gpointer data)
{
    Entry *entry = data;
    g_clear_pointer(&entry->value, entry->kind->free);
    g_free(entry->variant);
    g_free(entry);
}

HrCache *hr_cache_new(void)
{
    HrCache *cache = g_new(HrCache, 1);
    g_mutex_init(&cache->lock);
    g_cond_init(&cache->built);
    cache->entries = g_ptr_array_new_with_free_func(entry_free);
    return cache;
}

void hr_cache_free(HrCache *cache)
{
    g_ptr_array_unref(cache->entries);
    g_cond_clear(&cache->built);
    g_mutex_clear(&cache->lock);
    g_free(cache);
}

static Entry *find_entry(HrCache *cache, const HrCached *kind, guint number)
{
    for (guint i = 0; i < cache->entries->len; i++) {
        Entry *entry = cache->entries->pdata[i];
        if (entry->kind == kind && entry->number == number)
            return entry;
    }
    g_ptr_array_add(cache->entries, g_memdup2(&(Entry){kind, number}, sizeof(Entry)));
    return cache->entries->pdata[cache->entries->len - 1];
}

gpointer hr_cache_get_variant(HrCache *cache, const HrCached *kind, guint number,
                              const char *variant, gconstpointer from, GCancellable *cancellable,
                              GError **error)
{
    G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&cache->lock);
    Entry *entry = find_entry(cache, kind, number);
    while (entry->building) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return NULL;
        g_cond_wait_until(&cache->built, &cache->lock, g_get_monotonic_time() + PATIENCE);
    }
    if (!entry->value || g_strcmp0(entry->variant, variant) != 0) {
        g_clear_pointer(&entry->value, kind->free);
        g_free(entry->variant);
        entry->variant = g_strdup(variant);
        entry->building = TRUE;
        g_mutex_unlock(&cache->lock);
        gpointer value = kind->build(from, number, cancellable, error);
        g_mutex_lock(&cache->lock);
        entry->value = value;
        entry->building = FALSE;
        g_cond_broadcast(&cache->built);
    }
    return entry->value && variant ? g_atomic_rc_box_acquire(entry->value) : entry->value;
}

gpointer hr_cache_get(HrCache *cache, const HrCached *kind, guint number, gconstpointer from,
                      GCancellable *cancellable, GError **error)
{
    return hr_cache_get_variant(cache, kind, number, NULL, from, cancellable, error);
}
