#include "platform/choice.h"

#include "base/text-file.h"
#include "platform/launcher-config.h"

typedef struct {
    HrPlatform *of[HR_CURVED_MEMORIES];
} Chosen;

static void chosen_clear(Chosen *chosen)
{
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        g_clear_pointer(&chosen->of[memory], hr_platform_unref);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Chosen, chosen_clear)

static gboolean counts(const HrCounter *counter, HrMemoryKind memory)
{
    return counter->used && counter->memory == memory;
}

/* The family of the first counter of that memory that has one and is not listed, or NULL. */
static const char *other_family(const HrMapping *mapping, HrMemoryKind memory, GStrv listed)
{
    for (guint i = 0; i < mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(mapping, i);
        if (counts(counter, memory) && counter->family &&
            !(listed && g_strv_contains((const char *const *)listed, counter->family)))
            return counter->family;
    }
    return NULL;
}

HrFit hr_platform_fit(const HrPlatform *platform, const HrMapping *mapping)
{
    if (!hr_mapping_has(mapping, platform->memory))
        return platform->any_memory ? HR_FIT_UNKNOWN : HR_FIT_NO;
    if (!platform->families[0] || !other_family(mapping, platform->memory, NULL))
        return HR_FIT_UNKNOWN;
    return other_family(mapping, platform->memory, platform->families) ? HR_FIT_NO : HR_FIT_YES;
}

GPtrArray *hr_platforms_fitting(const HrMapping *mapping, HrNotices *notices)
{
    GPtrArray *list = hr_library_list(notices);
    for (guint i = list->len; i-- > 0;)
        if (hr_platform_fit(list->pdata[i], mapping) != HR_FIT_YES)
            g_ptr_array_remove_index(list, i);
    return list;
}

static GPtrArray *candidates(HrMapping *mapping, HrMemoryKind memory)
{
    GPtrArray *list = hr_platforms_fitting(mapping, mapping->notices);
    for (guint i = list->len; i-- > 0;)
        if (((HrPlatform *)list->pdata[i])->memory != memory)
            g_ptr_array_remove_index(list, i);
    return list;
}

/* The sentences that end a request to choose. */
static char *offer(const GPtrArray *platforms)
{
    if (platforms->len == 0)
        return g_strdup(_("No platform that Headroom has is made for these counters. Give "
                          "--platform your machine’s curves, as measured with the Mess benchmark; "
                          "“headroom-cli platforms” lists the others."));

    GString *text = g_string_new(_("Choose with --platform. These fit the trace:"));
    for (guint i = 0; i < platforms->len; i++) {
        const HrPlatform *platform = platforms->pdata[i];
        g_string_append_printf(text, "\n  %-24s %s (%s)", platform->id, platform->name,
                               platform->measured ? _("measured") : _("modelled"));
    }
    return g_string_free(text, FALSE);
}

static gboolean pick(const HrPlatformRequest *request, const HrTrace *trace, HrMapping *mapping,
                     HrMemoryKind memory, Chosen *chosen, GError **error)
{
    const char *hint = trace->platform_hint;
    if (hint && hr_library_has(hint)) {
        g_autoptr(HrPlatform) imitated = hr_platform_find(hint, request->clock_ghz, error);
        if (!imitated)
            return FALSE;
        if (imitated->memory == memory) {
            chosen->of[memory] = g_steal_pointer(&imitated);
            return TRUE;
        }
    }

    g_autoptr(GPtrArray) fitting = candidates(mapping, memory);
    if (fitting->len != 1) {
        g_autofree char *choices = offer(fitting);
        return hr_fail(error, HR_ERROR_CHOICE,
                       _("%s does not say which platform its %s memory belongs to. %s"),
                       trace->name, hr_memory_kind_name(memory), choices);
    }
    const HrPlatform *only = fitting->pdata[0];
    hr_notices_add(mapping->notices, "platform-picked",
                   _("The platform is taken to be %s, the only one that fits the trace’s counters. "
                     "If your machine differs, choose another."),
                   only->name);
    chosen->of[memory] = hr_platform_find(only->id, request->clock_ghz, error);
    return chosen->of[memory] != NULL;
}

static gboolean check_fit(const HrPlatform *platform, gboolean insist, HrMapping *mapping,
                          HrMemoryKind memory, GError **error)
{
    gboolean other_memory = platform->memory != memory;
    if (!other_memory && !platform->families[0])
        hr_notices_add(mapping->notices, "platform-unchecked",
                       _("%s does not name its processor, so nothing shows that these are the "
                         "curves of the machine that ran the trace."),
                       platform->name);
    if (!other_memory && hr_platform_fit(platform, mapping) != HR_FIT_NO)
        return TRUE;

    g_autofree char *families = g_strjoinv(", ", platform->families);
    g_autofree char *cause =
        other_memory
            ? g_strdup_printf(_("%s has %s memory, but the trace’s counters measure %s."),
                              platform->name, hr_memory_kind_name(platform->memory),
                              hr_memory_kind_name(memory))
            : g_strdup_printf(_("%s goes with %s counters, but the trace has %s counters."),
                              platform->name, families,
                              other_family(mapping, memory, platform->families));
    if (insist) {
        hr_notices_add(mapping->notices, "platform-misfit",
                       _("%s Latency and stress are not those of the machine that ran it."), cause);
        return TRUE;
    }
    g_autoptr(GPtrArray) fitting = candidates(mapping, memory);
    g_autofree char *choices = offer(fitting);
    return hr_fail(error, HR_ERROR_CHOICE, _("%s To use it all the same, add --force. %s"), cause,
                   choices);
}

