/* Compares each socket or channel with its peers, and lists them in the table `balance`. */
#include "analysis/findings/balance.h"

#include "analysis/query/selection.h"

/* The busiest socket against the mean of the others. */
#define SOCKET_RATIO 2

/* The busiest channel against the quietest. Interleaving keeps them within a few per cent. */
#define CHANNEL_RATIO 1.5

/* Where the channels' totals are within this ratio, over so many readings, their means over the run
 * cannot be that far apart. */
#define EVEN_TOTALS 1.2
#define MANY_READINGS 1000

/* Imbalance counts only from this share of the peak and, when no platform says what the peak is,
 * from these GB/s as well. */
#define BUSY_SHARE 0.1
#define BUSY_WITHOUT_PLATFORM 2.0

/* The counters are read at different times, so over fewer readings rows differ by chance. */
#define FEWEST_READINGS 5

static void peers_add(HrPeers *peers, const HrRowTotals *totals)
{
    double rate = hr_sums_mean(&totals->sums, HR_METRIC_BANDWIDTH);
    if (isnan(rate))
        return;

    if (!peers->busiest || rate > peers->most) {
        peers->busiest = totals->row;
        peers->most = rate;
        peers->sums = totals->sums;
    }
    if (!peers->quietest || rate < peers->least) {
        peers->quietest = totals->row;
        peers->least = rate;
    }
    peers->n++;
    peers->total += rate;
}

static guint busiest_curve(const HrPeers *peers)
{
    return hr_curve_model_nearest(peers->busiest->model, 100 - hr_sums_write_percent(&peers->sums));
}

static gboolean is_busy(const HrPeers *peers)
{
    const HrRow *row = peers->busiest;
    if (row->model)
        return peers->most * row->scale >
               BUSY_SHARE * row->model->curves[busiest_curve(peers)].max_bandwidth;
    return peers->most * row->scale > BUSY_WITHOUT_PLATFORM &&
           peers->most > BUSY_SHARE * hr_sums_peak(&peers->sums, HR_METRIC_BANDWIDTH);
}

double hr_peers_others(const HrPeers *peers)
{
    return (peers->total - peers->most) / (peers->n - 1);
}

static gboolean is_uneven(const HrPeers *peers, HrRowKind kind)
{
    if (!is_busy(peers))
        return FALSE;
    return kind == HR_ROWS_SOCKETS ? peers->most >= SOCKET_RATIO * hr_peers_others(peers)
                                   : peers->most >= CHANNEL_RATIO * peers->least;
}

double hr_peers_stake(const HrPeers *peers)
{
    const HrRow *row = peers->busiest;
    if (!row->model)
        return NAN;
    double even =
        hr_curve_model_load(row->model, busiest_curve(peers), peers->total / peers->n * row->scale)
            .latency;
    return peers->sums.seconds * MAX(0, 1 - even / hr_sums_mean(&peers->sums, HR_METRIC_LATENCY));
}

typedef struct {
    GArray *peers;
    guint n_empty; /* channels that never moved a byte, beside others that did */
    const HrRow *first_empty;
} Survey;

static void survey_family(Survey *survey, const HrRowTotals *rows, guint n, HrRowKind kind)
{
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        HrPeers peers = {0};
        guint n_empty = 0;
        const HrRow *empty = NULL;
        for (guint i = 0; i < n; i++) {
            if (rows[i].row->memory != memory)
                continue;
            if (kind == HR_ROWS_SOCKETS || !rows[i].is_silent)
                peers_add(&peers, &rows[i]);
            else if (n_empty++ == 0)
                empty = rows[i].row;
        }
        if (peers.n > 0 && n_empty > 0) {
            survey->n_empty += n_empty;
            survey->first_empty = survey->first_empty ? survey->first_empty : empty;
        }
        if (peers.n > 1) {
            peers.uneven = is_uneven(&peers, kind);
            g_array_append_val(survey->peers, peers);
        }
    }
}

GArray *hr_peers_survey(const HrQuery *query, HrRowKind kind, HrNotices *notices)
{
    const HrRecording *recording = query->run->recording;
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    Survey survey = {g_array_new(FALSE, FALSE, sizeof(HrPeers))};
    if (hr_spans_length(spans, recording->end) <
        MIN(recording->end, FEWEST_READINGS * hr_readings_period(recording->readings))) {
        hr_notices_add(notices, "short-selection",
                       _("The selection is too short to compare sockets or channels."));
        return survey.peers;
    }

    g_autoptr(GArray) all = hr_query_totals(query, kind, FALSE);
    const HrRowTotals *rows = (const HrRowTotals *)(gpointer)all->data;
    for (guint first = 0, end = 0; first < all->len; first = end) {
        const HrRow *row = rows[first].row;
        while (end < all->len && rows[end].row->node == row->node &&
               (kind == HR_ROWS_SOCKETS || rows[end].row->socket == row->socket))
            end++;
        survey_family(&survey, rows + first, end - first, kind);
    }
    if (survey.first_empty)
        hr_notices_add(notices, "empty-channels",
                       ngettext("%u channel (%s) always reads zero. It probably has no memory "
                                "fitted, so it is not compared with the others.",
                                "%u channels (%s and others) always read zero. They probably have "
                                "no memory fitted, so they are not compared with the others.",
                                survey.n_empty),
                       survey.n_empty, survey.first_empty->label);
    return survey.peers;
}

