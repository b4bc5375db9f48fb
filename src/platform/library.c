/* Loads, lists and stores the platforms that have an id. */
#include "platform/library.h"

#include "base/file-set.h"
#include "base/text-file.h"
#include "platform/builtin.h"
#include "platform/fields.h"
#include "platform/platform.h"

#define SUFFIX ".xml"
#define MAX_ID 100

char *hr_library_folder(void)
{
    return g_build_filename(g_get_user_data_dir(), "headroom", "platforms", NULL);
}

static gboolean is_id(const char *id)
{
    return g_ascii_isalnum(*id) && strlen(id) <= MAX_ID && !g_str_equal(id, HR_ASK_ID) &&
           id[strspn(id, G_CSET_A_2_Z G_CSET_a_2_z G_CSET_DIGITS "-_.+")] == '\0';
}

static char *user_path(const char *id)
{
    g_autofree char *folder = hr_library_folder();
    return g_strconcat(folder, G_DIR_SEPARATOR_S, id, SUFFIX, NULL);
}

static gboolean user_has(const char *id)
{
    g_autofree char *path = user_path(id);
    return g_file_test(path, G_FILE_TEST_EXISTS);
}

static const char *built_in_text(const char *id)
{
    g_autofree char *path = g_strconcat("platforms/", id, SUFFIX, NULL);
    return hr_builtin_text(path);
}

gboolean hr_library_is_built_in(const char *id)
{
    return built_in_text(id) != NULL;
}

gboolean hr_library_has(const char *id)
{
    return is_id(id) && (built_in_text(id) || user_has(id));
}

static HrPlatform *parse(const char *id, const char *text, const char *name, GError **error)
{
    HrPlatform *platform = hr_platform_parse(text, name, error);
    if (platform) {
        platform->id = g_strdup(id);
        platform->spec = g_strdup(id);
    }
    return platform;
}

HrPlatform *hr_library_load(const char *id, GError **error)
{
    if (!user_has(id) && built_in_text(id))
        return parse(id, built_in_text(id), id, error);

    g_autofree char *path = user_path(id);
    g_autofree char *text = hr_text_file_read(path, HR_MAX_PLATFORM_FILE, error);
    HrPlatform *platform = text ? parse(id, text, path, error) : NULL;
    if (platform)
        hr_platform_add_file(platform, path);
    return platform;
}

static GPtrArray *new_list(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)hr_platform_unref);
}

static void add_built_in(GPtrArray *list, gboolean replaced_too)
{
    g_auto(GStrv) ids = hr_builtin_platform_ids();
    for (GStrv id = ids; *id; id++)
        if (replaced_too || !user_has(*id))
            g_ptr_array_add(list, parse(*id, built_in_text(*id), *id, NULL));
}

GPtrArray *hr_library_built_in(void)
{
    GPtrArray *list = new_list();
    add_built_in(list, TRUE);
    return list;
}

static gboolean check_id(const char *id, GError **error)
{
    return is_id(id) ||
           hr_fail(error, HR_ERROR_USAGE,
                   _("“%s” cannot be a platform’s id. Use letters, digits and hyphens."), id);
}

GPtrArray *hr_library_list(HrNotices *notices)
{
    GPtrArray *list = new_list();
    g_autofree char *folder = hr_library_folder();
    g_auto(GStrv) names = hr_folder_names(folder, NULL);
    for (GStrv name = names; name && *name; name++) {
        if (!g_str_has_suffix(*name, SUFFIX))
            continue;
        g_autofree char *id = g_strndup(*name, strlen(*name) - strlen(SUFFIX));
        g_autoptr(GError) error = NULL;
        HrPlatform *platform = check_id(id, &error) ? hr_library_load(id, &error) : NULL;
        if (platform)
            g_ptr_array_add(list, platform);
        else if (notices)
            hr_notices_add(notices, "platform-unreadable",
                           _("One of your platforms is left out. %s"), error->message);
    }
    add_built_in(list, FALSE);
    return list;
}

static gboolean check_free(const char *id, const char *text, gboolean replace, GError **error)
{
    if (built_in_text(id))
        return hr_fail(error, HR_ERROR_CHOICE,
                       _("“%s” is a built-in platform. Give the new one another id with --id."),
                       id);

    g_autofree char *path = user_path(id);
    g_autofree char *old = hr_text_file_read(path, HR_MAX_PLATFORM_FILE, NULL);
    return replace || !user_has(id) || (old && g_strcmp0(old, text) == 0) ||
           hr_fail(error, HR_ERROR_CHOICE,
                   _("You already have a different platform called “%s”. Give the new one another "
                     "id with --id, or overwrite the old one with --replace."),
                   id);
}

gboolean hr_library_check_id(const char *id, gboolean replace, GError **error)
{
    return check_id(id, error) && check_free(id, NULL, replace, error);
}

gboolean hr_library_store(const char *id, const HrPlatform *platform, gboolean replace,
                          GError **error)
{
    g_autofree char *text = hr_platform_to_text(platform);
    g_autofree char *folder = hr_library_folder();
    g_autofree char *path = user_path(id);
    if (!check_id(id, error) || !check_free(id, text, replace, error))
        return FALSE;
    if (strlen(text) > HR_MAX_PLATFORM_FILE)
        return hr_fail(error, HR_ERROR_LIMIT, _("%s has too many points for a platform file."),
                       platform->spec);

    /* What cannot be read back, such as a name with a control character, is not stored. */
    g_autoptr(HrPlatform) again = hr_platform_parse(text, path, error);
    if (!again)
        return FALSE;
    if (g_mkdir_with_parents(folder, 0777) != 0)
        return hr_fail_errno(error, folder);
    return hr_file_save(path, text, strlen(text), NULL, error);
}
