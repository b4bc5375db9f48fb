/* Writes a run's machine, curves, colours and cells for the page's script. */
#include "report/dashboard.h"

#include "analysis/budget/pieces.h"
#include "analysis/findings/balance.h"
#include "analysis/findings/loads.h"
#include "analysis/sums/grids.h"
#include "plot/memory/family.h"
#include "plot/memory/rows.h"
#include "plot/shading.h"
#include "report/cells.h"
#include "report/json.h"

#define RAMP_STOPS 9
#define MOST_CURVES 60
#define MOST_CURVE_POINTS 200

#define MOST_CELLS 49152
#define TIMELINE_ROWS 128
/* The bytes of a cell and its edge in base 64. */
#define CELL_BYTES ((sizeof(HrCellData) + sizeof(double)) * 4 / 3 + 1)

/* The keys of Fields in resources/report/data.js, and where each lies in a cell. */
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
    {"limit", offsetof(HrCellData, limit_gb)},
    {"headroom", offsetof(HrCellData, headroom_gb)},
    {"peakLatency", offsetof(HrCellData, peak_latency)},
    {"lowest", offsetof(HrCellData, lowest)},
    {"highest", offsetof(HrCellData, highest)},
    {"mostStressed", offsetof(HrCellData, most_stressed)},
    {"size", sizeof(HrCellData)},
};

static void add_row(GString *out, const HrCellRow *row, const HrInput *input)
{
    const HrRow *first = hr_first_row(row->series);
    const HrRow *last = &((const HrSeries *)row->series->pdata[row->series->len - 1])->row;
    g_autofree char *label =
        first == last ? g_strdup(first->label)
                      : g_strdup_printf("%s – %s", input->node_names[first->node], last->label);
    hr_emit_open(out, NULL, '{');
    hr_emit_text(out, "label", label);
    hr_emit_open(out, "nodes", '[');
    for (guint i = 0; i < row->series->len; i++)
        hr_emit_number(out, NULL, ((const HrSeries *)row->series->pdata[i])->row.node);
    hr_emit_close(out, "]");
    hr_emit_number(out, "socket", first->socket);
    hr_emit_number(out, "memory", first->memory);
    hr_emit_number(out, "assumed", first->write_assumed);
    hr_emit_number(out, "unknown", first->write_unknown);
    hr_emit_number(out, "oneWay", first->one_way);
    hr_emit_number(out, "silent", first == last && hr_series_is_silent(row->series->pdata[0]));
    hr_emit_packed(out, "cells", row->cells, row->n_cells * sizeof *row->cells, sizeof(float));
    if (row->edges)
        hr_emit_packed(out, "edges", row->edges, (row->n_cells + 1) * sizeof(double),
                       sizeof(double));
    hr_emit_close(out, "}");
}

static void add_level(GString *out, const HrCells *cells, const HrInput *input)
{
    hr_emit_open(out, NULL, '{');
    hr_emit_number(out, "step", (double)cells->steps.length);
    hr_emit_open(out, "rows", '[');
    for (guint i = 0; i < cells->rows->len; i++)
        add_row(out, &g_array_index(cells->rows, HrCellRow, i), input);
    hr_emit_close(out, "]}");
}

/* Where the timeline's rows hold several sockets, each socket is given again, in longer steps. */
static void add_levels(GString *out, const HrQuery *query, gsize room)
{
    g_autoptr(GPtrArray) sockets = hr_query_series(query, HR_ROWS_SOCKETS);
    guint most = MIN(room / CELL_BYTES, MOST_CELLS) / (sockets->len > TIMELINE_ROWS ? 2 : 1);
    hr_emit_open(out, "levels", '[');
    if (sockets->len > 0 && query->selection->from < query->run->recording->end) {
        g_autoptr(HrCells) cells = hr_cells_new(query, TIMELINE_ROWS, most);
        g_autoptr(HrCells) each = cells->grouped ? hr_cells_new(query, HR_MOST_PLACES, most) : NULL;
        add_level(out, cells, query->run->input);
        if (each)
            add_level(out, each, query->run->input);
    }
    hr_emit_close(out, "]");
}

static void add_curve(GString *out, const HrCurveModel *model, guint index, guint sockets)
{
    const HrCurveModelCurve *curve = &model->curves[index];
    guint n = MIN(curve->n_points, MOST_CURVE_POINTS);
    float points[MOST_CURVE_POINTS][2] = {0};
    for (guint i = 0; i < n; i++) {
        HrPoint point = curve->line[i * (curve->n_points - 1) / (n - 1)];
        points[i][0] = point.bandwidth * sockets;
        points[i][1] = point.latency;
    }
    hr_emit_open(out, NULL, '{');
    hr_emit_number(out, "shade", hr_family_place(model, index));
    hr_emit_packed(out, "points", points, n * sizeof *points, sizeof(float));
    hr_emit_close(out, "}");
}

