/* Prepares the curve plot's facets, axes and dots. */
#include "analysis/memory/bands.h"
#include "plot/memory/curves.h"
#include "plot/memory/rows.h"

#define MOST_FACETS 24

/* Dots that a frame can go through, shared between the facets. */
#define MOST_DOTS 50000

static void facet_clear(gpointer data)
{
    HrFacet *facet = data;
    g_ptr_array_unref(facet->rows);
    hr_marks_clear(&facet->marks);
}

void hr_curves_free(gpointer data)
{
    HrCurves *curves = data;
    g_array_unref(curves->spans);
    g_clear_pointer(&curves->parties, hr_parties_free);
    g_array_unref(curves->facets);
    g_free(curves);
}

static void make_room(HrFacet *facet, HrRun *run, HrRowKind kind, HrMemoryKind memory)
{
    const HrCurveModel *model = run->models[memory];
    for (guint i = 0; model && i < model->n_curves; i++) {
        facet->top_bandwidth = MAX(facet->top_bandwidth, model->curves[i].max_bandwidth);
        facet->top_latency = MAX(facet->top_latency, model->curves[i].max_latency);
    }

    g_autoptr(GPtrArray) all = hr_rows_of(run, kind, memory, NULL);
    for (guint i = 0; i < all->len; i++) {
        const HrSeries *series = all->pdata[i];
        HrSums sums = {0};
        hr_series_sum(series, 0, HR_TIME_END, &sums);
        facet->top_bandwidth = fmax(facet->top_bandwidth,
                                    hr_sums_peak(&sums, HR_METRIC_BANDWIDTH) * series->row.scale);
    }
}

/* The axes hold the curves and all dots of all runs, so they do not move with the selection. */
static HrFacet empty_facet(const HrQuery *query, HrMemoryKind memory)
{
    HrFacet facet = {.model = query->run->models[memory]};
    for (guint i = 0; i < query->n_runs; i++)
        make_room(&facet, query->runs[i].run, hr_rows_asked(query), memory);
    facet.top_bandwidth = hr_axis_ceiling(facet.top_bandwidth);
    facet.top_latency = hr_axis_ceiling(facet.top_latency);
    return facet;
}

static void add_facets(HrCurves *curves, HrMemoryKind memory)
{
    const HrQuery *query = curves->query;
    g_autoptr(GPtrArray) rows =
        hr_rows_of(query->run, hr_rows_asked(query), memory, query->selection);
    HrFacet facet = empty_facet(query, memory);
    curves->n_rows += rows->len;

    for (guint i = 0; i < rows->len; i++) {
        if (i == 0 || curves->grid) {
            facet.rows = g_ptr_array_new();
            g_array_append_val(curves->facets, facet);
        }
        g_ptr_array_add(facet.rows, rows->pdata[i]);
    }
}

/* Of a grid, keeps the rows with the highest mean stress in from..to, in their order. */
static void keep_most_stressed(HrCurves *curves)
{
    guint n = curves->facets->len;
    g_autofree double *stress = g_new(double, n);
    g_autofree gboolean *kept = g_new0(gboolean, n);
    for (guint i = 0; i < n; i++) {
        const HrSelection *selection = curves->query->selection;
        HrSums sums = {0};
        hr_series_sum(g_array_index(curves->facets, HrFacet, i).rows->pdata[0], selection->from,
                      selection->to, &sums);
        stress[i] = fmax(hr_sums_mean(&sums, HR_METRIC_STRESS), 0);
    }
    for (guint round = 0; round < MOST_FACETS; round++) {
        guint best = 0;
        for (guint i = 0; i < n; i++)
            best = stress[i] > stress[best] ? i : best;
        kept[best] = TRUE;
        stress[best] = -1;
    }
    for (guint i = n; i-- > 0;)
        if (!kept[i])
            g_array_remove_index(curves->facets, i);
}

/* Adds a party's rows to the facet, with their dots. */
static void add_party(const HrCurves *curves, HrFacet *facet, const HrParty *party, GPtrArray *rows)
{
    g_autoptr(GArray) spans = hr_selection_spans(party->query->selection);
    guint first = facet->marks.dots->len;
    if (curves->windows.length)
        hr_marks_add_windows(&facet->marks, rows, spans, &curves->windows);
    else
        hr_marks_add_intervals(&facet->marks, rows, spans, facet->top_bandwidth,
                               MOST_DOTS / curves->facets->len / curves->parties->n);
    for (guint i = first; i < facet->marks.origins->len; i++)
        g_array_index(facet->marks.origins, HrOrigin, i).row += facet->rows->len;
    g_ptr_array_extend(facet->rows, rows, NULL, NULL);

    const HrCurveModel *model = hr_first_row(rows)->model;
    if (curves->parties->by != HR_COLOUR_BY_RUN || party == curves->parties->at)
        facet->n_own = facet->rows->len;
    else if (g_strcmp0(model->platform->name, facet->model->platform->name) != 0)
        facet->other = model;
}

/* Puts the facet's rows in the order of their parties. */
static void fill_facet(const HrCurves *curves, HrFacet *facet)
{
    g_autoptr(GPtrArray) own = facet->rows;
    facet->rows = g_ptr_array_new();
    hr_marks_init(&facet->marks);
    for (guint i = 0; i < curves->parties->n; i++) {
        const HrParty *party = &curves->parties->at[i];
        g_autoptr(GPtrArray) rows =
            curves->grid
                ? g_ptr_array_ref(own)
                : hr_party_rows(party, hr_rows_asked(curves->query), hr_first_row(own)->memory);
        if (rows->len > 0 && hr_row_selected(hr_first_row(rows), party->query->selection))
            add_party(curves, facet, party, rows);
        facet->ends[i] = facet->marks.dots->len;
    }
}

static gboolean fill(HrCurves *curves, GError **error)
{
    const HrQuery *query = curves->query;
    curves->parties = hr_parties_new(query, HR_NEED_CURVES, error);
    if (!curves->parties)
        return FALSE;
    if (curves->grid && curves->parties->by == HR_COLOUR_BY_RUN)
        return hr_fail(error, HR_ERROR_USAGE, _("Separate plots cannot be coloured by run."));
    for (HrMemoryKind memory = 0; memory < HR_CURVED_MEMORIES; memory++)
        if (query->run->models[memory])
            add_facets(curves, memory);
    if (curves->facets->len > MOST_FACETS)
        keep_most_stressed(curves);
    curves->windows = hr_windows_read(query, curves->grid ? curves->facets->len : curves->n_rows);

    for (guint i = 0; i < curves->facets->len && hr_query_check(query, NULL); i++)
        fill_facet(curves, &g_array_index(curves->facets, HrFacet, i));
    return hr_query_check(query, error);
}

gpointer hr_curves_prepare(const HrQuery *query, GError **error)
{
    HrCurves *curves = g_new(HrCurves, 1);
    *curves = (HrCurves){
        .query = query,
        .spans = hr_selection_spans(query->selection),
        .grid = hr_options_given(query->options, "grid"),
        .per_channel = hr_rows_asked(query) == HR_ROWS_CHANNELS,
        .facets = g_array_new(FALSE, FALSE, sizeof(HrFacet)),
    };
    g_array_set_clear_func(curves->facets, facet_clear);
    if (!fill(curves, error))
        g_clear_pointer(&curves, hr_curves_free);
    return curves;
}
