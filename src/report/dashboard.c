/* Writes the cells, curves and colours as JSON, with packed arrays. */
#include "report/report.h"

#include "plot/memory/family.h"
#include "plot/memory/rows.h"
#include "report/cells.h"
#include "report/contents.h"
#include "report/text.h"

#include <json-glib/json-glib.h>

#define RAMP_STOPS 9
#define MOST_CURVES 60
#define MOST_CURVE_POINTS 200

/* The keys of Words in resources/report/data.js. */
static const struct {
    const char *key, *text;
    const char *of_nodes, *worst_case; /* for sums of sockets, and an unknown share of writes */
} words[] = {
    {"allSockets", N_("All sockets"), N_("All nodes")},
    {"at", N_("At %s, for %s")},
    {"bandwidth", N_("Bandwidth")},
    {"bandwidthAxis", N_("Bandwidth per socket (GB/s)"), N_("Bandwidth per node (GB/s)")},
    {"coreLimit", N_("At the cores’ limit")},
    {"highest", N_("Highest in each pixel")},
    {"latency", N_("Latency"), NULL, N_("Latency ≤")},
    {"latencyAxis", N_("Latency (ns)")},
    {"mean", N_("Mean")},
    {"nothing", N_("Nothing was measured")},
    {"peak", N_("Peak")},
    {"read", N_("Read")},
    {"reduced",
     N_("This trace is large, so the page holds it in steps of %s, to which the time filter "
        "snaps. Figures are exact. The dots are each step’s extreme intervals.")},
    {"saturated", N_("Saturated"), NULL, N_("Saturated ≤")},
    {"socket", N_("Socket"), N_("Node")},
    {"stress", N_("Stress"), NULL, N_("Stress ≤")},
    {"total", N_("Total")},
    {"write", N_("Write")},
    {"writes", N_("Writes")},
    {"writesAssumed", N_("Writes, assumed")},
};

/* The keys of Fields there, and where each lies in a cell. */
static const struct {
    const char *key;
    gsize offset;
} fields[] = {
    {"seconds", offsetof(HrCellData, seconds)},
    {"read", offsetof(HrCellData, read_gb)},
    {"write", offsetof(HrCellData, write_gb)},
    {"latency", offsetof(HrCellData, latency_sum)},
    {"stress", offsetof(HrCellData, stress_sum)},
    {"atLimit", offsetof(HrCellData, limit_seconds)},
    {"peakLatency", offsetof(HrCellData, peak_latency)},
    {"lowest", offsetof(HrCellData, lowest)},
    {"highest", offsetof(HrCellData, highest)},
    {"mostStressed", offsetof(HrCellData, most_stressed)},
    {"size", sizeof(HrCellData)},
};

static void add_number(JsonBuilder *json, const char *key, double value)
{
    json_builder_add_double_value(json_builder_set_member_name(json, key), value);
}

static void add_text(JsonBuilder *json, const char *key, const char *text)
{
    g_autofree char *harmless = hr_text_harmless(text);
    json_builder_add_string_value(json_builder_set_member_name(json, key), harmless);
}

/* Numbers of 4 or 8 bytes, little-endian, in base 64. */
static void add_packed(JsonBuilder *json, const char *key, gconstpointer numbers, gsize size,
                       gsize width)
{
    g_autofree guchar *bytes = g_malloc(size + 1);
    gsize flip = G_BYTE_ORDER == G_BIG_ENDIAN ? width - 1 : 0;
    for (gsize i = 0; i < size; i++)
        bytes[i] = ((const guchar *)numbers)[i ^ flip];
    g_autofree char *text = g_base64_encode(bytes, size);
    add_text(json, key, text);
}

static void add_row(JsonBuilder *json, const HrCellRow *row, const HrInput *input)
{
    const HrRow *first = hr_first_row(row->series);
    const HrRow *last = &((const HrSeries *)row->series->pdata[row->series->len - 1])->row;
    g_autofree char *label =
        first == last ? g_strdup(first->label)
                      : g_strdup_printf("%s – %s", input->node_names[first->node], last->label);
    json_builder_begin_object(json);
    add_text(json, "label", label);
    add_number(json, "memory", first->memory);
    add_number(json, "assumed", first->write_assumed);
    add_number(json, "unknown", first->write_unknown);
    add_packed(json, "cells", row->cells, row->n_cells * sizeof *row->cells, sizeof(float));
    if (row->edges)
        add_packed(json, "edges", row->edges, (row->n_cells + 1) * sizeof(double), sizeof(double));
    json_builder_end_object(json);
}

