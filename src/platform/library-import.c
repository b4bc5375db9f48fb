/* Reads a platform from wherever the user names it, and stores it in their library. */
#include "platform/library.h"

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

HrPlatform *hr_library_import(const char *spec, const HrImport *import, GError **error)
{
    g_autoptr(HrPlatform) platform = g_file_test(spec, G_FILE_TEST_EXISTS)
                                         ? hr_platform_read(spec, import->clock_ghz, error)
                                         : hr_platform_find(spec, import->clock_ghz, error);
    if (!platform || !apply_import(platform, import, error))
        return NULL;

    const char *suffix = !hr_library_is_built_in(platform->id) ? ""
                         : platform->measured                  ? "-measured"
                                                               : "-copy";
    g_autofree char *id =
        import->id ? g_strdup(import->id) : g_strconcat(platform->id, suffix, NULL);
    if (!hr_library_store(id, platform, import->replace, error))
        return NULL;

    HrPlatform *stored = hr_library_load(id, error);
    if (stored)
        hr_notices_extend(stored->notices, platform->notices);
    return stored;
}
