/* Checks a config's keys, and finds the platform or folder of curves that they name. */
#include "platform/launcher-config.h"

#include "platform/curve-files.h"
#include "platform/fields.h"
#include "platform/library.h"

#define CHECKOUT_CURVES "../data/bw_lat_curves"
#define LATENCY_TOLERANCE                                                                          \
    0.2 /* a larger difference from the built-in model suggests a wrong clock */
#define MAX_LINE_BYTES 65536

/* A member as text, or NULL. Kunpeng's model, 920, is easily typed as a number. */
static char *get_text(JsonObject *object, const char *key)
{
    JsonNode *node = json_object_get_member(object, key);
    if (!node || !JSON_NODE_HOLDS_VALUE(node))
        return NULL;
    if (json_node_get_value_type(node) == G_TYPE_STRING)
        return g_strstrip(json_node_dup_string(node));
    return json_to_string(node, FALSE);
}

static gboolean get_number(JsonObject *object, const char *key, double min, double max,
                           double *value, const char *path, GError **error)
{
    JsonNode *node = json_object_get_member(object, key);
    if (node && !(hr_json_number(node, value) && *value >= min && *value <= max))
        return hr_fail(error, HR_ERROR_INPUT, _("%s: “%s” must be a number from %g to %g."), path,
                       key, min, max);
    return TRUE;
}

static gboolean has_machine_key(JsonObject *object)
{
    return json_object_has_member(object, "cpu_model") ||
           json_object_has_member(object, "memory_system");
}

gboolean hr_config_is(JsonObject *object)
{
    return json_object_has_member(object, "platform") || has_machine_key(object);
}

/* A key that is passed over would leave its figure at a default, and the results wrong. */
static gboolean check_keys(JsonObject *object, const char *path, GError **error)
{
    static const char *const known[] = {"platform",     "cpu_model",        "memory_system",
                                        "cpu_freq_ghz", "cache_line_bytes", NULL};
    g_autoptr(GList) keys = json_object_get_members(object);
    for (const GList *key = keys; key; key = key->next) {
        if (g_strv_contains(known, key->data))
            continue;
        g_autofree char *list = g_strjoinv(", ", (GStrv)known);
        return hr_fail(error, HR_ERROR_INPUT, _("%s: A config has no key “%.60s”. It takes: %s."),
                       path, (const char *)key->data, list);
    }
    if (json_object_has_member(object, "platform") && has_machine_key(object))
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s: Give either “platform”, or “cpu_model” and “memory_system”."), path);
    return TRUE;
}

gboolean hr_config_asks(JsonObject *object)
{
    g_autofree char *id = get_text(object, "platform");
    return g_strcmp0(id, HR_ASK_ID) == 0 && check_keys(object, "", NULL);
}

static gboolean same_key(const char *a, const char *b)
{
    return a && b && g_ascii_strcasecmp(a, b) == 0;
}

/* The first of `platforms` with those keys, or NULL. */
static HrPlatform *with_keys(GPtrArray *platforms, const char *cpu_model, const char *memory_system)
{
    for (guint i = 0; i < platforms->len; i++) {
        HrPlatform *platform = platforms->pdata[i];
        if (same_key(platform->cpu_model, cpu_model) &&
            same_key(platform->memory_system, memory_system))
            return platform;
    }
    return NULL;
}

static void identify(HrPlatform *platform)
{
    if (!platform->cpu_model)
        return;
    g_autoptr(GPtrArray) models = hr_library_built_in();
    const HrPlatform *model = with_keys(models, platform->cpu_model, platform->memory_system);
    if (!model)
        return;

    hr_platform_inherit(platform, model);
    g_free(platform->name);
    platform->name = g_strdup(model->name);
    platform->credit = g_strdup(model->credit);

    double found = hr_platform_unloaded_latency(platform);
    double expected = hr_platform_unloaded_latency(model);
    if (fabs(found / expected - 1) > LATENCY_TOLERANCE)
        hr_notices_add(platform->notices, "config-clock",
                       _("At %g GHz, these curves put the unloaded latency at %.0f ns, but %.0f ns "
                         "was measured on this processor. A clock of %.2f GHz would fit: change "
                         "cpu_freq_ghz in the config, or give --clock."),
                       platform->clock_ghz, found, expected,
                       platform->clock_ghz * found / expected);
}