static void add_curve(JsonBuilder *json, const HrCurveModel *model, guint index, guint sockets)
{
    const HrCurveModelCurve *curve = &model->curves[index];
    guint n = MIN(curve->n_points, MOST_CURVE_POINTS);
    float points[MOST_CURVE_POINTS][2] = {0};
    for (guint i = 0; i < n; i++) {
        HrPoint point = curve->line[i * (curve->n_points - 1) / (n - 1)];
        points[i][0] = point.bandwidth * sockets;
        points[i][1] = point.latency;
    }
    json_builder_begin_object(json);
    add_number(json, "shade", hr_family_place(model, index));
    add_packed(json, "points", points, n * sizeof *points, sizeof(float));
    json_builder_end_object(json);
}

/* A memory without a platform has no curves. They are widened to the sockets of a row. */
static void add_memory(JsonBuilder *json, HrMemoryKind memory, const HrRun *run)
{
    const HrCurveModel *model = run->models[memory];
    json_builder_begin_object(json);
    add_text(json, "name", hr_memory_kind_name(memory));
    add_number(json, "kneeless", model && !model->has_knee);
    add_number(json, "mostWrites", model ? hr_family_top(model) : 0);
    json_builder_begin_array(json_builder_set_member_name(json, "curves"));
    guint n = model ? MIN(model->n_curves, MOST_CURVES) : 0;
    for (guint i = 0; i < n; i++)
        add_curve(json, model, n > 1 ? i * (model->n_curves - 1) / (n - 1) : 0,
                  hr_rows_sockets(run));
    json_builder_end_object(json_builder_end_array(json));
}

static void add_ramp(JsonBuilder *json, const char *key, HrScale scale, const HrStyle *style)
{
    json_builder_begin_array(json_builder_set_member_name(json, key));
    for (guint i = 0; i < RAMP_STOPS; i++)
        json_builder_add_int_value(json, hr_colour_pixel(scale(style, i / (RAMP_STOPS - 1.0))) &
                                             0xffffff);
    json_builder_end_array(json);
}

static void add_ramps(JsonBuilder *json, const char *key, HrStyle style)
{
    json_builder_begin_object(json_builder_set_member_name(json, key));
    add_ramp(json, "stress", hr_stress_colour, &style);
    add_ramp(json, "amount", hr_amount_colour, &style);
    add_ramp(json, "family", hr_family_colour, &style);
    json_builder_end_object(json);
}

char *hr_dashboard_json(const HrQuery *query, const HrStyle *style)
{
    g_autoptr(HrCells) cells = hr_cells_new(query);
    if (cells->rows->len == 0)
        return NULL;

    g_autoptr(JsonBuilder) json = json_builder_begin_object(json_builder_new());
    add_number(json, "from", cells->from);
    add_number(json, "to", cells->to);
    add_number(json, "opacity", style->opacity);
    add_ramps(json, "light", hr_report_style(style, FALSE));
    add_ramps(json, "dark", hr_report_style(style, TRUE));

    json_builder_begin_object(json_builder_set_member_name(json, "words"));
    const HrRow *row = hr_first_row(g_array_index(cells->rows, HrCellRow, 0).series);
    for (gsize i = 0; i < G_N_ELEMENTS(words); i++)
        add_text(json, words[i].key,
                 _(words[i].of_nodes && row->socket == HR_WHOLE ? words[i].of_nodes
                   : words[i].worst_case && row->write_unknown  ? words[i].worst_case
                                                                : words[i].text));
    json_builder_end_object(json);

    json_builder_begin_object(json_builder_set_member_name(json, "fields"));
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        add_number(json, fields[i].key, (double)fields[i].offset / sizeof(float));
    json_builder_end_object(json);

    json_builder_begin_array(json_builder_set_member_name(json, "memories"));
    for (HrMemoryKind memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        add_memory(json, memory, query->run);
    json_builder_end_array(json);

    json_builder_begin_array(json_builder_set_member_name(json, "rows"));
    for (guint i = 0; i < cells->rows->len; i++)
        add_row(json, &g_array_index(cells->rows, HrCellRow, i), query->run->input);
    json_builder_end_object(json_builder_end_array(json));

    g_autoptr(JsonNode) root = json_builder_get_root(json);
    return json_to_string(root, FALSE);
}
