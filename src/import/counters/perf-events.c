#include "import/counters/perf-events.h"

/* Each controller's traffic can be asked for in all these ways at once, so they are ranked. */
enum {
    KERNEL_NAME,
    VENDOR_NAME,
    OLD_NAME,
    ENCODING,
    FREE_RUNNING,
    FIRST_RULE
};

/* Patterns of "UNIT/EVENT". An encoding is written as "EVENT,MASK", in hexadecimal. */
static const struct {
    const char *patterns[3]; /* by direction */
    guint rank;
    const char *family;
} known[] = {
    {{"*/cas_count_read*", "*/cas_count_write*"}, KERNEL_NAME},
    {{"*/unc_m*_cas_count*.rd", "*/unc_m*_cas_count*.wr", "*/unc_m*_cas_count*.all"}, VENDOR_NAME},
    {{"*/llc_misses.mem_read", "*/llc_misses.mem_write"}, OLD_NAME},
    {{"*imc*/4,3", "*imc*/4,c", "*imc*/4,f"}, ENCODING},
    {{NULL, "*imc*/4,30", "*imc*/4,3f"}, ENCODING, "icx"},
    {{"*imc*/5,cf", "*imc*/5,f0", "*imc*/5,ff"}, ENCODING},
    {{"*imc*/6,cf", "*imc*/6,f0", "*imc*/6,ff"}, ENCODING, "gnr"},
    {{"amd_umc*/a,1", "amd_umc*/a,2", "amd_umc*/a,0"}, ENCODING, "zen4"},
    {{NULL, NULL, "amd_df/*7,38"}, ENCODING, "zen2"},
    {{"*imc*/data_read*", "*imc*/data_write*", "*imc*/data_total"}, FREE_RUNNING, "intel_client"},
    {{"*imc_free_running*/*read", "*imc_free_running*/*write"}, FREE_RUNNING},
    {{NULL, NULL, "*/hnf_mc_reqs"}, KERNEL_NAME},
};

static guint64 term(const char *terms, const char *name)
{
    const char *at = strstr(terms, name);
    return at ? g_ascii_strtoull(at + strlen(name), NULL, 0) : 0;
}

static char *spell_event(const char *event)
{
    guint64 config = term(event, "config=");
    if (!strchr(event, '='))
        return g_strndup(event, strcspn(event, ":"));
    return g_strdup_printf("%x,%x", (guint)(term(event, "event=") | (config & 0xff)),
                           (guint)(term(event, "umask=") | term(event, "rdwrmask=") | config >> 8));
}

static gboolean find_known(const char *unit, const char *name, HrPerfEvent *event)
{
    g_autofree char *both = g_strconcat(unit, "/", name, NULL);
    gboolean hbm = strstr(both, "hbm") != NULL;
    for (guint i = 0; i < G_N_ELEMENTS(known); i++) {
        for (guint direction = 0; direction < G_N_ELEMENTS(known[i].patterns); direction++) {
            const char *pattern = known[i].patterns[direction];
            if (!pattern || !g_pattern_match_simple(pattern, both))
                continue;
            /* HBM moves half a cache line at a time. */
            *event =
                (HrPerfEvent){{hbm ? HR_CACHE_LINE / 2 : HR_CACHE_LINE, direction, HR_EXTENT_SOCKET,
                               .memory = hbm ? HR_MEMORY_HBM : HR_MEMORY_DDR, known[i].family},
                              known[i].rank,
                              -1,
                              g_str_equal(name, "4,f")};
            return TRUE;
        }
    }
    return FALSE;
}

static gboolean find_rule(const char *unit, const char *name, const HrRules *rules,
                          HrPerfEvent *event)
{
    g_autofree char *both = g_strconcat(unit, *unit ? "::" : "", name, NULL);
    HrMatch match = hr_rules_match(rules, both);
    const HrUnit *kind = match.rule && match.rule->counts ? match.rule->unit : NULL;
    if (!kind || kind->per_core || kind->memory == HR_MEMORY_LINK)
        return FALSE;

    guint place = 0;
    g_ptr_array_find(rules->units, kind, &place);
    gboolean channel = strstr(match.rule->pattern, "{channel}") && !kind->dies_per_socket;
    *event = (HrPerfEvent){
        {match.rule->bytes, match.rule->direction, channel ? HR_EXTENT_CHANNEL : HR_EXTENT_SOCKET,
         0, channel ? match.controller : 0, kind->memory, g_intern_string(match.family)},
        FIRST_RULE + place,
        kind->dies_per_socket ? (int)(match.die / kind->dies_per_socket) : -1};
    return TRUE;
}

gboolean hr_perf_event_find(const char *name, const HrRules *rules, HrPerfEvent *event)
{
    /* GLib's patterns abort on anything else. */
    if (!g_utf8_validate(name, -1, NULL))
        return FALSE;
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_auto(GStrv) parts = g_strsplit_set(lower, "/[]", 3);
    if (!parts[0])
        return FALSE;
    gboolean unit_first = lower[strlen(parts[0])] == '/';
    const char *unit = unit_first ? parts[0] : parts[1] ? parts[1] : "";
    g_autofree char *own = spell_event(g_strstrip(parts[unit_first]));
    if (!find_known(unit, own, event) && !find_rule(unit, own, rules, event))
        return FALSE;

    /* A free-running unit covers several channels. */
    const char *number = strrchr(unit, '_');
    if (number && g_ascii_isdigit(number[1]) && event->rank != FREE_RUNNING &&
        (strstr(unit, "mc_") || strstr(unit, "hbm_"))) {
        event->measure.extent = HR_EXTENT_CHANNEL;
        event->measure.channel = MIN(g_ascii_strtoull(number + 1, NULL, 10), HR_MAX_CHANNELS);
    }
    return TRUE;
}
