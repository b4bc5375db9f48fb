/* Values that are slow to make and that several threads may want at once. */
#pragma once

#include "base/common.h"

typedef struct HrCache HrCache;

/* One kind of value. */
typedef struct {
    /* Returns NULL, with an error, if it fails or is cancelled. It may ask the cache for others. */
    gpointer (*build)(gconstpointer from, guint number, GCancellable *cancellable, GError **error);
    GDestroyNotify free; /* must not use other cached values, which may be gone */
} HrCached;

HrCache *hr_cache_new(void);
void hr_cache_free(HrCache *cache);

/* The kind's value of that number, which lives as long as the cache. The first thread to ask builds
 * it from `from`, and the others wait. A failure is not kept, so the next to ask tries again. */
gpointer hr_cache_get(HrCache *cache, const HrCached *kind, guint number, gconstpointer from,
                      GCancellable *cancellable, GError **error);
/* For a value that also depends on options, spelled out in `variant`. Only the latest is kept, so
 * it must be a g_atomic_rc_box, and the caller gets a reference. */
gpointer hr_cache_get_variant(HrCache *cache, const HrCached *kind, guint number,
                              const char *variant, gconstpointer from, GCancellable *cancellable,
                              GError **error);
