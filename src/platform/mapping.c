/* Keeps a mapping's counters, and answers what they measure. */
#include "platform/mapping.h"

#include "base/order.h"

static void counter_clear(gpointer data)
{
    HrCounter *counter = data;
    g_free(counter->name);
    g_free(counter->family);
    g_free(counter->reason);
}

HrMapping *hr_mapping_new_empty(const char *owner)
{
    HrMapping *mapping = g_new0(HrMapping, 1);
    mapping->counters = g_array_new(FALSE, FALSE, sizeof(HrCounter));
    g_array_set_clear_func(mapping->counters, counter_clear);
    mapping->owner = g_strdup(owner);
    mapping->write_share = NAN;
    mapping->dead = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL);
    mapping->notices = hr_notices_new();
    return mapping;
}

static void add_dead(gpointer key, gpointer value, gpointer dead)
{
    g_hash_table_add(dead, g_memdup2(key, sizeof(guint64)));
}

HrMapping *hr_mapping_copy(const HrMapping *mapping)
{
    HrMapping *copy = hr_mapping_new_empty(mapping->owner);
    for (guint i = 0; i < mapping->counters->len; i++) {
        HrCounter counter = *hr_mapping_counter(mapping, i);
        counter.name = g_strdup(counter.name);
        counter.family = g_strdup(counter.family);
        counter.reason = g_strdup(counter.reason);
        g_array_append_val(copy->counters, counter);
    }
    copy->write_share = mapping->write_share;
    copy->path = g_strdup(mapping->path);
    copy->sockets_stated = mapping->sockets_stated;
    copy->sockets = mapping->sockets;
    copy->cores = mapping->cores;
    copy->doubt = g_strdup(mapping->doubt);
    g_hash_table_foreach(mapping->dead, add_dead, copy->dead);
    memcpy(copy->live_channels, mapping->live_channels, sizeof copy->live_channels);
    hr_notices_extend(copy->notices, mapping->notices);
    return copy;
}

void hr_mapping_free(HrMapping *mapping)
{
    g_array_unref(mapping->counters);
    g_ptr_array_unref(mapping->notices);
    g_free(mapping->owner);
    g_free(mapping->path);
    g_free(mapping->doubt);
    g_hash_table_unref(mapping->dead);
    g_free(mapping);
}

HrCounter *hr_mapping_find(const HrMapping *mapping, guint32 id)
{
    for (guint i = 0; i < mapping->counters->len; i++)
        if (hr_mapping_counter(mapping, i)->id == id)
            return hr_mapping_counter(mapping, i);
    return NULL;
}

HrCounter *hr_mapping_ensure(HrMapping *mapping, const HrCounterName *offered)
{
    HrCounter *present = hr_mapping_find(mapping, offered->id);
    if (present)
        return present;

    HrCounter counter = {
        .id = offered->id,
        .name = g_strdup(offered->name),
        .cumulative = offered->total_of != NULL,
        .reason = g_strdup(_("No rule knows this counter.")),
        .bytes_per_count = HR_CACHE_LINE,
        .cpu = -1,
    };
    g_array_append_val(mapping->counters, counter);
    return hr_mapping_counter(mapping, mapping->counters->len - 1);
}

void hr_counter_use(HrCounter *counter)
{
    counter->used = TRUE;
    counter->duplicate = FALSE;
    g_clear_pointer(&counter->reason, g_free);
}

void hr_counter_leave_out(HrCounter *counter, const char *reason)
{
    hr_counter_use(counter);
    counter->used = FALSE;
    counter->reason = g_strdup(reason);
}

gboolean hr_mapping_needs_write_share(const HrMapping *mapping)
{
    for (guint i = 0; i < mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(mapping, i);
        if (counter->used && counter->direction == HR_DIRECTION_BOTH &&
            counter->memory != HR_MEMORY_LINK)
            return TRUE;
    }
    return FALSE;
}

