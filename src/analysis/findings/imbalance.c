/* Traffic that is shared unevenly among a node's sockets, or among a socket's channels. */
#include "analysis/findings/memory.h"

#include "analysis/program/spans.h"

/* The busiest socket against the mean of the others. */
#define SOCKET_RATIO 2

/* The busiest channel against the quietest. Interleaving keeps them within a few per cent. */
#define CHANNEL_RATIO 1.5

/* Lighter traffic may be as uneven as it likes: a share of the peak and, when no platform says
 * what the peak is, GB/s as well. */
#define BUSY_SHARE 0.1
#define BUSY_WITHOUT_PLATFORM 2.0

/* The counters are read at different times, so over fewer readings rows differ by chance. */
#define FEWEST_READINGS 5

/* The rows of one memory that should carry the same load. Rates are in GB/s. */
typedef struct {
    guint n;
    const HrSeries *busiest, *quietest;
    double most, least, total;
    HrSums sums; /* of the busiest */
} Peers;

static void peers_add(Peers *peers, const HrSeries *series, const GArray *spans)
{
    HrSums sums = {0};
    hr_series_sum_spans(series, spans, &sums);
    double rate = hr_sums_mean(&sums, HR_METRIC_BANDWIDTH);
    if (isnan(rate))
        return;

    if (!peers->busiest || rate > peers->most) {
        peers->busiest = series;
        peers->most = rate;
        peers->sums = sums;
    }
    if (!peers->quietest || rate < peers->least) {
        peers->quietest = series;
        peers->least = rate;
    }
    peers->n++;
    peers->total += rate;
}

static guint busiest_curve(const Peers *peers)
{
    return hr_model_nearest(peers->busiest->row.model, 100 - hr_sums_write_percent(&peers->sums));
}

static gboolean is_busy(const Peers *peers)
{
    const HrRow *row = &peers->busiest->row;
    if (row->model)
        return peers->most * row->scale >
               BUSY_SHARE * row->model->curves[busiest_curve(peers)].max_bandwidth;
    return peers->most * row->scale > BUSY_WITHOUT_PLATFORM &&
           peers->most > BUSY_SHARE * hr_sums_peak(&peers->sums, HR_METRIC_BANDWIDTH);
}

static double others_mean(const Peers *peers)
{
    return (peers->total - peers->most) / (peers->n - 1);
}

static gboolean is_uneven(const Peers *peers, HrRowKind kind)
{
    if (peers->n < 2 || !is_busy(peers))
        return FALSE;
    return kind == HR_ROWS_SOCKETS ? peers->most >= SOCKET_RATIO * others_mean(peers)
                                   : peers->most >= CHANNEL_RATIO * peers->least;
}

/* What code that did nothing but wait for memory would gain from the latency of an even load. */
static double seconds_at_stake(const Peers *peers)
{
    const HrRow *row = &peers->busiest->row;
    if (!row->model)
        return NAN;
    double even =
        hr_model_load(row->model, busiest_curve(peers), peers->total / peers->n * row->scale)
            .latency;
    return peers->sums.seconds * MAX(0, 1 - even / hr_sums_mean(&peers->sums, HR_METRIC_LATENCY));
}

static gboolean never_used(const HrSeries *series)
{
    HrSums sums = {0};
    hr_series_sum(series, 0, HR_TIME_END, &sums);
    return sums.integral[HR_METRIC_BANDWIDTH] == 0;
}

typedef struct {
    Peers worst;
    guint n_uneven;
    guint n_empty; /* channels that never moved a byte, beside others that did */
    const HrSeries *first_empty;
} Survey;

static void survey_family(Survey *survey, HrSeries *const *rows, guint n, HrRowKind kind,
                          const GArray *spans)
{
    for (guint memory = 0; memory < HR_CURVED_MEMORIES; memory++) {
        Peers peers = {0};
        guint n_empty = 0;
        const HrSeries *empty = NULL;
        for (guint i = 0; i < n; i++) {
            if (rows[i]->row.memory != memory)
                continue;
            if (kind == HR_ROWS_SOCKETS || !never_used(rows[i]))
                peers_add(&peers, rows[i], spans);
            else if (n_empty++ == 0)
                empty = rows[i];
        }
        if (peers.n > 0 && n_empty > 0) {
            survey->n_empty += n_empty;
            survey->first_empty = survey->first_empty ? survey->first_empty : empty;
        }
        if (is_uneven(&peers, kind) && (survey->n_uneven++ == 0 || peers.most > survey->worst.most))
            survey->worst = peers;
    }
}