HrPlatform *hr_config_read_folder(const char *path, double clock_ghz, GError **error)
{
    HrPlatform *platform = hr_curves_read_folder(path, clock_ghz, error);
    if (platform)
        identify(platform);
    return platform;
}

/* The folder of curves beside a config in a Mess-Paraver checkout, or NULL. */
static char *checkout_folder(const char *path, const char *cpu_model, const char *memory_system)
{
    g_autofree char *configs = g_path_get_dirname(path);
    g_autofree char *parent = g_build_filename(configs, CHECKOUT_CURVES, NULL);
    g_auto(GStrv) names = hr_folder_names(parent, NULL);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *model = NULL, *memory = NULL;
        if (hr_curves_folder_keys(*name, &model, &memory) && same_key(model, cpu_model) &&
            same_key(memory, memory_system)) {
            g_autofree char *folder = g_build_filename(parent, *name, NULL);
            return realpath(folder, NULL);
        }
    }
    return NULL;
}

static HrPlatform *find_by_keys(JsonObject *object, const char *path, double clock_ghz,
                                GError **error)
{
    g_autofree char *cpu_model = get_text(object, "cpu_model");
    g_autofree char *memory_system = get_text(object, "memory_system");
    if (!cpu_model || !memory_system) {
        hr_fail(error, HR_ERROR_INPUT, _("%s needs both “cpu_model” and “memory_system”."), path);
        return NULL;
    }

    g_autofree char *folder = checkout_folder(path, cpu_model, memory_system);
    if (folder)
        return hr_config_read_folder(folder, clock_ghz, error);

    g_autoptr(HrNotices) notices = hr_notices_new();
    g_autoptr(GPtrArray) all = hr_library_list(notices);
    HrPlatform *platform = with_keys(all, cpu_model, memory_system);
    if (!platform) {
        hr_fail(error, HR_ERROR_INPUT,
                _("%s: There are no curves for the processor “%s” with the memory “%s”. Import "
                  "them with “headroom-cli platforms import”, or choose one of the platforms that "
                  "“headroom-cli platforms” lists."),
                path, cpu_model, memory_system);
        return NULL;
    }
    hr_notices_extend(platform->notices, notices);
    if (platform->files[0])
        hr_notices_add(
            platform->notices, "config-imported",
            _("The config’s processor and memory are those of your platform “%s”, which is used."),
            platform->id);
    return hr_platform_ref(platform);
}

static HrPlatform *find_by_id(JsonObject *object, const char *path, GError **error)
{
    g_autofree char *id = get_text(object, "platform");
    if (id && hr_library_has(id))
        return hr_library_load(id, error);
    hr_fail(error, hr_config_asks(object) ? HR_ERROR_CHOICE : HR_ERROR_INPUT,
            _("%s names no platform that Headroom has. “headroom-cli platforms” lists them."),
            path);
    return NULL;
}

HrPlatform *hr_config_platform(JsonObject *object, const char *path, double clock_ghz,
                               GError **error)
{
    double bytes = 0;
    if (!check_keys(object, path, error) ||
        (clock_ghz == 0 && !get_number(object, "cpu_freq_ghz", HR_MIN_CLOCK_GHZ, HR_MAX_CLOCK_GHZ,
                                       &clock_ghz, path, error)) ||
        !get_number(object, "cache_line_bytes", 1, MAX_LINE_BYTES, &bytes, path, error))
        return NULL;

    HrPlatform *platform = json_object_has_member(object, "platform")
                               ? find_by_id(object, path, error)
                               : find_by_keys(object, path, clock_ghz, error);
    if (!platform)
        return NULL;
    if (clock_ghz > 0)
        platform->clock_ghz = clock_ghz;
    platform->bytes_per_count = bytes;
    hr_platform_add_file(platform, path);
    return platform;
}
