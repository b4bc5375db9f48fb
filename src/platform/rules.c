/* Loads the counter rules, and matches counters' names against their patterns. */
#include "platform/rules.h"

#include "platform/builtin.h"
#include "platform/fields.h"

#define VERSION 1
#define MAX_NAME 256
#define MAX_DIGITS 6

/* Each star multiplies the work of matching a name. */
#define MAX_STARS 3

#define FAMILY "{family}"
#define CHANNEL "{channel}"
#define UNIT "{unit}"
#define DIE "{die}"
#define CPU ":cpu="

static void unit_free(gpointer data)
{
    g_strfreev(((HrUnit *)data)->families);
    g_free(((HrUnit *)data)->only_with);
    g_free(data);
}

static void rule_free(gpointer data)
{
    HrRule *rule = data;
    g_free(rule->pattern);
    g_free(rule->event);
    g_free(rule);
}

static void pmu_free(gpointer data)
{
    HrPmu *pmu = data;
    for (guint i = 0; i < pmu->events->len; i++)
        g_free(g_array_index(pmu->events, HrPmuEvent, i).terms);
    g_array_unref(pmu->events);
    g_strfreev(pmu->families);
    g_free(pmu->family);
    g_free(pmu->name);
    g_free(pmu);
}

void hr_rules_free(HrRules *rules)
{
    g_ptr_array_unref(rules->pmus);
    g_hash_table_unref(rules->families);
    g_ptr_array_unref(rules->units);
    g_ptr_array_unref(rules->rules);
    g_free(rules);
}

gboolean hr_rules_read_memory(const xmlNode *node, HrMemoryKind *memory, GError **error)
{
    g_autofree char *text = hr_xml_get(node, "memory");
    return !text || hr_memory_kind_parse(text, memory) ||
           hr_xml_fail(node, error, _("memory=\"%s\" must be DDR, HBM or Link."), text);
}

gboolean hr_rules_read_direction(const xmlNode *node, HrDirection *direction, GError **error)
{
    g_autofree char *text = hr_xml_get(node, "direction");
    return !text || hr_direction_parse(text, direction) ||
           hr_xml_fail(node, error, _("direction=\"%s\" must be read, write or both."), text);
}

static gboolean check_pattern(const xmlNode *node, const char *pattern, GError **error)
{
    guint stars = 0;
    for (const char *c = pattern; *c; c++) {
        stars += *c == '*';
        if (*c == '{' && !g_str_has_prefix(c, FAMILY) && !g_str_has_prefix(c, CHANNEL) &&
            !g_str_has_prefix(c, DIE) && !g_str_has_prefix(c, UNIT))
            return hr_xml_fail(node, error,
                               _("In “%s”, braces can only hold family, channel, die or unit."),
                               pattern);
    }
    return stars <= MAX_STARS ||
           hr_xml_fail(node, error, _("“%s” has more than the limit of %d stars."), pattern,
                       MAX_STARS);
}

static gboolean read_rule(HrRules *rules, const HrUnit *unit, const char *prefix,
                          const xmlNode *node, GError **error)
{
    HrRule *rule = g_new0(HrRule, 1);
    g_ptr_array_add(rules->rules, rule);
    rule->unit = unit;
    rule->event = hr_xml_get(node, "event");
    rule->pattern = g_strconcat(prefix ? prefix : "", rule->event, NULL);
    rule->counts = hr_xml_is(node, "counter");
    if (!rule->counts && !hr_xml_is(node, "other"))
        return hr_xml_unexpected(node, error);
    if (rule->counts && !unit->families[0])
        return hr_xml_fail(node->parent, error, _("A unit with counters needs “families”."));
    return hr_xml_check(node, HR_XML_EMPTY, rule->counts ? "event direction bytes" : "event", "",
                        error) &&
           check_pattern(node, rule->pattern, error) &&
           hr_rules_read_direction(node, &rule->direction, error) &&
           hr_xml_number(node, "bytes", -HR_MAX_COUNT_BYTES, HR_MAX_COUNT_BYTES, &rule->bytes,
                         error);
}