/* Its bytes over the whole run, or NAN unless all its counters cover nearly all of that. */
static double total_of(const HrRowPlan *plan, guint64 end)
{
    double bytes = 0;
    for (guint i = 0; i < plan->inputs->len; i++) {
        const HrRowInput *input = &g_array_index(plan->inputs, HrRowInput, i);
        const HrStream *stream = input->stream;
        if (stream->n < MANY_READINGS || stream->writer->restarts ||
            hr_stream_span(stream) < end - end / 100)
            return NAN;
        bytes += stream->total * input->counter->bytes_per_count;
    }
    return bytes;
}

gboolean hr_channels_plainly_even(const HrQuery *query)
{
    guint64 end = query->run->recording->end;
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    if (hr_spans_length(spans, end) < end)
        return FALSE;

    g_autoptr(HrNotices) unused = hr_notices_new();
    g_autoptr(GPtrArray) plans = hr_rows_plan(query->run, HR_ROWS_CHANNELS, unused);
    const HrRowPlan *const *all = (const HrRowPlan *const *)plans->pdata;
    double least = 0, most = 0;
    for (guint i = 0; i < plans->len; i++) {
        double total = total_of(all[i], end);
        gboolean first = i == 0 || !hr_rows_share_memory(&all[i - 1]->row, &all[i]->row);
        least = first ? total : MIN(least, total);
        most = first ? total : MAX(most, total);
        if (!(total > 0) || most > EVEN_TOTALS * least)
            return FALSE;
    }
    return TRUE;
}

static void add_rows(HrTable *table, const GArray *all, gboolean uneven)
{
    for (guint i = 0; i < all->len; i++) {
        const HrPeers *peers = &g_array_index(all, HrPeers, i);
        const HrRow *busiest = peers->busiest;
        gboolean channels = busiest->channel != HR_WHOLE;
        if (peers->uneven != uneven)
            continue;

        gsize row = hr_table_append(
            table, HR_TEXT(channels ? _("Channels") : _("Sockets")), HR_INTEGER(peers->n),
            HR_TEXT(busiest->label), HR_REAL(peers->most), HR_TEXT(peers->quietest->label),
            HR_REAL(peers->least), HR_REAL(100 * peers->total / peers->n / peers->most),
            HR_REAL(100 * (peers->most - peers->least) / peers->most));
        hr_table_edit_info(table, row)->key =
            (guint64)busiest->node << 32 | (guint32)(channels ? busiest->socket : HR_WHOLE);
        if (uneven)
            hr_table_highlight(
                table, row, "imbalance_percent",
                channels ? _("A busy channel carries 1.5 times as much as the quietest, or more.")
                         : _("A busy socket carries twice the mean of the others, or more."));
    }
}

HrTable *hr_balance_table(const HrQuery *query, GError **error)
{
    static const HrColumn columns[] = {
        {"among", N_("Among"), NULL, HR_COLUMN_TEXT},
        {"count", N_("Count"), NULL, HR_COLUMN_INTEGER},
        {"busiest", N_("Busiest"), NULL, HR_COLUMN_TEXT},
        {"busiest_gb_s", N_("Bandwidth"), "GB/s", HR_COLUMN_REAL, 2},
        {"quietest", N_("Quietest"), NULL, HR_COLUMN_TEXT},
        {"quietest_gb_s", N_("Bandwidth"), "GB/s", HR_COLUMN_REAL, 2},
        {"balance_percent", N_("Mean, of the busiest’s"), "%", HR_COLUMN_REAL, 1, HR_COLUMN_DETAIL},
        {"imbalance_percent", N_("Imbalance"), "%", HR_COLUMN_REAL, 1, 0,
         N_("How far the quietest is below the busiest, in mean bandwidth; 0 is even.")},
    };

    g_autoptr(HrTable) table =
        hr_table_new(_("Imbalance of sockets and channels"), columns, G_N_ELEMENTS(columns));
    g_autoptr(GArray) all = hr_peers_survey(query, HR_ROWS_SOCKETS, table->notices);
    g_autoptr(GArray) channels = hr_peers_survey(query, HR_ROWS_CHANNELS, table->notices);
    if (!hr_query_check(query, error))
        return NULL;
    g_array_append_vals(all, channels->data, channels->len);
    add_rows(table, all, TRUE);
    add_rows(table, all, FALSE);
    return g_steal_pointer(&table);
}

HrSelection *hr_balance_select(const HrQuery *query, const HrTable *table, gsize row)
{
    guint64 key = hr_table_info(table, row)->key;
    return hr_selection_of_memory(query->selection, key >> 32, (gint32)key);
}
