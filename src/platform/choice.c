/* Judges how well platforms fit a run's counters, and gives each memory its platform. */
#include "platform/choice.h"

#include "base/text-file.h"
#include "platform/launcher-config.h"
#include "platform/measurement.h"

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

/* Linux numbers a socket's cores in a row, and its NUMA nodes divide them equally. Numbers that
 * rise by 1 take the sockets in turn instead, and unequal steps come from unlike nodes. */
static guint cores_per_socket(const HrMapping *mapping)
{
    if (mapping->cores > 0)
        return mapping->cores;
    g_autoptr(GArray) cpus = hr_mapping_cpus(mapping);
    const int *cpu = (const int *)cpus->data;
    if (mapping->doubt || cpus->len < 2 || cpu[1] - cpu[0] == 1)
        return 0;
    for (guint i = 2; i < cpus->len; i++)
        if (cpu[i] - cpu[i - 1] != cpu[1] - cpu[0])
            return 0;

    int last = cpu[0];
    guint first_socket = G_MAXUINT;
    for (guint i = 0; i < mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(mapping, i);
        if (counter->used && counter->cpu == cpu[0])
            first_socket = counter->socket;
    }
    for (guint i = 0; i < mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(mapping, i);
        if (counter->duplicate && counter->socket == first_socket)
            last = MAX(last, counter->cpu);
    }
    return last - cpu[0] + cpu[1] - cpu[0];
}

HrSocketFacts hr_socket_facts(const HrMapping *mapping, HrMemoryKind memory)
{
    return (HrSocketFacts){memory, other_family(mapping, memory, NULL), cores_per_socket(mapping),
                           mapping->live_channels[memory]};
}

static gboolean may_equal(guint a, guint b)
{
    return a == 0 || b == 0 || a == b;
}

GPtrArray *hr_platforms_narrow(const GPtrArray *library, HrSocketFacts facts, HrPlatform **certain)
{
    GPtrArray *left = g_ptr_array_new();
    for (guint i = 0; facts.family && i < library->len; i++) {
        HrPlatform *platform = library->pdata[i];
        if (platform->memory == facts.memory &&
            g_strv_contains((const char *const *)platform->families, facts.family) &&
            may_equal(platform->cores, facts.cores) &&
            may_equal(platform->channels, facts.channels))
            g_ptr_array_add(left, platform);
    }
    /* Nearly all processors of a family have the same channels, so those alone single none out. */
    HrPlatform *only = left->len == 1 ? left->pdata[0] : NULL;
    const char *measured_on = only ? only->measurement.processor : NULL;
    if (measured_on && !hr_measurement_stands_for(only, measured_on, facts.memory))
        only = NULL;
    if (certain)
        *certain = only && only->cores > 0 && only->cores == facts.cores ? only : NULL;
    return left;
}

char *hr_platforms_offer(const GPtrArray *library, HrSocketFacts facts)
{
    g_autoptr(GPtrArray) fitting = hr_platforms_narrow(library, facts, NULL);
    g_autoptr(GPtrArray) related =
        hr_platforms_narrow(library, (HrSocketFacts){facts.memory, facts.family}, NULL);
    if (!facts.family)
        return g_strdup(_("Name it with --platform; “headroom-cli platforms” lists those that "
                          "Headroom has."));
    if (related->len == 0)
        return g_strdup(_("No platform that Headroom has is made for these counters. Give "
                          "--platform your machine’s curves, which “headroom-cli measure” makes in "
                          "a minute; “headroom-cli platforms” lists the others."));

    const GPtrArray *platforms = fitting->len > 0 ? fitting : related;
    GString *text = g_string_new(
        fitting->len > 0
            ? _("Choose with --platform. These fit the trace:")
            : _("Give --platform your machine’s curves, which “headroom-cli measure” "
                "makes in a minute. These have its counters, but other numbers of cores or "
                "channels:"));
    for (guint i = 0; i < platforms->len; i++) {
        const HrPlatform *platform = platforms->pdata[i];
        g_string_append_printf(text, "\n  %-24s %s (%s)", platform->id, platform->name,
                               platform->measured ? _("measured") : _("modelled"));
    }
    return g_string_free(text, FALSE);
}

static gboolean check_fit(const HrPlatform *platform, gboolean insist, HrMapping *mapping,
                          HrMemoryKind memory, GError **error)
{
    gboolean other_memory = platform->memory != memory;
    if (!other_memory && !platform->families[0] && !platform->measurement.processor)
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
    g_autoptr(GPtrArray) library = hr_library_list(mapping->notices);
    g_autofree char *choices =
        hr_platforms_offer(library, (HrSocketFacts){memory, other_family(mapping, memory, NULL)});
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

static gboolean place_requested(const HrPlatformWish *wish, HrMapping *mapping, Chosen *chosen,
                                GError **error)
{
    g_autoptr(GPtrArray) list = g_ptr_array_new_with_free_func((GDestroyNotify)hr_platform_unref);
    guint n_own = 0;
    for (const char *const *spec = wish->specs; spec && *spec; spec++) {
        if (hr_spec_asks_user(*spec))
            continue;
        HrPlatform *platform = hr_platform_find(*spec, wish->clock_ghz, error);
        if (!platform)
            return FALSE;
        /* Those that name a memory of the trace go first; the rest take what is left, in order. */
        g_ptr_array_insert(list, has_own_place(platform, mapping) ? (int)n_own++ : -1, platform);
    }
    for (guint i = 0; i < list->len; i++)
        if (!place(list->pdata[i], wish->insist, mapping, chosen, error))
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

gboolean hr_platforms_settle(const HrPlatformWish *wish, HrMapping *mapping,
                             HrPlatform *platforms[HR_CURVED_MEMORIES], GError **error)
{
    g_auto(Chosen) chosen = {0};
    if (!place_requested(wish, mapping, &chosen, error))
        return FALSE;
    const char *hint = wish->hint;
    if (hint && first_open(mapping, &chosen) < HR_CURVED_MEMORIES && hr_library_has(hint)) {
        g_autoptr(HrPlatform) imitated = hr_platform_find(hint, wish->clock_ghz, error);
        if (!imitated)
            return FALSE;
        if (hr_mapping_has(mapping, imitated->memory) && !chosen.of[imitated->memory])
            chosen.of[imitated->memory] = hr_platform_ref(imitated);
    }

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
