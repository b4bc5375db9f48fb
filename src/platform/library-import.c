/* Reads a platform from wherever the user names it, and stores it in their library. */
#include "platform/library.h"

#include "platform/fields.h"

/* Leaves room in an id for a number. */
#define MAX_STEM 60

static gboolean apply_import(HrPlatform *platform, const HrImport *import, GError **error)
{
    if (import->like) {
        g_autoptr(HrPlatform) like = hr_platform_find(import->like, 0, error);
        if (!like)
            return FALSE;
        hr_platform_inherit(platform, like);
    }
    if (import->name && *import->name) {
        g_free(platform->name);
        platform->name = g_utf8_make_valid(import->name, -1);
    }
    return TRUE;
}

static HrPlatform *keep(const char *id, const HrPlatform *platform, gboolean replace,
                        GError **error)
{
    HrPlatform *stored =
        hr_library_store(id, platform, replace, error) ? hr_library_load(id, error) : NULL;
    if (stored)
        hr_notices_extend(stored->notices, platform->notices);
    return stored;
}

HrPlatform *hr_library_import(const char *spec, const HrImport *import, GError **error)
{
    g_autoptr(HrPlatform) platform = g_file_test(spec, G_FILE_TEST_EXISTS)
                                         ? hr_platform_read(spec, import, error)
                                         : hr_platform_find(spec, import->clock_ghz, error);
    if (!platform || !apply_import(platform, import, error))
        return NULL;

    const char *suffix = !hr_library_is_built_in(platform->id) ? ""
                         : platform->measured                  ? "-measured"
                                                               : "-copy";
    g_autofree char *id =
        import->id ? g_strdup(import->id) : g_strconcat(platform->id, suffix, NULL);
    return keep(id, platform, import->replace, error);
}

gboolean hr_library_check(const HrImport *import, GError **error)
{
    g_autoptr(HrPlatform) trial = hr_platform_new();
    return apply_import(trial, import, error) &&
           (!import->id || hr_library_check_id(import->id, import->replace, error));
}

HrPlatform *hr_library_add(HrPlatform *platform, const HrImport *import, GError **error)
{
    if (!apply_import(platform, import, error))
        return NULL;
    g_autofree char *stem = hr_id_from_name(platform->name);
    g_autofree char *id =
        import->id ? g_strdup(import->id) : g_strdup_printf("%.*s", MAX_STEM, stem);
    for (guint n = 2; !import->id && !hr_library_check_id(id, import->replace, NULL); n++) {
        g_free(id);
        id = g_strdup_printf("%.*s-%u", MAX_STEM, stem, n);
    }
    return keep(id, platform, import->replace, error);
}
