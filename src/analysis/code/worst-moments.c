/* The table `worst-moments`: the stretches in which one memory was pressed hardest, and their code.
 */
#include "analysis/code/code.h"

#include "analysis/code/culprit.h"

#define MOST_MOMENTS 10

/* Short of the limit, an interval is hot from this part of the highest value. */
#define HOT_SHARE 0.9

typedef struct {
    const HrSeries *series;
    HrSpan span;
    double weight; /* the metric's integral over it */
} Moment;

typedef struct {
    HrMetric metric;
    double hot;
    guint n;
    Moment worst[MOST_MOMENTS + 1]; /* the heaviest first */
} Search;

static void consider(Search *search, Moment moment)
{
    if (moment.weight <= 0)
        return;
    guint place = search->n;
    for (; place > 0 && search->worst[place - 1].weight < moment.weight; place--)
        search->worst[place] = search->worst[place - 1];
    search->worst[place] = moment;
    search->n = MIN(search->n + 1, MOST_MOMENTS);
}

static void search_span(Search *search, const HrSeries *series, HrSpan span)
{
    Moment moment = {series};
    for (gsize i = hr_series_find(series, span.from); i < series->n && series->time[i] < span.to;
         i++) {
        double value = search->metric == HR_METRIC_STRESS ? series->stress[i]
                                                          : series->read[i] + series->write[i];
        if (series->flags[i] & HR_INTERVAL_AT_LIMIT || value >= search->hot) {
            HrSpan part = {MAX(series->time[i], span.from), MIN(series->time[i + 1], span.to)};
            moment.span = (HrSpan){moment.weight > 0 ? moment.span.from : part.from, part.to};
            moment.weight += value * (double)(part.to - part.from);
        } else {
            consider(search, moment);
            moment.weight = 0;
        }
    }
    consider(search, moment);
}

static gboolean search_series(Search *search, const HrQuery *query, const GPtrArray *rows,
                              GError **error)
{
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    HrSums sums = {0};
    for (guint i = 0; i < rows->len; i++)
        hr_series_sum_spans(rows->pdata[i], spans, &sums);
    gboolean stressed =
        hr_query_require(query, HR_NEED_STRESS, NULL) && hr_sums_peak(&sums, HR_METRIC_STRESS) > 0;
    search->metric = stressed ? HR_METRIC_STRESS : HR_METRIC_BANDWIDTH;
    search->hot = HOT_SHARE * hr_sums_peak(&sums, search->metric);

    for (guint i = 0; i < rows->len && hr_query_check(query, NULL); i++)
        for (guint k = 0; k < spans->len; k++)
            search_span(search, rows->pdata[i], g_array_index(spans, HrSpan, k));
    return hr_query_check(query, error);
}

HrSelection *hr_worst_moments_select(const HrQuery *query, const HrTable *table, gsize row)
{
    guint64 key = hr_table_info(table, row)->key;
    HrSelection *selection = hr_selection_of_memory(query->selection, key >> 32, (gint32)key);
    if (query->run->input->n_nodes == 1)
        g_clear_pointer(&selection->nodes, g_array_unref);
    g_clear_pointer(&selection->moments, g_array_unref);
    selection->from = hr_table_cell(table, row, hr_table_column(table, "begin_ns")).integer;
    selection->to = hr_table_cell(table, row, hr_table_column(table, "end_ns")).integer;
    return selection;
}

static gboolean find_code(const HrQuery *query, const Moment *moment, HrCulprit *culprit,
                          HrNotices *notices, GError **error)
{
    if (!query->run->recording->activity)
        return TRUE;
    const HrRow *row = &moment->series->row;
    g_autoptr(HrSelection) memory =
        hr_selection_of_memory(query->selection, row->node, row->socket);
    memory->from = moment->span.from;
    memory->to = moment->span.to;
    g_autoptr(HrQuery) there = hr_query_copy(query);
    hr_query_select(there, memory);
    g_autoptr(HrScope) scope = hr_scope_new(there, error);
    if (!scope || !hr_culprit_of_time(scope, FALSE, culprit, error))
        return FALSE;
    if (culprit->text)
        hr_notices_extend(notices, scope->placement->notices);
    return TRUE;
}

static gboolean add_row(HrTable *table, const HrQuery *query, const Moment *moment, GError **error)
{
    g_auto(HrCulprit) culprit = {0};
    if (!find_code(query, moment, &culprit, table->notices, error))
        return FALSE;
    const HrRow *memory = &moment->series->row;
    const char *file = culprit.place ? culprit.place->file : NULL;
    HrSums sums = {0};
    hr_series_sum(moment->series, moment->span.from, moment->span.to, &sums);
    gsize row = hr_table_append(
        table, HR_TEXT(memory->label), HR_REAL((double)moment->span.from / HR_SECOND),
        HR_REAL(sums.seconds), HR_REAL(hr_sums_mean(&sums, HR_METRIC_BANDWIDTH)),
        HR_REAL(memory->model ? hr_sums_mean(&sums, HR_METRIC_STRESS) : NAN),
        HR_REAL(culprit.text ? 100 * culprit.share : NAN), HR_TEXT(culprit.text), HR_TEXT(file),
        hr_integer_if(file && culprit.line, culprit.line), HR_INTEGER(moment->span.from),
        HR_INTEGER(moment->span.to));
    hr_table_edit_info(table, row)->key = (guint64)memory->node << 32 | (guint32)memory->socket;
    hr_table_set_source(table, row, file, culprit.line);
    return TRUE;
}

HrTable *hr_worst_moments_table(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"memory", N_("Memory"), NULL, HR_COLUMN_TEXT},
        {"begin_seconds", N_("Begin"), "s", HR_COLUMN_REAL, 4},
        {"seconds", N_("Time"), "s", HR_COLUMN_REAL, 4},
        {"bandwidth_gb_s", N_("Bandwidth"), "GB/s", HR_COLUMN_REAL, 1},
        {"stress", N_("Stress"), NULL, HR_COLUMN_REAL, 2, HR_COLUMN_STRESS},
        {"code_percent", N_("Share"), "%", HR_COLUMN_REAL, 0, 0,
         N_("The part of the threads’ time that this code took.")},
        {"code", N_("Code that ran longest"), NULL, HR_COLUMN_TEXT},
        {"file", N_("File"), NULL, HR_COLUMN_TEXT, 0, HR_COLUMN_DETAIL},
        {"line", N_("Line"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
        {"begin_ns", N_("Begin"), "ns", HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
        {"end_ns", N_("End"), "ns", HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    };
    gboolean measured = hr_query_require(query, HR_NEED_TRAFFIC, NULL);
    g_autoptr(GPtrArray) rows =
        measured ? hr_query_series(query, HR_ROWS_SOCKETS) : hr_query_own_reads(query);
    Search search = {0};
    if (!search_series(&search, query, rows, error))
        return NULL;

    g_autoptr(HrTable) table = hr_table_new(_("Worst moments"), columns, G_N_ELEMENTS(columns));
    if (!measured) {
        table->columns[hr_table_column(table, "bandwidth_gb_s")].title = N_("Reads, at least");
        hr_notices_add(table->notices, "lower-bound",
                       _("Without memory counters, these are the moments with most cache misses."));
    } else if (hr_mapping_sums_sockets(query->run->mapping)) {
        table->columns[hr_table_column(table, "bandwidth_gb_s")].title = HR_NODE_BANDWIDTH;
    }
    for (guint i = 0; i < search.n; i++)
        if (!add_row(table, query, &search.worst[i], error))
            return NULL;
    hr_table_hide_unknown(table);
    return g_steal_pointer(&table);
}