/* The first memory in use that has no platform yet, or HR_CURVED_MEMORIES. */
static HrMemoryKind first_open(const HrMapping *mapping, const Chosen *chosen)
{
    guint memory = 0;
    while (memory < HR_CURVED_MEMORIES && (chosen->of[memory] || !hr_mapping_has(mapping, memory)))
        memory++;
    return memory;
}

static gboolean has_own_place(const HrPlatform *platform, const HrMapping *mapping)
{
    return !platform->any_memory && hr_mapping_has(mapping, platform->memory);
}

static gboolean place(HrPlatform *platform, gboolean insist, HrMapping *mapping, Chosen *chosen,
                      GError **error)
{
    gboolean ddr = hr_mapping_has(mapping, HR_MEMORY_DDR),
             hbm = hr_mapping_has(mapping, HR_MEMORY_HBM);
    gboolean stays = has_own_place(platform, mapping) || !(ddr || hbm);
    HrMemoryKind memory = stays ? platform->memory : first_open(mapping, chosen);
    if (memory == HR_CURVED_MEMORIES) {
        hr_notices_add(mapping->notices, "platform-unused",
                       _("%s is not used: the trace has no counters for another memory."),
                       platform->name);
        return TRUE;
    }
    if (chosen->of[memory])
        return hr_fail(error, HR_ERROR_USAGE, _("%s and %s are both for %s memory. Give only one."),
                       chosen->of[memory]->name, platform->name, hr_memory_kind_name(memory));

    if (platform->any_memory) {
        platform->memory = memory;
        if (ddr && hbm)
            hr_notices_add(mapping->notices, "platform-memory",
                           _("%s does not say which memory it describes, and is used for the %s."),
                           platform->name, hr_memory_kind_name(memory));
    }
    chosen->of[memory] = hr_platform_ref(platform);
    return !(ddr || hbm) || check_fit(platform, insist, mapping, memory, error);
}

static gboolean place_requested(const HrPlatformRequest *request, HrMapping *mapping,
                                Chosen *chosen, GError **error)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func((GDestroyNotify)hr_platform_unref);
    guint n_own = 0;
    for (const char *const *spec = request->specs; spec && *spec; spec++) {
        if (hr_spec_asks_user(*spec))
            continue;
        HrPlatform *platform = hr_platform_find(*spec, request->clock_ghz, error);
        if (!platform)
            return FALSE;
        /* Those that name a memory of the trace go first; the rest take what is left, in order. */
        g_ptr_array_insert(list, has_own_place(platform, mapping) ? (int)n_own++ : -1, platform);
    }
    for (guint i = 0; i < list->len; i++)
        if (!place(list->pdata[i], request->insist, mapping, chosen, error))
            return FALSE;
    return TRUE;
}

/* A config has one size for all counters. It replaces a rule's, but never one that the user set. */
static void apply_config_bytes(double bytes, HrMapping *mapping, HrMemoryKind memory)
{
    double rule = 0;
    for (guint i = 0; i < mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(mapping, i);
        if (!counts(counter, memory) || counter->rule_bytes == 0)
            continue;
        if (rule != 0 && fabs(counter->rule_bytes) != rule) {
            hr_notices_add(mapping->notices, "config-bytes",
                           _("The config’s cache_line_bytes is not used, because the trace’s "
                             "counters differ in size."));
            return;
        }
        rule = fabs(counter->rule_bytes);
    }

    for (guint i = 0; i < mapping->counters->len && bytes != rule; i++) {
        HrCounter *counter = hr_mapping_counter(mapping, i);
        if (!counts(counter, memory) || counter->bytes_per_count != counter->rule_bytes)
            continue;
        counter->bytes_per_count = copysign(bytes, counter->rule_bytes);
        hr_notices_add(mapping->notices, "config-bytes",
                       _("Each count is taken as %g bytes, as the config’s cache_line_bytes says, "
                         "although these counters normally count %g."),
                       bytes, rule);
    }
}

gboolean hr_platforms_settle(const HrPlatformRequest *request, const HrTrace *trace,
                             HrMapping *mapping, HrPlatform *platforms[HR_CURVED_MEMORIES],
                             GError **error)
{
    g_auto(Chosen) chosen = {0};
    if (!place_requested(request, mapping, &chosen, error))
        return FALSE;
    for (HrMemoryKind memory; (memory = first_open(mapping, &chosen)) < HR_CURVED_MEMORIES;)
        if (!pick(request, trace, mapping, memory, &chosen, error))
            return FALSE;

    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        platforms[memory] = g_steal_pointer(&chosen.of[memory]);
        if (platforms[memory] && platforms[memory]->bytes_per_count > 0)
            apply_config_bytes(platforms[memory]->bytes_per_count, mapping, memory);
    }
    return TRUE;
}

gboolean hr_spec_asks_user(const char *spec)
{
    const gsize config_size = 4096;
    g_autofree char *text = hr_text_file_read(spec, config_size, NULL);
    g_autoptr(JsonObject) object = text ? hr_json_parse(text, spec, NULL) : NULL;
    return object && hr_config_asks(object);
}
