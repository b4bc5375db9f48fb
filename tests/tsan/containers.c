/* What GLib reads, writes and frees for our code. A use of a container counts as an access to its
 * first byte, so two threads that share one without a lock are found. */
#include "wrapper.h"

#include <stdlib.h>

void __tsan_read1(void *address);
void __tsan_write1(void *address);

/* Wraps a function that reads or writes its first parameter, `self`. */
#define USES(access, Type, name, arguments, ...)                                                   \
    WRAPPER(Type, name, __VA_ARGS__)                                                               \
    {                                                                                              \
        __tsan_##access##1(self);                                                                  \
        return __real_##name arguments;                                                            \
    }

USES(read, gpointer, g_hash_table_lookup, (self, key), GHashTable *self, gconstpointer key)
USES(read, gboolean, g_hash_table_contains, (self, key), GHashTable *self, gconstpointer key)
USES(write, gboolean, g_hash_table_add, (self, key), GHashTable *self, gpointer key)
USES(write, gboolean, g_hash_table_remove, (self, key), GHashTable *self, gconstpointer key)
USES(write, gboolean, g_hash_table_insert, (self, key, value), GHashTable *self, gpointer key,
     gpointer value)
USES(write, GArray *, g_array_append_vals, (self, items, n), GArray *self, gconstpointer items,
     guint n)
USES(write, GArray *, g_array_set_size, (self, n), GArray *self, guint n)
USES(write, void, g_array_sort, (self, compare), GArray *self, GCompareFunc compare)
USES(write, void, g_ptr_array_add, (self, item), GPtrArray *self, gpointer item)
USES(write, void, g_ptr_array_sort, (self, compare), GPtrArray *self, GCompareFunc compare)
USES(write, GString *, g_string_append, (self, text), GString *self, const char *text)

/* Called from here, it is checked whatever libraries.supp says. */
WRAPPER(void, g_free, gpointer memory)
{
    free(memory);
}
