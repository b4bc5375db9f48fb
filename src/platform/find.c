/* From what a user names to a platform. */
#include "platform/library.h"

#include "base/text-file.h"
#include "platform/curve-files.h"
#include "platform/fields.h"
#include "platform/launcher-config.h"
#include "platform/mlc.h"
#include "platform/platform.h"

static HrPlatform *read_text(const char *path, const char *text, double clock_ghz, GError **error)
{
    char first = text[strspn(text, " \t\r\n")];
    if (!first) {
        hr_fail(error, HR_ERROR_INPUT, _("%s is empty."), path);
        return NULL;
    }
    if (first == '<') {
        HrPlatform *platform = hr_platform_parse(text, path, error);
        if (platform)
            hr_platform_add_file(platform, path);
        return platform;
    }
    if (first != '{' && first != '[' && !g_str_has_suffix(path, ".json"))
        return hr_curves_read_file(path, text, NULL, clock_ghz, error);

    g_autoptr(JsonObject) object = hr_json_parse(text, path, error);
    if (!object)
        return NULL;
    return hr_config_is(object) ? hr_config_platform(object, path, clock_ghz, error)
                                : hr_curves_read_file(path, text, object, clock_ghz, error);
}

static HrPlatform *read_path(const char *path, const HrImport *import, GError **error)
{
    double clock_ghz = import->clock_ghz;
    if (g_file_test(path, G_FILE_TEST_IS_DIR))
        return hr_config_read_folder(path, clock_ghz, error);

    g_autofree char *text = hr_text_file_read(path, HR_MAX_PLATFORM_FILE, error);
    if (!text)
        return NULL;

    if (!strchr("<{", text[strspn(text, " \t\r\n")]) && hr_mlc_is(text))
        return hr_curves_read_mlc(path, text, clock_ghz, import->sockets, error);

    /* A file chooser picks files, so one file of a folder of curves stands for that folder. */
    g_autofree char *name = g_path_get_basename(path);
    g_autofree char *folder = g_path_get_dirname(path);
    gboolean part = g_str_has_suffix(name, ".txt") &&
                    (g_str_has_prefix(name, "bwlat_") || g_str_equal(name, "plotter.txt"));
    return part ? hr_config_read_folder(folder, clock_ghz, error)
                : read_text(path, text, clock_ghz, error);
}

static gboolean check_clock(double clock_ghz, GError **error)
{
    return clock_ghz == 0 || (clock_ghz >= HR_MIN_CLOCK_GHZ && clock_ghz <= HR_MAX_CLOCK_GHZ) ||
           hr_fail(error, HR_ERROR_USAGE, _("The clock is in GHz, from %g to %g; %g is not."),
                   HR_MIN_CLOCK_GHZ, HR_MAX_CLOCK_GHZ, clock_ghz);
}

/* An id for a platform from a file. */
static char *make_id(const HrPlatform *platform, const char *path)
{
    g_autofree char *name = NULL;
    if (platform->cpu_model && platform->memory_system && !g_str_has_suffix(path, ".xml"))
        name = g_strconcat(platform->cpu_model, "-", platform->memory_system, NULL);
    else
        name = g_str_has_suffix(path, ".xml") ? g_filename_display_basename(path)
                                              : g_strdup(platform->name);

    char *dot = strrchr(name, '.');
    if (dot && g_ascii_isalpha(dot[1]))
        *dot = '\0';
    return hr_id_from_name(name);
}

HrPlatform *hr_platform_read(const char *path, const HrImport *import, GError **error)
{
    double clock_ghz = import->clock_ghz;
    g_autofree char *absolute = g_canonicalize_filename(path, NULL);
    HrPlatform *platform =
        check_clock(clock_ghz, error) ? read_path(absolute, import, error) : NULL;
    if (!platform)
        return NULL;

    if (clock_ghz > 0)
        platform->clock_ghz = clock_ghz;
    if (!platform->id)
        platform->id = make_id(platform, absolute);
    g_free(platform->spec);
    platform->spec = g_steal_pointer(&absolute);
    return platform;
}

HrPlatform *hr_platform_find(const char *spec, double clock_ghz, GError **error)
{
    gboolean is_path = g_file_test(spec, G_FILE_TEST_EXISTS);
    g_autofree char *lower = g_ascii_strdown(spec, -1);
    const char *id = is_path || hr_library_has(spec) ? spec : lower;
    if (!hr_library_has(id)) {
        if (is_path)
            return hr_platform_read(spec, &(HrImport){.clock_ghz = clock_ghz}, error);
        hr_fail(error, HR_ERROR_INPUT,
                _("“%s” is neither a platform nor a file or folder. “headroom-cli platforms” lists "
                  "the platforms."),
                spec);
        return NULL;
    }

    HrPlatform *platform = check_clock(clock_ghz, error) ? hr_library_load(id, error) : NULL;
    if (platform && clock_ghz > 0)
        platform->clock_ghz = clock_ghz;
    if (platform && is_path)
        hr_notices_add(platform->notices, "platform-id",
                       _("“%s” is taken as the platform with that id. For the file or folder of "
                         "that name, write ./%s."),
                       id, id);
    return platform;
}
