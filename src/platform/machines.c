/* Keeps one file for each machine, with its mapping and platforms. */
#include "platform/machines.h"

#include "base/file-set.h"
#include "base/text-file.h"
#include "platform/fields.h"
#include "platform/library.h"
#include "platform/xml.h"

#define VERSION 2
#define GROUP "Machine"

/* Enough of a SHA-256 to tell one user's machines apart. */
#define KEY_LENGTH 16

/* The first node's name without its numbers: "epeec04" and "epeec11" are both "epeec". */
static char *node_pattern(const char *node)
{
    g_auto(GStrv) parts = hr_split_words(node, G_CSET_DIGITS);
    return g_strjoinv("#", parts);
}

/* Depends on the trace alone, so that it is the same before and after a mapping is edited. */
static char *record_path(const HrOffer *offer, const char *node, GError **error)
{
    g_autoptr(HrMapping) recognised = hr_mapping_recognise(offer, error);
    if (!recognised)
        return NULL;

    g_autofree GStrv names = g_new0(char *, recognised->counters->len + 1);
    for (guint i = 0; i < recognised->counters->len; i++)
        names[i] = hr_mapping_counter(recognised, i)->name;
    hr_sort_names(names);
    g_autofree char *counters = g_strjoinv("\n", names);
    g_autofree char *nodes = node_pattern(node);
    g_autofree char *identity = g_strconcat(nodes, "\n", counters, NULL);
    g_autofree char *key = g_compute_checksum_for_string(G_CHECKSUM_SHA256, identity, -1);
    return g_strdup_printf("%s/headroom/machines/%.*s.ini", g_get_user_config_dir(), KEY_LENGTH,
                           key);
}

gboolean hr_machine_remember(const HrOffer *offer, const char *node, const HrMapping *mapping,
                             HrPlatform *const platforms[HR_CURVED_MEMORIES], GError **error)
{
    g_autofree char *path = record_path(offer, node, error);
    if (!path)
        return FALSE;

    g_autoptr(GKeyFile) record = g_key_file_new();
    g_autofree char *nodes = node_pattern(node);
    g_autofree char *mapping_text = hr_mapping_to_text(mapping);
    g_key_file_set_integer(record, GROUP, "Version", VERSION);
    g_key_file_set_string(record, GROUP, "Nodes", nodes);
    g_key_file_set_string(record, GROUP, "Mapping", mapping_text);
    g_key_file_set_boolean(record, GROUP, "SocketsStated", mapping->sockets_stated);
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        if (!platforms[memory])
            continue;
        const char *group = hr_memory_kind_name(memory);
        g_key_file_set_string(record, group, "Platform", platforms[memory]->spec);
        g_key_file_set_double(record, group, "ClockGHz", platforms[memory]->clock_ghz);
    }

    gsize size = 0;
    g_autofree char *text = g_key_file_to_data(record, &size, NULL);
    g_autofree char *folder = g_path_get_dirname(path);
    if (g_mkdir_with_parents(folder, 0700) != 0)
        return hr_fail_errno(error, folder);
    return hr_file_save(path, text, size, NULL, error);
}

static HrPlatform *recall_platform(GKeyFile *record, HrMemoryKind memory)
{
    const char *group = hr_memory_kind_name(memory);
    g_autofree char *spec = g_key_file_get_string(record, group, "Platform", NULL);
    double clock_ghz = g_key_file_get_double(record, group, "ClockGHz", NULL);
    if (!spec)
        return NULL;

    /* Loading it without the clock, where that gives the same, keeps what it says about that. */
    g_autoptr(HrPlatform) plain = hr_platform_find(spec, 0, NULL);
    HrPlatform *platform = plain && plain->clock_ghz == clock_ghz
                               ? g_steal_pointer(&plain)
                               : hr_platform_find(spec, clock_ghz, NULL);
    if (platform && platform->any_memory)
        platform->memory = memory;
    return platform;
}

/* Records of version 1 hold the rules' 64 bytes for a count of Xeon Max's HBM, which is twice too
 * many. */
static void correct_hbm(HrMapping *mapping)
{
    for (guint i = 0; i < mapping->counters->len; i++) {
        HrCounter *counter = hr_mapping_counter(mapping, i);
        if (g_strcmp0(counter->family, "spr_hbm") == 0 && counter->bytes_per_count == 64)
            counter->bytes_per_count = 32;
    }
}

HrMapping *hr_machine_recall(const HrOffer *offer, const char *node,
                             HrPlatform *platforms[HR_CURVED_MEMORIES], GError **error)
{
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        platforms[memory] = NULL;
    g_autofree char *path = record_path(offer, node, error);
    if (!path || !g_file_test(path, G_FILE_TEST_EXISTS))
        return NULL;
    g_autofree char *text = hr_text_file_read(path, HR_MAX_XML, error);
    if (!text)
        return NULL;

    g_autoptr(GKeyFile) record = g_key_file_new();
    int version = g_key_file_load_from_data(record, text, -1, G_KEY_FILE_NONE, NULL)
                      ? g_key_file_get_integer(record, GROUP, "Version", NULL)
                      : 0;
    g_autofree char *mapping_text = version >= 1 && version <= VERSION
                                        ? g_key_file_get_string(record, GROUP, "Mapping", NULL)
                                        : NULL;
    if (!mapping_text) {
        hr_fail(error, HR_ERROR_INPUT,
                _("%s, which holds your earlier choices for this machine, is damaged or comes from "
                  "a newer Headroom."),
                path);
        return NULL;
    }

    HrMapping *mapping = hr_mapping_new_from_text(offer, mapping_text, path, error);
    if (mapping)
        mapping->sockets_stated = g_key_file_get_boolean(record, GROUP, "SocketsStated", NULL);
    if (mapping && version == 1)
        correct_hbm(mapping);
    for (guint memory = 0; mapping && memory < HR_CURVED_MEMORIES; memory++)
        platforms[memory] = recall_platform(record, memory);
    return mapping;
}