static gboolean read_unit(HrRules *rules, xmlNode *node, GError **error)
{
    HrUnit *unit = g_new0(HrUnit, 1);
    g_ptr_array_add(rules->units, unit);
    unit->families = hr_xml_words(node, "families");
    if (!hr_xml_is(node, "unit"))
        return hr_xml_unexpected(node, error);
    if (!hr_xml_check(node, HR_XML_ELEMENTS, "",
                      "families prefix memory per-core unconfirmed group-total "
                      "uncore-service dies-per-socket only-with",
                      error) ||
        !hr_rules_read_memory(node, &unit->memory, error) ||
        !hr_xml_flag(node, "per-core", &unit->per_core, error) ||
        !hr_xml_flag(node, "unconfirmed", &unit->unconfirmed, error) ||
        !hr_xml_flag(node, "group-total", &unit->group_total, error) ||
        !hr_xml_flag(node, "uncore-service", &unit->uncore_service, error) ||
        !hr_xml_index(node, "dies-per-socket", HR_MAX_CHANNELS, &unit->dies_per_socket, error))
        return FALSE;

    unit->only_with = hr_xml_get(node, "only-with");
    g_autofree char *prefix = hr_xml_get(node, "prefix");
    for (xmlNode *child = xmlFirstElementChild(node); child; child = xmlNextElementSibling(child)) {
        if (!read_rule(rules, unit, prefix, child, error))
            return FALSE;
    }
    return TRUE;
}

static gboolean read_pmu_event(HrPmu *pmu, const xmlNode *node, GError **error)
{
    if (!hr_xml_is(node, "event"))
        return hr_xml_unexpected(node, error);
    HrPmuEvent event = {0};
    if (!hr_xml_check(node, HR_XML_EMPTY, "terms direction bytes", "channel", error) ||
        !hr_xml_index(node, "channel", HR_MAX_CHANNELS, &event.channel, error) ||
        !hr_rules_read_direction(node, &event.direction, error) ||
        !hr_xml_number(node, "bytes", 1, HR_MAX_COUNT_BYTES, &event.bytes, error))
        return FALSE;
    event.terms = hr_xml_get(node, "terms");
    g_array_append_val(pmu->events, event);
    return TRUE;
}

static gboolean read_pmu(HrRules *rules, xmlNode *node, GError **error)
{
    HrPmu *pmu = g_new0(HrPmu, 1);
    g_ptr_array_add(rules->pmus, pmu);
    pmu->name = hr_xml_get(node, "name");
    pmu->families = hr_xml_words(node, "only-on");
    pmu->family = hr_xml_get(node, "family");
    pmu->events = g_array_new(FALSE, FALSE, sizeof(HrPmuEvent));
    gboolean ok =
        hr_xml_check(node, HR_XML_ELEMENTS, "name", "only-on family memory whole-socket", error) &&
        hr_rules_read_memory(node, &pmu->memory, error) &&
        hr_xml_flag(node, "whole-socket", &pmu->whole_socket, error);
    for (xmlNode *child = xmlFirstElementChild(node); ok && child;
         child = xmlNextElementSibling(child))
        ok = read_pmu_event(pmu, child, error);
    return ok;
}

static gboolean read_processor(HrRules *rules, const xmlNode *node, GError **error)
{
    if (!hr_xml_check(node, HR_XML_EMPTY, "family models", "", error))
        return FALSE;
    g_auto(GStrv) models = hr_xml_words(node, "models");
    for (GStrv model = models; *model; model++)
        if (!g_hash_table_contains(rules->families, *model))
            g_hash_table_insert(rules->families, g_strdup(*model), hr_xml_get(node, "family"));
    return TRUE;
}

/* Takes over `parsed`, which is NULL after an error. */
static gboolean read_document(HrRules *rules, xmlDoc *parsed, GError **error)
{
    g_autoptr(xmlDoc) doc = parsed;
    if (!doc || !hr_xml_check(xmlDocGetRootElement(doc), HR_XML_ELEMENTS, "version", "", error))
        return FALSE;
    for (xmlNode *node = xmlFirstElementChild(xmlDocGetRootElement(doc)); node;
         node = xmlNextElementSibling(node)) {
        if (!(hr_xml_is(node, "pmu")         ? read_pmu(rules, node, error)
              : hr_xml_is(node, "processor") ? read_processor(rules, node, error)
                                             : read_unit(rules, node, error)))
            return FALSE;
    }
    return TRUE;
}

