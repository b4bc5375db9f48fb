/* Loads the GSettings schema over a key file, and keeps the list of recent traces. */
#include "app/settings.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>

#define MAX_RECENT 8

static GSettings *settings;

/* The program's own copy of the schema, so that it runs from the build folder and under any
 * prefix. */
static GSettingsSchema *find_schema(void)
{
    g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
    g_autofree char *folder = g_path_get_dirname(program ? program : "");
    g_autofree char *built = g_build_filename(folder, "..", "data", NULL);
    g_autofree char *moved = g_build_filename(folder, "..", "share", "headroom", NULL);

    const char *places[] = {built, moved, HR_PKGDATADIR};
    for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
        g_autoptr(GSettingsSchemaSource) source =
            g_settings_schema_source_new_from_directory(places[i], NULL, FALSE, NULL);
        GSettingsSchema *schema =
            source ? g_settings_schema_source_lookup(source, HR_APP_ID, FALSE) : NULL;
        if (schema)
            return schema;
    }
    return NULL;
}

gboolean hr_settings_load(GError **error)
{
    g_autoptr(GSettingsSchema) schema = find_schema();
    if (!schema)
        return hr_fail(error, HR_ERROR_SYSTEM, _("%s is missing. Install Headroom again."),
                       HR_PKGDATADIR "/gschemas.compiled");

    g_autofree char *path =
        g_build_filename(g_get_user_config_dir(), "headroom", "settings.ini", NULL);
    g_autoptr(GSettingsBackend) backend =
        g_keyfile_settings_backend_new(path, g_settings_schema_get_path(schema), "Headroom");
    settings = g_settings_new_full(schema, backend, NULL);
    return TRUE;
}

GSettings *hr_settings(void)
{
    return settings;
}

GPtrArray *hr_recent_list(void)
{
    g_auto(GStrv) uris = g_settings_get_strv(settings, "recent");
    GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);
    for (GStrv uri = uris; *uri; uri++) {
        char *path = g_filename_from_uri(*uri, NULL, NULL);
        if (path)
            g_ptr_array_add(paths, path);
    }
    return paths;
}

void hr_recent_add(const char *path)
{
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    g_autofree char *latest = g_filename_to_uri(absolute, NULL, NULL);
    g_auto(GStrv) before = g_settings_get_strv(settings, "recent");

    const char *uris[MAX_RECENT + 1] = {latest};
    for (guint i = 0, n = 1; before[i] && n < MAX_RECENT; i++)
        if (!g_str_equal(before[i], latest))
            uris[n++] = before[i];
    g_settings_set_strv(settings, "recent", uris);
}
