/* The mapping file, as docs/reference/mapping.md describes it. */
#include "platform/mapping-file.h"

#include "base/file-set.h"
#include "base/text-file.h"
#include "platform/rules.h"
#include "platform/topology.h"

#define VERSION 1

typedef struct {
    HrMapping *mapping;
    const HrOffer *offer;
    guint n_found, n_absent;
    char *first_absent;
} Reader;

static void reader_clear(Reader *reader)
{

    g_free(reader->first_absent);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static gboolean has(const xmlNode *node, const char *attribute)
{
    g_autofree char *value = hr_xml_get(node, attribute);
    return value != NULL;
}

static gboolean read_attributes(const xmlNode *node, HrCounter *counter, GError **error)
{
    if (has(node, "bytes"))
        counter->rule_bytes = 0;
    return hr_xml_index(node, "socket", HR_MAX_SOCKETS, &counter->socket, error) &&
           hr_xml_index(node, "channel", HR_MAX_CHANNELS, &counter->channel, error) &&
           hr_rules_read_memory(node, &counter->memory, error) &&
           hr_rules_read_direction(node, &counter->direction, error) &&
           hr_xml_flag(node, "per-core", &counter->per_core, error) &&
           hr_xml_number(node, "bytes", -HR_MAX_COUNT_BYTES, HR_MAX_COUNT_BYTES,
                         &counter->bytes_per_count, error);
}

static gboolean too_many(const xmlNode *node, GError **error)
{
    hr_fail(error, HR_ERROR_LIMIT, _("A mapping has at most %d counters."), HR_MAX_COUNTERS);
    return hr_xml_locate(node, error);
}

/* Naming a counter, or giving a direction to those that a pattern matches, puts it in use. */
static gboolean apply(Reader *reader, const xmlNode *node, const HrCounterName *offered,
                      gboolean exact, GError **error)
{
    HrCounter *counter = hr_mapping_find(reader->mapping, offered->id);
    gboolean use = exact || (counter && counter->used) || has(node, "direction");
    if (!hr_xml_flag(node, "use", &use, error))
        return FALSE;
    if (!counter && !exact && !use)
        return TRUE;
    if (!counter && reader->mapping->counters->len == HR_MAX_COUNTERS)
        return too_many(node, error);

    counter = hr_mapping_ensure(reader->mapping, offered);
    const HrCounter before = *counter;
    if (!read_attributes(node, counter, error))
        return FALSE;
    if (use && !before.used && before.rule_bytes == 0 &&
        !(has(node, "direction") && has(node, "bytes")))
        return hr_xml_fail(node, error,
                           _("No rule says what “%s” counts. Give its “direction” and “bytes”."),
                           counter->name);
    if (use)
        hr_counter_use(counter);
    else if (counter->used)
        hr_counter_leave_out(counter, _("The mapping leaves it out."));
    counter->wanted = use && (before.wanted || has(node, "use"));
    reader->mapping->sockets_stated |= before.used && has(node, "socket");
    return TRUE;
}

static gboolean read_counter(Reader *reader, const xmlNode *node, GError **error)
{
    if (!hr_xml_is(node, "counter"))
        return hr_xml_unexpected(node, error);
    if (!hr_xml_check(node, HR_XML_EMPTY, "name",
                      "use socket memory channel direction bytes per-core", error))
        return FALSE;

    g_autofree char *name = hr_xml_get(node, "name");
    g_autofree char *lower = g_ascii_strdown(name, -1);
    g_autoptr(GPatternSpec) pattern = strchr(lower, '*') ? g_pattern_spec_new(lower) : NULL;
    gboolean found = FALSE;
    for (guint i = 0; i < reader->offer->names->len; i++) {
        const HrCounterName *offered = &g_array_index(reader->offer->names, HrCounterName, i);
        gboolean exact = g_ascii_strcasecmp(offered->name, name) == 0 ||
                         g_ascii_strcasecmp(offered->label, name) == 0;
        g_autofree char *own =
            pattern && !offered->total_of ? g_ascii_strdown(offered->name, -1) : NULL;
        if (!exact && !(own && g_pattern_match_string(pattern, own)))
            continue;
        found = TRUE;
        if (!apply(reader, node, offered, exact, error))
            return FALSE;
    }

    reader->n_found += found;
    if (!found && reader->n_absent++ == 0)
        reader->first_absent = g_steal_pointer(&name);
    return TRUE;
}

static gboolean read_mapping(HrMapping *mapping, const HrOffer *offer, xmlNode *root,
                             GError **error)
{
    double percent = NAN;
    guint sockets = 0;
    if (!hr_xml_check(root, HR_XML_ELEMENTS, "version", "write-percent sockets", error) ||
        !hr_xml_index(root, "sockets", HR_MAX_SOCKETS, &sockets, error) ||
        !hr_xml_number(root, "write-percent", 0, 100, &percent, error))
        return FALSE;
    mapping->write_share = percent / 100;
    if (has(root, "sockets") && !hr_mapping_state_sockets(mapping, sockets))
        return hr_xml_fail(root, error,
                           _("The CPUs that the counters of %s name cannot make %u equal sockets."),
                           offer->owner, sockets);
    if (xmlChildElementCount(root) > HR_MAX_COUNTERS)
        return too_many(root, error);

    g_auto(Reader) reader = {mapping, offer};
    for (xmlNode *node = xmlFirstElementChild(root); node; node = xmlNextElementSibling(node)) {
        if (!read_counter(&reader, node, error))
            return FALSE;
    }
    if (reader.n_absent > 0 && reader.n_found == 0)
        return hr_xml_fail(root, error,
                           _("%s has none of this mapping’s counters, such as “%s”. “headroom-cli "
                             "info” lists those it has."),
                           offer->owner, reader.first_absent);
    if (reader.n_absent > 0)
        hr_notices_add(mapping->notices, "mapping-absent",
                       ngettext("The mapping names %u counter that the trace lacks: “%s”.",
                                "The mapping names %u counters that the trace lacks, such as “%s”.",
                                reader.n_absent),
                       reader.n_absent, reader.first_absent);
    return TRUE;
}

HrMapping *hr_mapping_new_from_text(const HrOffer *offer, const char *text, const char *name,
                                    GError **error)
{
    g_autoptr(xmlDoc) doc = hr_xml_parse(text, name, "mapping", VERSION, error);
    g_autoptr(HrMapping) mapping = doc ? hr_mapping_recognise(offer, error) : NULL;
    if (!mapping || !read_mapping(mapping, offer, xmlDocGetRootElement(doc), error))
        return NULL;
    return g_steal_pointer(&mapping);
}

HrMapping *hr_mapping_new(const HrOffer *offer, const char *path, GError **error)
{
    if (!path)
        return hr_mapping_recognise(offer, error);
    g_autofree char *text = hr_text_file_read(path, HR_MAX_XML, error);
    HrMapping *mapping = text ? hr_mapping_new_from_text(offer, text, path, error) : NULL;
    if (mapping)
        mapping->path = g_canonicalize_filename(path, NULL);
    return mapping;
}

/* A socket in a file counts as the user's decision, so one that is in doubt is not written. */
static void put_counter(GString *out, const HrCounter *counter, gboolean doubt)
{
    g_string_append(out, "  <counter");
    hr_xml_put(out, "name", counter->name);
    hr_xml_put(out, "use", !counter->used ? "no" : counter->wanted ? "yes" : NULL);
    if (!doubt || counter->cpu < 0)
        hr_xml_put_number(out, "socket", counter->socket);
    hr_xml_put(out, "memory", hr_memory_kind_name(counter->memory));
    hr_xml_put_number(out, "channel", counter->channel);
    hr_xml_put(out, "direction", hr_direction_name(counter->direction));
    hr_xml_put_number(out, "bytes", counter->bytes_per_count);
    if (counter->per_core || counter->cpu < 0)
        hr_xml_put(out, "per-core", counter->per_core ? "yes" : "no");
    g_string_append(out, "/>\n");
}

char *hr_mapping_to_text(const HrMapping *mapping)
{
    GString *out = g_string_new(HR_XML_DECLARATION "<mapping");
    hr_xml_put_number(out, "version", VERSION);
    if (mapping->sockets > 0 && hr_mapping_sums_sockets(mapping))
        hr_xml_put_number(out, "sockets", mapping->sockets);
    if (!isnan(mapping->write_share))
        g_string_append_printf(out, " write-percent=\"%.15g\"", mapping->write_share * 100);
    g_string_append(out, ">\n");
    for (guint i = 0; i < mapping->counters->len; i++)
        if (!hr_mapping_counter(mapping, i)->cumulative)
            put_counter(out, hr_mapping_counter(mapping, i), mapping->doubt != NULL);
    g_string_append(out, "</mapping>\n");
    return g_string_free(out, FALSE);
}

gboolean hr_mapping_save(const HrMapping *mapping, const char *path, GStrv inputs, GError **error)
{
    if (hr_suffix_find(path, (const char *[]){".prv", ".prv.gz", ".pcf", ".row", NULL},
                       &(guint){0}))
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s is the name of a trace’s file. Choose another."), path);

    g_autofree char *text = hr_mapping_to_text(mapping);
    return hr_file_save(path, text, strlen(text), (const char *const *)inputs, error);
}