/* Compares the sockets of each node, or the channels of each socket. */
static Survey survey_rows(const HrQuery *query, HrRowKind kind, const GArray *spans)
{
    g_autoptr(GPtrArray) all = hr_query_series(query, kind);
    HrSeries *const *rows = (HrSeries *const *)all->pdata;
    Survey survey = {0};
    for (guint first = 0, end = 0; first < all->len; first = end) {
        const HrRow *row = &rows[first]->row;
        while (end < all->len && rows[end]->row.node == row->node &&
               (kind == HR_ROWS_SOCKETS || rows[end]->row.socket == row->socket))
            end++;
        survey_family(&survey, rows + first, end - first, kind, spans);
    }
    return survey;
}

static void replace_set(GArray **set, guint number)
{
    g_clear_pointer(set, g_array_unref);
    *set = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof(guint)), &number, 1);
}

/* Takes the sentences. */
static HrFinding *add_finding(const HrQuery *query, GPtrArray *findings, const char *kind,
                              const Peers *peers, char *lead, char *rest)
{
    const HrRow *row = &peers->busiest->row;
    HrFinding *finding = hr_findings_add(findings, kind);
    finding->subject = g_strdup(row->label);
    finding->text = g_strjoin(" ", lead, rest, NULL);
    finding->seconds = seconds_at_stake(peers);
    finding->evidence = hr_selection_copy(query->selection);
    replace_set(&finding->evidence->nodes, row->node);
    if (row->channel != HR_WHOLE)
        replace_set(&finding->evidence->sockets, row->socket);
    g_free(lead);
    g_free(rest);
    return finding;
}

static void add_socket_finding(const HrQuery *query, const Survey *survey, GPtrArray *findings)
{
    const Peers *peers = &survey->worst;
    guint others = survey->n_uneven - 1;
    HrFinding *finding = add_finding(
        query, findings, "socket-imbalance", peers,
        g_strdup_printf(ngettext("Memory traffic is uneven: %s carries %.1f GB/s, against %.1f "
                                 "GB/s on the node’s other socket.",
                                 "Memory traffic is uneven: %s carries %.1f GB/s, against a mean "
                                 "of %.1f GB/s on the node’s other sockets.",
                                 peers->n - 1),
                        peers->busiest->row.label, peers->most, others_mean(peers)),
        others > 0 ? g_strdup_printf(ngettext("%u other node is uneven too.",
                                              "%u other nodes are uneven too.", others),
                                     others)
                   : NULL);
    finding->meaning = _("Each socket has its own memory. When one carries most of the traffic, "
                         "the bandwidth of the others goes unused.");
    finding->advice = _("Spread the ranks over the sockets (mpirun --map-by socket), and let each "
                        "thread be the first to write the data that it will use.");
}

static void add_channel_finding(const HrQuery *query, const Survey *survey, GPtrArray *findings)
{
    const Peers *peers = &survey->worst;
    guint others = survey->n_uneven - 1;
    HrFinding *finding = add_finding(
        query, findings, "channel-imbalance", peers,
        g_strdup_printf(_("A socket’s memory channels are used unevenly: %s carries %.1f GB/s, "
                          "against %.1f GB/s on %s."),
                        peers->busiest->row.label, peers->most, peers->least,
                        peers->quietest->row.label),
        others > 0 ? g_strdup_printf(ngettext("%u other socket is uneven too.",
                                              "%u other sockets are uneven too.", others),
                                     others)
                   : NULL);
    finding->meaning = _("A socket spreads addresses over its memory channels. If one gets more "
                         "than its share, it saturates before the socket as a whole does.");
    finding->advice = _("Pad arrays whose sizes or strides are large powers of two. If every "
                        "program shows this, ask whether the memory modules are fitted evenly.");
}

void hr_find_imbalances(const HrQuery *query, GPtrArray *findings, HrNotices *notices)
{
    const HrRecording *recording = query->run->recording;
    g_autoptr(GArray) spans = hr_selection_spans(query->selection);
    if (hr_spans_length(spans, recording->end) <
        MIN(recording->end, FEWEST_READINGS * hr_recording_period(recording))) {
        hr_notices_add(notices, "short-selection",
                       _("The selection is too short to compare sockets or channels."));
        return;
    }

    Survey sockets = survey_rows(query, HR_ROWS_SOCKETS, spans);
    if (sockets.n_uneven > 0)
        add_socket_finding(query, &sockets, findings);

    Survey channels = survey_rows(query, HR_ROWS_CHANNELS, spans);
    if (channels.n_uneven > 0)
        add_channel_finding(query, &channels, findings);
    if (channels.first_empty)
        hr_notices_add(notices, "empty-channels",
                       ngettext("%u channel (%s) always reads zero. It probably has no memory "
                                "fitted, so it is not compared with the others.",
                                "%u channels (%s and others) always read zero. They probably have "
                                "no memory fitted, so they are not compared with the others.",
                                channels.n_empty),
                       channels.n_empty, channels.first_empty->row.label);
}