HrRules *hr_rules_load(GError **error)
{
    const char *root = "counter-rules", *built_in = "counter-rules.xml";
    g_autoptr(HrRules) rules = g_new0(HrRules, 1);
    rules->pmus = g_ptr_array_new_with_free_func(pmu_free);
    rules->families = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
    rules->units = g_ptr_array_new_with_free_func(unit_free);
    rules->rules = g_ptr_array_new_with_free_func(rule_free);

    g_autofree char *folder = g_build_filename(g_get_user_data_dir(), "headroom", "rules", NULL);
    g_auto(GStrv) names = hr_folder_names(folder, NULL);
    for (GStrv name = names; name && *name; name++) {
        g_autofree char *path = g_build_filename(folder, *name, NULL);
        if (g_str_has_suffix(path, ".xml") &&
            !read_document(rules, hr_xml_read(path, root, VERSION, error), error))
            return NULL;
    }
    xmlDoc *doc = hr_xml_parse(hr_builtin_text(built_in), built_in, root, VERSION, error);
    return read_document(rules, doc, error) ? g_steal_pointer(&rules) : NULL;
}

/* Moves `*text` past a number. */
static gboolean take_number(const char **text, guint *number)
{
    gsize digits = strspn(*text, G_CSET_DIGITS);
    if (digits == 0 || digits > MAX_DIGITS)
        return FALSE;
    *number = (guint)g_ascii_strtoull(*text, NULL, 10);
    *text += digits;
    return TRUE;
}

static gboolean matches(const char *pattern, const char *name, HrMatch *match);

/* Passes over a unit's name, if there is one. A number at its end is the controller's. */
static const char *skip_unit(const char *name, HrMatch *match)
{
    const char *colon = strrchr(name, ':');
    if (!colon)
        return name;
    const char *number = colon;
    while (number > name && number[-1] == ':')
        number--;
    while (number > name && g_ascii_isdigit(number[-1]))
        number--;
    take_number(&number, &match->controller);
    return colon + 1;
}

static gboolean matches_placeholder(const char *pattern, const char *name, HrMatch *match)
{
    const char *rest = strchr(pattern, '}') + 1;
    if (g_str_has_prefix(pattern, UNIT))
        return matches(rest, skip_unit(name, match), match);
    if (!g_str_has_prefix(pattern, FAMILY)) {
        guint *number = g_str_has_prefix(pattern, DIE) ? &match->die : &match->controller;
        return take_number(&name, number) && matches(rest, name, match);
    }
    for (GStrv family = match->rule->unit->families; *family; family++) {
        gsize length = strlen(*family);
        match->family = *family;
        if (g_ascii_strncasecmp(name, *family, length) == 0 && matches(rest, name + length, match))
            return TRUE;
    }
    return FALSE;
}

static gboolean matches(const char *pattern, const char *name, HrMatch *match)
{
    for (; *pattern != '*' && *pattern != '{'; pattern++, name++) {
        gboolean any = *pattern == '?' && *name;
        if (!any && g_ascii_tolower(*pattern) != g_ascii_tolower(*name))
            return FALSE;
        if (!*name)
            return TRUE;
    }
    if (*pattern == '{')
        return matches_placeholder(pattern, name, match);

    do {
        if (matches(pattern + 1, name, match))
            return TRUE;
    } while (*name++);
    return FALSE;
}

/* Cuts the cpu= qualifier out of a name, and returns its value or -1. */
static int cut_cpu(char *name)
{
    char *qualifier = strcasestr(name, CPU);
    const char *rest = qualifier ? qualifier + strlen(CPU) : "";
    guint cpu;
    if (!qualifier || !take_number(&rest, &cpu))
        return -1;
    memmove(qualifier, rest, strlen(rest) + 1);
    return (int)cpu;
}

gboolean hr_same_but_for_cpu(const char *a, const char *b)
{
    g_autofree char *left = g_strdup(a), *right = g_strdup(b);
    cut_cpu(left);
    cut_cpu(right);
    return g_ascii_strcasecmp(left, right) == 0;
}

HrMatch hr_rules_match(const HrRules *rules, const char *name)
{
    char plain[MAX_NAME];
    if (g_strlcpy(plain, name, sizeof plain) >= sizeof plain)
        return (HrMatch){.cpu = -1};

    int cpu = cut_cpu(plain);
    for (guint i = 0; i < rules->rules->len; i++) {
        const HrRule *rule = rules->rules->pdata[i];
        HrMatch match = {.rule = rule, .family = rule->unit->families[0], .cpu = cpu};
        if (matches(rule->pattern, plain, &match))
            return match;
    }
    return (HrMatch){.cpu = cpu};
}
