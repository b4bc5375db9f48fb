/* Reads and writes Headroom's XML platform file. */
#include "platform/platform.h"

#include "platform/curve-text.h"
#include "platform/fields.h"
#include "platform/measurement.h"
#include "platform/summary.h"
#include "platform/xml.h"

#define VERSION 1
#define MAX_FIGURE 1e6
#define SPACE " \t\r\n"

static gboolean read_facts(const xmlNode *root, HrPlatform *platform, GError **error)
{
    if (!hr_xml_check(root, HR_XML_ELEMENTS, "version name clock-ghz",
                      "memory measured credit families cores channels cpu-model memory-system",
                      error) ||
        !hr_xml_index(root, "cores", MAX_FIGURE, &platform->cores, error) ||
        !hr_xml_index(root, "channels", MAX_FIGURE, &platform->channels, error) ||
        !hr_xml_number(root, "clock-ghz", HR_MIN_CLOCK_GHZ, HR_MAX_CLOCK_GHZ, &platform->clock_ghz,
                       error) ||
        !hr_xml_flag(root, "measured", &platform->measured, error))
        return FALSE;

    g_autofree char *memory = hr_xml_get(root, "memory");
    platform->any_memory = !memory;
    if (memory &&
        !(hr_memory_kind_parse(memory, &platform->memory) && platform->memory < HR_CURVED_MEMORIES))
        return hr_xml_fail(root, error, _("memory=\"%s\" must be DDR or HBM."), memory);

    platform->name = hr_xml_get(root, "name");
    platform->credit = hr_xml_get(root, "credit");
    platform->cpu_model = hr_xml_get(root, "cpu-model");
    platform->memory_system = hr_xml_get(root, "memory-system");
    g_strfreev(platform->families);
    platform->families = hr_xml_words(root, "families");
    return TRUE;
}

static gboolean read_core(const xmlNode *node, HrCore *core, GError **error)
{
    g_autofree char *text = hr_xml_text(node);
    g_auto(GStrv) words = hr_split_words(text ? text : _("The platform file."), SPACE);
    g_free(core->source);
    core->source = g_strjoinv(" ", words);
    return hr_xml_check(node, HR_XML_TEXT, "reorder-buffer ipc-max llc-cycles miss-registers", "",
                        error) &&
           hr_xml_number(node, "reorder-buffer", 1, MAX_FIGURE, &core->reorder_buffer, error) &&
           hr_xml_number(node, "ipc-max", 0.1, MAX_FIGURE, &core->ipc_max, error) &&
           hr_xml_number(node, "llc-cycles", 1, MAX_FIGURE, &core->llc_cycles, error) &&
           hr_xml_number(node, "miss-registers", 1, MAX_FIGURE, &core->miss_registers, error);
}

static gboolean read_summary(const xmlNode *node, GArray *summaries, GError **error)
{
    HrSummary summary = {0};
    if (!hr_xml_check(node, HR_XML_EMPTY, "read-percent peak-gb-s latency-ns", "", error) ||
        !hr_xml_number(node, "read-percent", 0, 100, &summary.read_percent, error) ||
        !hr_xml_number(node, "peak-gb-s", 0.1, MAX_FIGURE, &summary.peak, error))
        return FALSE;

    g_auto(GStrv) words = hr_xml_words(node, "latency-ns");
    gboolean good = g_strv_length(words) == HR_SUMMARY_LOADS;
    for (guint i = 0; good && i < HR_SUMMARY_LOADS; i++)
        good = hr_parse_number(words[i], &summary.latency[i]) &&
               summary.latency[i] >= (i ? summary.latency[i - 1] : 1);
    if (!good)
        return hr_xml_fail(node, error,
                           _("latency-ns must be five rising latencies: unloaded, and at 50%%, "
                             "75%%, 90%% and 100%% of the peak."));
    g_array_append_val(summaries, summary);
    return TRUE;
}

static gboolean read_curve(const xmlNode *node, HrPlatform *platform, GError **error)
{
    double read_percent = 0;
    if (!hr_xml_check(node, HR_XML_TEXT, "read-percent", "", error) ||
        !hr_xml_number(node, "read-percent", 0, 100, &read_percent, error))
        return FALSE;

    g_autofree char *text = hr_xml_text(node);
    g_auto(GStrv) words = hr_split_words(text ? text : "", SPACE);
    g_autoptr(GArray) points = hr_points_new();
    for (GStrv word = words; *word; word += 2) {
        HrPoint point;
        if (!word[1] || !hr_parse_number(word[0], &point.bandwidth) ||
            !hr_parse_number(word[1], &point.latency))
            return hr_xml_fail(node, error,
                               _("Point %u of this curve is not a bandwidth and a latency."),
                               points->len + 1);
        g_array_append_val(points, point);
    }
    return hr_platform_add_curve(platform, read_percent, g_steal_pointer(&points), error) ||
           hr_xml_locate(node, error);
}