/* A memory without a platform has no curves. They are widened to the sockets of a row. */
static void add_memory(GString *out, HrMemoryKind memory, const HrRun *run)
{
    const HrCurveModel *model = run->models[memory];
    hr_emit_open(out, NULL, '{');
    hr_emit_text(out, "name", hr_memory_kind_name(memory));
    hr_emit_number(out, "kneeless", model && !model->has_knee);
    hr_emit_number(out, "mostWrites", model ? hr_family_top(model) : 0);
    hr_emit_open(out, "curves", '[');
    guint n = model ? MIN(model->n_curves, MOST_CURVES) : 0;
    for (guint i = 0; i < n; i++)
        add_curve(out, model, n > 1 ? i * (model->n_curves - 1) / (n - 1) : 0,
                  hr_rows_sockets(run));
    hr_emit_close(out, "]}");
}

static void add_colour(GString *out, const char *key, HrColour colour)
{
    hr_emit_number(out, key, hr_colour_pixel(colour) & 0xffffff);
}

static void add_ramp(GString *out, const char *key, HrScale scale, const HrStyle *style)
{
    hr_emit_open(out, key, '[');
    for (guint i = 0; i < RAMP_STOPS; i++)
        add_colour(out, NULL, scale(style, i / (RAMP_STOPS - 1.0)));
    hr_emit_close(out, "]");
}

static void add_colours(GString *out, const char *key, HrStyle style)
{
    hr_emit_open(out, key, '{');
    add_ramp(out, "stress", hr_stress_colour, &style);
    add_ramp(out, "calm", hr_calm_colour, &style);
    add_ramp(out, "amount", hr_amount_colour, &style);
    add_ramp(out, "family", hr_family_colour, &style);
    hr_emit_open(out, "spent", '{');
    for (HrSpent category = 0; category < HR_N_SPENT; category++)
        add_colour(out, hr_categories[category].name, hr_spent_colour(&style, category));
    hr_emit_close(out, "}}");
}

/* What a selection may name. */
static void add_machine(GString *out, const HrRun *run)
{
    hr_emit_number(out, "sockets", hr_mapping_count_sockets(run->mapping));
    hr_emit_number(out, "ranks", hr_recording_ranks(run->recording));
    hr_emit_open(out, "nodes", '[');
    for (guint i = 0; i < run->input->n_nodes; i++)
        hr_emit_text(out, NULL, run->input->node_names[i]);
    hr_emit_close(out, "]");
}

static void add_terms(GString *out, const char *key, const HrTerm terms[HR_MOST_TERMS])
{
    hr_emit_open(out, key, '[');
    for (guint i = 0; i < HR_MOST_TERMS && terms[i].name; i++)
        hr_emit_text(out, NULL, terms[i].name);
    hr_emit_close(out, "]");
}

/* How the memory's figures follow from sums, and how they order the sockets. */
static void add_formulas(GString *out)
{
    hr_emit_open(out, "ratios", '[');
    for (const HrRatioKind *ratio = hr_ratios; ratio < hr_ratios + HR_N_RATIOS; ratio++) {
        hr_emit_open(out, NULL, '{');
        hr_emit_text(out, "name", ratio->name);
        hr_emit_number(out, "factor", ratio->factor);
        add_terms(out, "over", ratio->over);
        add_terms(out, "under", ratio->under);
        hr_emit_number(out, "curved", ratio->curved);
        hr_emit_close(out, "}");
    }
    hr_emit_close(out, "]");
    hr_emit_open(out, "order", '[');
    for (const HrLoadKey *key = hr_load_keys; key < hr_load_keys + HR_LOAD_KEYS; key++) {
        hr_emit_open(out, NULL, '{');
        hr_emit_number(out, "ratio", key->ratio);
        hr_emit_number(out, "sign", key->sign);
        hr_emit_number(out, "least", key->least);
        hr_emit_close(out, "}");
    }
    hr_emit_close(out, "]");
}

gboolean hr_emit_run(GString *out, const HrQuery *query, GPtrArray *tables, const HrStyle *style,
                     gsize room, GError **error)
{
    gsize end = out->len + room;
    hr_emit_open(out, NULL, '{');
    hr_emit_text(out, "name", query->run->input->name);
    hr_emit_number(out, "from", (double)hr_query_time(query).from);
    hr_emit_number(out, "to", (double)hr_query_time(query).to);
    hr_emit_number(out, "opacity", style->opacity);
    hr_emit_number(out, "often", 100 * HR_OFTEN);
    hr_emit_number(out, "warning", HR_WARNING_STRESS);
    add_formulas(out);
    add_machine(out, query->run);
    add_colours(out, "light", hr_report_style(style, FALSE));
    add_colours(out, "dark", hr_report_style(style, TRUE));

    hr_emit_open(out, "fields", '{');
    for (gsize i = 0; i < G_N_ELEMENTS(fields); i++)
        hr_emit_number(out, fields[i].key, (double)fields[i].offset / sizeof(float));
    hr_emit_close(out, "}");
    hr_emit_open(out, "memories", '[');
    for (HrMemoryKind memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        add_memory(out, memory, query->run);
    hr_emit_close(out, "]");

    add_levels(
        out, query,
        (end - MIN(end, out->len)) /
            (query->run->recording->contents & (HR_NEED_ACTIVITY | HR_NEED_ACCESSES) ? 2 : 1));
    if (!hr_emit_sums(out, query, tables, end - MIN(end, out->len), error))
        return FALSE;
    hr_emit_close(out, "}");
    return TRUE;
}
