#include "platform/measurement.h"

#define MAX_COUNT 1000000

static void note_faults(HrPlatform *platform)
{
    const HrMeasurement *how = &platform->measurement;
    if (how->disturbed)
        hr_notices_add(platform->notices, "measured-disturbed",
                       _("%s was measured while other work ran, so its figures are not sound."),
                       platform->name);
    if (!how->huge_pages)
        hr_notices_add(platform->notices, "measured-small-pages",
                       _("%s was measured without huge pages, so its latencies include the time to "
                         "translate addresses. Ask for transparent huge pages to be set to "
                         "“madvise”, and measure again."),
                       platform->name);
    if (how->remote)
        hr_notices_add(platform->notices, "measured-remote",
                       _("%s describes the way to another socket’s memory, not a socket’s own."),
                       platform->name);
    if (!how->knee)
        hr_notices_add(
            platform->notices, "measured-no-knee",
            _("%s reached no knee with %u of the socket’s %u cores making the load. Its "
              "curves end at the most that those drew, and the memory may deliver more."),
            platform->name, how->cores - 1, platform->cores);
}

gboolean hr_measurement_read(const xmlNode *node, HrPlatform *platform, GError **error)
{
    HrMeasurement *how = &platform->measurement;
    if (how->processor)
        return hr_xml_unexpected(node, error);
    double cores = 0;
    if (!hr_xml_check(node, HR_XML_EMPTY, "processor date memory-nodes cores samples",
                      "socket remote controllers huge-pages knee disturbed", error) ||
        !hr_xml_index(node, "socket", MAX_COUNT, &how->socket, error) ||
        !hr_xml_number(node, "cores", 2, MAX_COUNT, &cores, error) ||
        !hr_xml_index(node, "samples", MAX_COUNT, &how->samples, error) ||
        !hr_xml_flag(node, "remote", &how->remote, error) ||
        !hr_xml_flag(node, "controllers", &how->controllers, error) ||
        !hr_xml_flag(node, "huge-pages", &how->huge_pages, error) ||
        !hr_xml_flag(node, "knee", &how->knee, error) ||
        !hr_xml_flag(node, "disturbed", &how->disturbed, error))
        return FALSE;
    how->cores = cores;
    how->processor = hr_xml_get(node, "processor");
    how->date = hr_xml_get(node, "date");
    how->memory_nodes = hr_xml_get(node, "memory-nodes");
    note_faults(platform);
    return TRUE;
}

static void put_flag(GString *out, const char *attribute, gboolean value)
{
    hr_xml_put(out, attribute, value ? "yes" : "no");
}

void hr_measurement_put(GString *out, const HrMeasurement *measurement)
{
    g_string_append(out, "  <measurement");
    hr_xml_put(out, "processor", measurement->processor);
    hr_xml_put(out, "date", measurement->date);
    g_string_append(out, "\n   ");
    hr_xml_put_number(out, "socket", measurement->socket);
    hr_xml_put_number(out, "cores", measurement->cores);
    hr_xml_put(out, "memory-nodes", measurement->memory_nodes);
    put_flag(out, "remote", measurement->remote);
    hr_xml_put_number(out, "samples", measurement->samples);
    g_string_append(out, "\n   ");
    put_flag(out, "controllers", measurement->controllers);
    put_flag(out, "huge-pages", measurement->huge_pages);
    put_flag(out, "knee", measurement->knee);
    put_flag(out, "disturbed", measurement->disturbed);
    g_string_append(out, "/>\n");
}

char *hr_measurement_describe(const HrPlatform *platform)
{
    const HrMeasurement *how = &platform->measurement;
    if (!how->processor)
        return NULL;
    return g_strdup_printf(
        _("Measured on %.10s with %u cores of socket %u, on memory node %s. %s %s"), how->date,
        how->cores, how->socket, how->memory_nodes,
        how->controllers ? _("The memory controllers counted the bytes.")
                         : _("Headroom counted its own bytes."),
        how->knee ? _("A knee was reached.") : _("No knee was reached."));
}

void hr_measurement_note_fit(const HrPlatform *platform, const char *processor, HrNotices *notices)
{
    const char *measured_on = platform->measurement.processor;
    if (measured_on && processor && !g_str_equal(processor, measured_on))
        hr_notices_add(notices, "platform-misfit",
                       _("The platform was measured on “%s”, but the program ran on “%s”. Latency "
                         "and stress are not those of its machine."),
                       measured_on, processor);
    else if (measured_on && !processor && !platform->families[0])
        hr_notices_add(
            notices, "platform-unchecked",
            _("The platform was measured on “%s”. The trace does not name its processor, "
              "so nothing shows that it ran on such a machine."),
            measured_on);
}

gboolean hr_measurement_stands_for(const HrPlatform *platform, const char *processor,
                                   HrMemoryKind memory)
{
    const HrMeasurement *how = &platform->measurement;
    return processor && g_strcmp0(how->processor, processor) == 0 && !platform->any_memory &&
           platform->memory == memory && !how->remote && !how->disturbed;
}

static gboolean is_better(const HrMeasurement *a, const HrMeasurement *b)
{
    if (a->cores != b->cores)
        return a->cores > b->cores;
    if (a->huge_pages != b->huge_pages)
        return a->huge_pages;
    return a->samples != b->samples ? a->samples > b->samples : strcmp(a->date, b->date) > 0;
}

HrPlatform *hr_platforms_measured_on(const GPtrArray *library, const char *processor,
                                     HrMemoryKind memory)
{
    HrPlatform *best = NULL;
    for (guint i = 0; i < library->len; i++) {
        HrPlatform *platform = library->pdata[i];
        if (hr_measurement_stands_for(platform, processor, memory) &&
            (!best || is_better(&platform->measurement, &best->measurement)))
            best = platform;
    }
    return best;
}
