/* The tables of sockets, channels, links and intervals, and the memory area's list of tables. */
#include "analysis/memory/memory-area.h"

#include "analysis/memory/ratios.h"
/* Every table here starts with these. */
enum {
    NODE,
    SOCKET,
    MEMORY,
    CHANNEL,
    N_PLACE_COLUMNS
};

static const HrColumn place_columns[] = {
    {"node", N_("Node"), NULL, HR_COLUMN_TEXT},
    {"socket", N_("Socket"), NULL, HR_COLUMN_INTEGER},
    {"memory", N_("Memory"), NULL, HR_COLUMN_TEXT},
    {"channel", N_("Channel"), NULL, HR_COLUMN_INTEGER},
};

static const HrColumn row_columns[] = {
    {"bandwidth_gb_s", N_("Bandwidth"), "GB/s", HR_COLUMN_REAL, 2, 0,
     N_("Reads and writes together, averaged over time")},
    {"peak_gb_s", N_("Peak"), "GB/s", HR_COLUMN_REAL, 2, 0,
     N_("The highest bandwidth of any interval")},
    {"write_percent", N_("Writes"), "%", HR_COLUMN_REAL, 1, 0,
     N_("The share of the bytes that were written")},
    {"latency_ns", N_("Latency"), "ns", HR_COLUMN_REAL, 1, 0,
     N_("How long a load takes at this bandwidth, read from the platform’s curves")},
    {"stress", N_("Stress"), NULL, HR_COLUMN_REAL, 3, HR_COLUMN_STRESS,
     N_("From 0 for idle memory to 1 at the end of its curve")},
    {"saturated_percent", N_("Saturated"), "%", HR_COLUMN_REAL, 1, 0,
     /* xgettext:no-c-format */
     N_("The share of the time with twice the unloaded latency, or 90% of the curve’s highest "
        "bandwidth")},
    {"headroom_percent", N_("Headroom left"), "%", HR_COLUMN_REAL, 1, 0,
     N_("The share of the bandwidth below saturation, or the cores’ limit, that was left unused")},
    {"headroom_gb_s", N_("Headroom left"), "GB/s", HR_COLUMN_REAL, 2, HR_COLUMN_DETAIL},
    {"read_gb_s", N_("Reads"), "GB/s", HR_COLUMN_REAL, 2, HR_COLUMN_DETAIL},
    {"write_gb_s", N_("Writes"), "GB/s", HR_COLUMN_REAL, 2, HR_COLUMN_DETAIL},
    {"write_assumed", N_("Write share assumed"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"seconds", N_("Measured time"), "s", HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL},
    {"saturated_seconds", N_("Saturated"), "s", HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL},
    {"intervals", N_("Intervals"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"begin_ns", N_("Begin"), "ns", HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"end_ns", N_("End"), "ns", HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"core_limit_percent", N_("At the cores’ limit"), "%", HR_COLUMN_REAL, 1, HR_COLUMN_DETAIL,
     N_("The share of the time near the most that these cores can draw. The platform’s curves end "
        "there, before the memory saturates")},
    {"best_latency_ns", N_("Latency ≥"), "ns", HR_COLUMN_REAL, 1, HR_COLUMN_DETAIL,
     N_("With the most favourable share of writes, since the counters do not tell it")},
    {"best_stress", N_("Stress ≥"), NULL, HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL | HR_COLUMN_STRESS},
    {"best_saturated_percent", N_("Saturated ≥"), "%", HR_COLUMN_REAL, 1, HR_COLUMN_DETAIL},
};

static const HrColumn link_columns[] = {
    {"bandwidth_gb_s", N_("Outgoing"), "GB/s", HR_COLUMN_REAL, 2, 0,
     N_("Data sent to other sockets, averaged over time")},
    {"peak_gb_s", N_("Peak"), "GB/s", HR_COLUMN_REAL, 2},
    {"sent_gb", N_("Sent"), "GB", HR_COLUMN_REAL, 2},
};

static const HrColumn interval_columns[] = {
    {"begin_ns", N_("Begin"), "ns", HR_COLUMN_INTEGER},
    {"end_ns", N_("End"), "ns", HR_COLUMN_INTEGER},
    {"bandwidth_gb_s", N_("Bandwidth"), "GB/s", HR_COLUMN_REAL, 2},
    {"read_gb_s", N_("Reads"), "GB/s", HR_COLUMN_REAL, 2, HR_COLUMN_DETAIL},
    {"write_gb_s", N_("Writes"), "GB/s", HR_COLUMN_REAL, 2, HR_COLUMN_DETAIL},
    {"write_percent", N_("Writes"), "%", HR_COLUMN_REAL, 1},
    {"latency_ns", N_("Latency"), "ns", HR_COLUMN_REAL, 1},
    {"stress", N_("Stress"), NULL, HR_COLUMN_REAL, 3, HR_COLUMN_STRESS},
    {"saturated", N_("Saturated"), NULL, HR_COLUMN_INTEGER},
    {"core_limit", N_("At the cores’ limit"), NULL, HR_COLUMN_INTEGER, 0, HR_COLUMN_DETAIL},
    {"best_latency_ns", N_("Latency ≥"), "ns", HR_COLUMN_REAL, 1, HR_COLUMN_DETAIL},
    {"best_stress", N_("Stress ≥"), NULL, HR_COLUMN_REAL, 3, HR_COLUMN_DETAIL | HR_COLUMN_STRESS},
};

#define MAX_COLUMNS (N_PLACE_COLUMNS + G_N_ELEMENTS(row_columns))

static HrTable *table_new(const char *title, HrRowKind kind, const HrColumn *figures, guint n)
{
    guint n_places = kind == HR_ROWS_CHANNELS ? N_PLACE_COLUMNS : CHANNEL;
    HrColumn columns[MAX_COLUMNS];
    memcpy(columns, place_columns, n_places * sizeof *columns);
    memcpy(columns + n_places, figures, n * sizeof *columns);
    return hr_table_new(title, columns, n_places + n);
}

/* Each of these does nothing to a table that lacks the column. */
static void show_column(HrTable *table, const char *name, gboolean shown)
{
    int place = hr_table_column(table, name);
    if (place >= 0)
        table->columns[place].flags =
            (table->columns[place].flags & ~HR_COLUMN_DETAIL) | (shown ? 0 : HR_COLUMN_DETAIL);
}

static void rename_column(HrTable *table, const char *name, const char *title)
{
    int place = hr_table_column(table, name);
    if (place >= 0)
        table->columns[place].title = title;
}

/* Shows the columns that have something to say of that row, under titles that are true of it. */
static void fit_columns(HrTable *table, const HrRow *row)
{
    if (row->socket == HR_WHOLE) {
        rename_column(table, "bandwidth_gb_s", HR_NODE_BANDWIDTH);
        rename_column(table, "peak_gb_s", N_("Node peak"));
    }
    if (row->model && !row->model->has_knee) {
        show_column(table, "core_limit_percent", TRUE);
        show_column(table, "core_limit", TRUE);
    }
    if (row->write_unknown)
        show_column(table, "write_percent", FALSE);
    else if (row->write_assumed)
        rename_column(table, "write_percent", N_("Writes, assumed"));
    if (row->write_unknown && row->model) {
        rename_column(table, "latency_ns", N_("Latency ≤"));
        rename_column(table, "stress", N_("Stress ≤"));
        rename_column(table, "saturated_percent", N_("Saturated ≤"));
        rename_column(table, "headroom_percent", N_("Headroom left ≥"));
        show_column(table, "best_latency_ns", TRUE);
        show_column(table, "best_stress", TRUE);
        show_column(table, "best_saturated_percent", TRUE);
    }
}

static gsize append(HrTable *table, const HrInput *input, const HrRow *row, const HrCell *figures,
                    guint n)
{
    HrCell cells[MAX_COLUMNS] = {HR_TEXT(input->node_names[row->node]),
                                 hr_integer_if(row->socket != HR_WHOLE, row->socket),
                                 HR_TEXT(hr_memory_kind_name(row->memory)),
                                 hr_integer_if(row->channel != HR_WHOLE, row->channel)};
    memcpy(cells + table->n_columns - n, figures, n * sizeof *cells);
    return hr_table_append_cells(table, cells, table->n_columns);
}

HrTable *hr_rows_table_new(HrRowKind kind)
{
    return table_new(kind == HR_ROWS_CHANNELS ? _("Memory channels") : _("Sockets"), kind,
                     row_columns, G_N_ELEMENTS(row_columns));
}

gsize hr_rows_table_append(HrTable *table, const HrInput *input, const HrRowTotals *totals)
{
    const HrRow *row = totals->row;
    const HrSums *sums = &totals->sums;
    const HrBestCase *best = &totals->best;
    gboolean measured = sums->seconds > 0;
    double saturated = row->model && measured ? sums->saturated_seconds : NAN;
    double ranged = row->write_unknown && row->model ? sums->seconds : NAN;
    const HrCell figures[] = {
        HR_REAL(hr_sums_mean(sums, HR_METRIC_BANDWIDTH)),
        HR_REAL(hr_sums_peak(sums, HR_METRIC_BANDWIDTH)),
        HR_REAL(row->one_way || row->write_unknown ? NAN : hr_sums_write_percent(sums)),
        HR_REAL(hr_sums_mean(sums, HR_METRIC_LATENCY)),
        HR_REAL(hr_sums_mean(sums, HR_METRIC_STRESS)),
        HR_REAL(row->model ? hr_sums_ratio(sums, HR_RATIO_SATURATED) : NAN),
        HR_REAL(hr_sums_ratio(sums, HR_RATIO_HEADROOM)),
        HR_REAL(hr_sums_ratio(sums, HR_RATIO_FREE)),
        HR_REAL(row->write_unknown ? NAN : hr_sums_mean(sums, HR_METRIC_READ)),
        HR_REAL(row->write_unknown ? NAN : hr_sums_mean(sums, HR_METRIC_WRITE)),
        HR_INTEGER(row->write_assumed),
        HR_REAL(sums->seconds),
        HR_REAL(saturated),
        HR_INTEGER(totals->intervals),
        HR_INTEGER(measured ? (gint64)totals->window.from : HR_NO_INTEGER),
        HR_INTEGER(measured ? (gint64)totals->window.to : HR_NO_INTEGER),
        HR_REAL(row->model ? hr_sums_ratio(sums, HR_RATIO_CORE_LIMIT) : NAN),
        HR_REAL(best->latency / ranged),
        HR_REAL(best->stress / ranged),
        HR_REAL(100 * MIN(best->limited_seconds, saturated) / ranged),
    };
    G_STATIC_ASSERT(G_N_ELEMENTS(figures) == G_N_ELEMENTS(row_columns));

    fit_columns(table, row);
    gsize index = append(table, input, row, figures, G_N_ELEMENTS(figures));
    hr_table_edit_info(table, index)->key = (guint64)row->node << 32 | (guint32)row->socket;
    return index;
}

static HrTable *build_rows(const HrQuery *query, HrRowKind kind, GError **error)
{
    g_autoptr(HrTable) table = hr_rows_table_new(kind);
    g_autoptr(GArray) all = hr_query_totals(query, kind, TRUE);
    for (guint i = 0; i < all->len; i++) {
        const HrRowTotals *totals = &g_array_index(all, HrRowTotals, i);
        if (kind == HR_ROWS_CHANNELS && totals->row->channel == HR_WHOLE)
            hr_notices_add(table->notices, "no-channels",
                           _("Counters that add up a socket’s channels have no rows here."));
        else
            hr_rows_table_append(table, query->run->input, totals);
    }
    return hr_query_check(query, error) ? g_steal_pointer(&table) : NULL;
}

static HrTable *build_sockets(const HrQuery *query, GError **error)
{
    return build_rows(query, HR_ROWS_SOCKETS, error);
}

static HrTable *build_channels(const HrQuery *query, GError **error)
{
    return build_rows(query, HR_ROWS_CHANNELS, error);
}

static HrTable *build_links(const HrQuery *query, GError **error)
{
    HrTable *table = table_new(_("Links between sockets"), HR_ROWS_LINKS, link_columns,
                               G_N_ELEMENTS(link_columns));
    table->columns[MEMORY].flags = HR_COLUMN_DETAIL;
    g_autoptr(GPtrArray) rows = hr_query_series(query, HR_ROWS_LINKS);
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    for (guint i = 0; i < rows->len; i++) {
        const HrSeries *series = rows->pdata[i];
        HrSums sums = {0};
        hr_series_sum_spans(series, spans, &sums);
        const HrCell figures[] = {HR_REAL(hr_sums_mean(&sums, HR_METRIC_BANDWIDTH)),
                                  HR_REAL(hr_sums_peak(&sums, HR_METRIC_BANDWIDTH)),
                                  HR_REAL(sums.integral[HR_METRIC_BANDWIDTH])};
        append(table, query->run->input, &series->row, figures, G_N_ELEMENTS(figures));
    }
    return table;
}

static void list_interval(HrTable *table, const HrQuery *query, const HrSeries *series, gsize i)
{
    double bandwidth = (double)series->read[i] + series->write[i];
    gboolean saturated = (series->flags[i] & HR_INTERVAL_SATURATED) != 0;
    gboolean core_limit = (series->flags[i] & HR_INTERVAL_CORE_LIMIT) != 0;
    gboolean split = !series->row.write_unknown, ranged = !split && series->row.model;
    HrBestCase best = {0};
    if (ranged)
        hr_best_case_add(&best, &series->row, bandwidth, 1);
    const HrCell figures[] = {
        HR_INTEGER(series->time[i]),
        HR_INTEGER(series->time[i + 1]),
        HR_REAL(bandwidth),
        HR_REAL(split ? series->read[i] : NAN),
        HR_REAL(split ? series->write[i] : NAN),
        HR_REAL(!split          ? NAN
                : bandwidth > 0 ? 100.0 * series->write[i] / bandwidth
                                : 0),
        HR_REAL(series->latency[i]),
        HR_REAL(series->stress[i]),
        HR_INTEGER(series->row.model ? saturated : HR_NO_INTEGER),
        HR_INTEGER(series->row.model ? core_limit : HR_NO_INTEGER),
        HR_REAL(ranged ? best.latency : NAN),
        HR_REAL(ranged ? best.stress : NAN),
    };
    append(table, query->run->input, &series->row, figures, G_N_ELEMENTS(figures));
    hr_table_drain(table, query->drain);
}

/* Each with values that the spans touch. */
static void list_intervals(HrTable *table, const HrQuery *query, const HrSeries *series,
                           const GArray *spans)
{
    gsize i = 0;
    for (guint k = 0; k < spans->len; k++) {
        HrSpan span = g_array_index(spans, HrSpan, k);
        gsize first = hr_series_find_near(series, span.from, i);
        for (i = MAX(i, first);
             i < series->n && series->time[i] < span.to && !hr_interrupted(query->cancellable, i);
             i++)
            if (!(series->flags[i] & HR_INTERVAL_GAP))
                list_interval(table, query, series, i);
    }
}

static HrTable *build_intervals(const HrQuery *query, GError **error)
{
    HrRowKind kind = hr_rows_asked(query);
    g_autoptr(HrTable) table =
        table_new(_("Intervals"), kind, interval_columns, G_N_ELEMENTS(interval_columns));
    g_autoptr(GPtrArray) rows = hr_query_series(query, kind);
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    for (guint i = 0; i < rows->len && hr_query_check(query, NULL); i++) {
        fit_columns(table, &((const HrSeries *)rows->pdata[i])->row);
        list_intervals(table, query, rows->pdata[i], spans);
    }
    return hr_query_check(query, error) ? g_steal_pointer(&table) : NULL;
}

static HrSelection *select_socket(const HrQuery *query, const HrTable *table, gsize row)
{
    guint64 key = hr_table_info(table, row)->key;
    return hr_selection_of_memory(query->selection, key >> 32, (gint32)key);
}

static const HrTableKind tables[] = {
    {"facts", N_("The trace, the machine and the platform"), 0, hr_facts_table},
    {"sockets", N_("Bandwidth, latency and stress of each socket’s memory"), HR_NEED_TRAFFIC,
     build_sockets, select_socket, HR_TABLE_BY_PLACE},
    {"channels", N_("The same for each memory channel"), HR_NEED_TRAFFIC, build_channels,
     select_socket, HR_TABLE_BY_PLACE},
    {"links", N_("Traffic that each socket sends to the others"), HR_NEED_LINKS, build_links,
     .flags = HR_TABLE_BY_PLACE},
    {"intervals", N_("Every interval between two readings"), HR_NEED_TRAFFIC, build_intervals,
     .flags = HR_TABLE_UNREPORTED},
    {"counters", N_("The counter mapping, with each counter’s traffic"), 0, hr_counters_table,
     .flags = HR_TABLE_UNREPORTED},
    {NULL},
};

static const HrOption options[] = {HR_PER_CHANNEL_OPTION, {NULL}};

const HrArea hr_memory_area = {tables, options};