guint hr_mapping_count_sockets(const HrMapping *mapping)
{
    guint n = 0;
    for (guint i = 0; i < mapping->counters->len; i++)
        if (hr_mapping_counter(mapping, i)->used)
            n = MAX(n, hr_mapping_counter(mapping, i)->socket + 1);
    return n;
}

gboolean hr_mapping_sums_sockets(const HrMapping *mapping)
{
    for (guint i = 0; i < mapping->counters->len; i++)
        if (hr_mapping_counter(mapping, i)->used &&
            hr_mapping_counter(mapping, i)->extent == HR_EXTENT_NODE)
            return TRUE;
    return FALSE;
}

gboolean hr_mapping_check_sum(const HrMapping *mapping, GError **error)
{
    return mapping->sockets > 0 || !hr_mapping_sums_sockets(mapping) ||
           hr_fail(
               error, HR_ERROR_CHOICE,
               _("%s adds up the traffic of a node’s sockets without saying how many there "
                 "are, and curves describe one socket. State the number with --node-sockets N."),
               mapping->owner);
}

gboolean hr_mapping_has(const HrMapping *mapping, HrMemoryKind memory)
{
    for (guint i = 0; i < mapping->counters->len; i++)
        if (hr_mapping_counter(mapping, i)->used &&
            hr_mapping_counter(mapping, i)->memory == memory)
            return TRUE;
    return FALSE;
}

gboolean hr_mapping_has_memory(const HrMapping *mapping)
{
    return hr_mapping_has(mapping, HR_MEMORY_DDR) || hr_mapping_has(mapping, HR_MEMORY_HBM);
}

gboolean hr_mapping_is_dead(const HrMapping *mapping, guint node, const HrCounter *counter)
{
    return g_hash_table_contains(mapping->dead, &(guint64){(guint64)node << 32 | counter->id});
}

void hr_mapping_set_dead(HrMapping *mapping, guint node, const HrCounter *counter)
{
    add_dead(&(guint64){(guint64)node << 32 | counter->id}, NULL, mapping->dead);
}

static int compare_cpus(gconstpointer a, gconstpointer b)
{
    return HR_COMPARE(*(const int *)a, *(const int *)b);
}

GArray *hr_mapping_cpus(const HrMapping *mapping)
{
    GArray *cpus = g_array_new(FALSE, FALSE, sizeof(int));
    for (guint i = 0; i < mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(mapping, i);
        if ((counter->used || counter->duplicate) && counter->cpu >= 0 &&
            !g_array_binary_search(cpus, &counter->cpu, compare_cpus, NULL))
            g_array_sort(g_array_append_val(cpus, counter->cpu), compare_cpus);
    }
    return cpus;
}

static gboolean check_counter(const HrCounter *counter, GError **error)
{
    if (counter->cumulative)
        return hr_fail(error, HR_ERROR_INPUT,
                       _("“%s” is a running total, not traffic. Use the counter without "
                         "“Absolute”."),
                       counter->name);
    if (counter->bytes_per_count == 0 || !(fabs(counter->bytes_per_count) <= HR_MAX_COUNT_BYTES))
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%g bytes per count is impossible for “%s”. Give its size, or leave it "
                         "out."),
                       counter->bytes_per_count, counter->name);
    if (counter->socket >= HR_MAX_SOCKETS || counter->channel >= HR_MAX_CHANNELS)
        return hr_fail(error, HR_ERROR_LIMIT,
                       _("“%s” is past the limit of %d sockets, or of %d channels in each."),
                       counter->name, HR_MAX_SOCKETS, HR_MAX_CHANNELS);
    return TRUE;
}

gboolean hr_mapping_check(const HrMapping *mapping, GError **error)
{
    for (guint i = 0; i < mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(mapping, i);
        if (counter->used && !check_counter(counter, error))
            return FALSE;
    }
    return !mapping->doubt ||
           hr_fail(error, HR_ERROR_CHOICE,
                   _("%s: %s State how many sockets a node has with --node-sockets N, or give "
                     "its --topology."),
                   mapping->owner, mapping->doubt);
}