static gboolean read_parts(xmlNode *root, HrPlatform *platform, GError **error)
{
    g_autoptr(GArray) summaries = g_array_new(FALSE, FALSE, sizeof(HrSummary));
    for (xmlNode *node = xmlFirstElementChild(root); node; node = xmlNextElementSibling(node)) {
        gboolean good = hr_xml_is(node, "core")    ? read_core(node, &platform->core, error)
                        : hr_xml_is(node, "model") ? read_summary(node, summaries, error)
                        : hr_xml_is(node, "curve") ? read_curve(node, platform, error)
                        : hr_xml_is(node, "measurement")
                            ? hr_measurement_read(node, platform, error)
                            : hr_xml_unexpected(node, error);
        if (!good)
            return FALSE;
    }
    if ((summaries->len > 0) == (platform->n_curves > 0))
        return hr_xml_fail(root, error, _("A platform needs either <model> or <curve> elements."));
    if (summaries->len == 0)
        return TRUE;
    platform->measured = FALSE;
    return hr_summary_expand(summaries, platform, error) || hr_xml_locate(root, error);
}

HrPlatform *hr_platform_parse(const char *text, const char *name, GError **error)
{
    g_autoptr(xmlDoc) doc = hr_xml_parse(text, name, "platform", VERSION, error);
    if (!doc)
        return NULL;

    g_autoptr(HrPlatform) platform = hr_platform_new();
    platform->measured = TRUE;
    xmlNode *root = xmlDocGetRootElement(doc);
    if (!read_facts(root, platform, error) || !read_parts(root, platform, error))
        return NULL;
    return g_steal_pointer(&platform);
}

static void put_core(GString *out, const HrCore *core)
{
    g_string_append(out, "  <core");
    hr_xml_put_number(out, "reorder-buffer", core->reorder_buffer);
    hr_xml_put_number(out, "ipc-max", core->ipc_max);
    hr_xml_put_number(out, "llc-cycles", core->llc_cycles);
    hr_xml_put_number(out, "miss-registers", core->miss_registers);
    g_autofree char *source = g_markup_escape_text(core->source, -1);
    g_string_append_printf(out, ">\n    %s\n  </core>\n", source);
}

static void put_curve(GString *out, const HrCurve *curve)
{
    g_string_append(out, "  <curve");
    hr_xml_put_number(out, "read-percent", curve->read_percent);
    g_string_append(out, ">\n");
    for (guint i = 0; i < curve->n_points; i++) {
        g_string_append(out, "    ");
        hr_append_number(out, curve->points[i].bandwidth);
        g_string_append_c(out, ' ');
        hr_append_number(out, curve->points[i].latency);
        g_string_append_c(out, '\n');
    }
    g_string_append(out, "  </curve>\n");
}

char *hr_platform_to_text(const HrPlatform *platform)
{
    GString *out = g_string_new(HR_XML_DECLARATION "<platform");
    g_autofree char *families = g_strjoinv(" ", platform->families);
    hr_xml_put_number(out, "version", VERSION);
    hr_xml_put(out, "name", platform->name);
    hr_xml_put_number(out, "clock-ghz", platform->clock_ghz);
    hr_xml_put(out, "memory", platform->any_memory ? NULL : hr_memory_kind_name(platform->memory));
    hr_xml_put(out, "measured", platform->measured ? "yes" : "no");
    hr_xml_put(out, "credit", platform->credit);
    hr_xml_put(out, "families", families);
    if (platform->cores)
        hr_xml_put_number(out, "cores", platform->cores);
    if (platform->channels)
        hr_xml_put_number(out, "channels", platform->channels);
    hr_xml_put(out, "cpu-model", platform->cpu_model);
    hr_xml_put(out, "memory-system", platform->memory_system);
    g_string_append(out, ">\n");

    if (platform->measurement.processor)
        hr_measurement_put(out, &platform->measurement);
    if (platform->core.source)
        put_core(out, &platform->core);
    g_string_append(out, "  <!-- Each point is a bandwidth in GB/s and a latency in ns. -->\n");
    for (guint i = 0; i < platform->n_curves; i++)
        put_curve(out, &platform->curves[i]);
    g_string_append(out, "</platform>\n");
    return g_string_free(out, FALSE);
}
