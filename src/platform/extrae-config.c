/* Picks a platform's memory counters, and writes them into a copy of an extrae.xml. */
#include "platform/extrae-config.h"

#include "base/file-set.h"
#include "platform/fields.h"
#include "platform/rules.h"

#define XML(text) ((const xmlChar *)(text))

/* Whether the launcher finds the rule's counter on that platform. */
static gboolean is_found(const HrRule *rule, const HrPlatform *platform)
{
    if (!rule->counts || !rule->unit->uncore_service)
        return FALSE;
    for (GStrv family = platform->families; *family; family++)
        if (g_strv_contains((const char *const *)rule->unit->families, *family))
            return TRUE;
    return FALSE;
}

GStrv hr_extrae_counters(const HrPlatform *platform, GError **error)
{
    g_autoptr(HrRules) rules = hr_rules_load(error);
    if (!rules)
        return NULL;

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    const HrUnit *unit = NULL;
    for (guint i = 0; i < rules->rules->len; i++) {
        const HrRule *rule = rules->rules->pdata[i];
        if (is_found(rule, platform) && rule->direction != HR_DIRECTION_BOTH &&
            rule->unit->memory == platform->memory && (!unit || rule->unit == unit)) {
            unit = rule->unit;
            g_strv_builder_add(builder, rule->event);
        }
    }
    if (unit)
        return g_strv_builder_end(builder);

    hr_fail(error, HR_ERROR_MISSING,
            platform->families[0] ? _("Extrae’s uncore launcher cannot record the memory traffic "
                                      "of %s: it finds only the DDR controllers of Intel Xeons. "
                                      "See “Other processors” in the recording guide.")
                                  : _("%s does not say which counters its processor has. Name a "
                                      "built-in platform with the same processor."),
            platform->name);
    return NULL;
}

/* The launcher reads the first child of exactly that name. A new one goes on a line of its own. */
static xmlNode *section(xmlNode *parent, const char *name, const char *indent)
{
    for (xmlNode *node = xmlFirstElementChild(parent); node; node = xmlNextElementSibling(node)) {
        if (xmlStrEqual(node->name, XML(name)))
            return node;
    }
    g_autofree char *line_end = g_strconcat("\n", indent, NULL);
    xmlAddChild(parent, xmlNewText(XML(parent->children ? "" : line_end)));
    xmlAddChild(parent, xmlNewText(XML("  ")));
    xmlNode *node = xmlNewChild(parent, NULL, XML(name), NULL);
    xmlSetProp(node, XML("enabled"), XML("yes"));
    xmlAddChild(parent, xmlNewText(XML(line_end)));
    return node;
}

/* The launcher silently drops a counter whose letters are in the wrong case. */
static const char *respell(const char *name, const HrRules *rules, const HrPlatform *platform)
{
    for (guint i = 0; rules && i < rules->rules->len; i++) {
        const HrRule *rule = rules->rules->pdata[i];
        if (is_found(rule, platform) && g_ascii_strcasecmp(rule->event, name) == 0)
            return rule->event;
    }
    return name;
}

/* Counters that the user already has switched on stay. */
static char *merge_counters(const xmlNode *uncore, GStrv wanted, const HrPlatform *platform)
{
    g_autoptr(HrRules) rules = hr_rules_load(NULL);
    g_autofree char *enabled = hr_xml_get(uncore, "enabled");
    g_autofree char *text = g_strcmp0(enabled, "yes") == 0 ? hr_xml_text(uncore) : NULL;
    g_auto(GStrv) present = hr_split_words(text ? text : "", ", \t\r\n");
    g_autofree char *start = g_strjoinv(",", wanted);
    GString *list = g_string_new(start);
    for (GStrv name = present; *name; name++) {
        const char *spelled = respell(*name, rules, platform);
        if (!g_strv_contains((const char *const *)wanted, spelled))
            g_string_append_printf(list, ",%s", spelled);
    }
    return g_string_free(list, FALSE);
}

gboolean hr_extrae_config_write(const char *input, const char *output, const HrPlatform *platform,
                                GError **error)
{
    if (!hr_suffix_find(output, (const char *[]){".xml", NULL}, &(guint){0}))
        return hr_fail(error, HR_ERROR_USAGE, _("%s must end in .xml."), output);

    g_auto(GStrv) counters = hr_extrae_counters(platform, error);
    g_autoptr(xmlDoc) doc = counters ? hr_xml_read(input, "trace", 0, error) : NULL;
    if (!doc)
        return FALSE;

    xmlNode *uncore = section(section(xmlDocGetRootElement(doc), "counters", ""), "uncore", "  ");
    g_autofree char *list = merge_counters(uncore, counters, platform);
    xmlSetProp(uncore, XML("enabled"), XML("yes"));
    xmlNodeSetContent(uncore, NULL);
    xmlAddChild(uncore, xmlNewText(XML(list)));

    /* Only the launcher's own merge puts the readers' files and the program's into one trace. */
    xmlSetProp(section(xmlDocGetRootElement(doc), "merge", ""), XML("enabled"), XML("yes"));

    xmlChar *text = NULL;
    int size = 0;
    xmlDocDumpMemoryEnc(doc, &text, &size, "UTF-8");
    const char *const inputs[] = {input, NULL};
    gboolean saved = hr_file_save(output, text, size, inputs, error);
    xmlFree(text);
    return saved;
}
