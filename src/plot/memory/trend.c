/* Bins the rows' intervals by time, and keeps a summary of long runs. */
#include "plot/memory/trend.h"

#include "analysis/scope/misses.h"
#include "plot/memory/rows.h"

#define SUMMARY_BINS 65536

/* As many intervals as each of several graphs can go through in a frame. */
#define MOST_INTERVALS 40000

struct HrTrend {
    GPtrArray *rows;
    double duration;
    HrBin *summary; /* of the whole run, counted by reference; NULL if it has few intervals */
};

/* Adds stretches of time to bins at a cost that hardly depends on how many each covers. */
typedef struct {
    guint n;
    double from, per_ns;
    double (*sums)[HR_N_MEANS];
    double (*rises)[HR_N_MEANS]; /* what every bin from this one on gains */
    float (*peaks)[HR_N_PEAKS];  /* a tree: bin i is at n + i, and k holds for 2k and 2k + 1 */
} Binner;

static Binner binner_new(double from, double to, guint n)
{
    Binner binner = {n, from, n / (to - from)};
    gsize n_peaks = (gsize)2 * n;
    binner.sums = g_malloc0_n(n, sizeof *binner.sums);
    binner.rises = g_malloc0_n(n, sizeof *binner.rises);
    binner.peaks = g_malloc_n(n_peaks, sizeof *binner.peaks);
    for (gsize i = 0; i < n_peaks; i++)
        for (guint p = 0; p < HR_N_PEAKS; p++)
            binner.peaks[i][p] = -1;
    return binner;
}

/* A NAN leaves the peak as it is. */
static inline void raise_peaks(float *restrict peaks, const float *restrict values)
{
    for (guint p = 0; p < HR_N_PEAKS; p++)
        peaks[p] = values[p] > peaks[p] ? values[p] : peaks[p];
}

static inline void add_scaled(double *restrict sums, const float *restrict values, double weight)
{
    for (guint m = 0; m < HR_N_MEANS; m++)
        sums[m] += weight * values[m];
}

/* `start` and `end` are counted in bins. `stretch` holds sums over its rows, not means. */
static inline void binner_add(const Binner *binner, double start, double end, const HrBin *stretch)
{
    start = MAX(start, 0);
    end = MIN(end, binner->n);
    if (end <= start)
        return;

    guint first = start;
    if (end <= first + 1) {
        add_scaled(binner->sums[first], stretch->mean, end - start);
        raise_peaks(binner->peaks[binner->n + first], stretch->peak);
        return;
    }

    guint last = end;
    last -= last == end;
    add_scaled(binner->sums[first], stretch->mean, first + 1 - start);
    add_scaled(binner->rises[first + 1], stretch->mean, 1);
    add_scaled(binner->rises[last], stretch->mean, -1);
    add_scaled(binner->sums[last], stretch->mean, end - last);

    for (guint from = binner->n + first, to = binner->n + last + 1; from < to; from /= 2, to /= 2) {
        if (from % 2)
            raise_peaks(binner->peaks[from++], stretch->peak);
        if (to % 2)
            raise_peaks(binner->peaks[--to], stretch->peak);
    }
}

static HrBin *binner_finish(Binner *binner)
{
    gsize n = binner->n;
    for (gsize k = 2; k < 2 * n; k++)
        raise_peaks(binner->peaks[k], binner->peaks[k / 2]);

    HrBin *bins = g_new0(HrBin, n);
    double risen[HR_N_MEANS] = {0};
    for (gsize i = 0; i < n; i++) {
        memcpy(bins[i].peak, binner->peaks[n + i], sizeof bins[i].peak);
        for (guint m = 0; m < HR_N_MEANS; m++)
            risen[m] += binner->rises[i][m];

        double known = binner->sums[i][HR_MEAN_KNOWN] + risen[HR_MEAN_KNOWN];
        if (bins[i].peak[HR_PEAK_BANDWIDTH] < 0 || known <= 0)
            continue;
        for (guint m = 0; m < HR_N_MEANS; m++)
            bins[i].mean[m] = (binner->sums[i][m] + risen[m]) / (m == HR_MEAN_KNOWN ? 1 : known);
    }
    g_free(binner->sums);
    g_free(binner->rises);
    g_free(binner->peaks);
    return bins;
}

static void add_series(const Binner *binner, const HrSeries *series)
{
    gsize i = hr_series_find(series, binner->from);
    double start = ((gint64)series->time[i] - binner->from) * binner->per_ns;
    for (; i < series->n && start < binner->n; i++) {
        double end = ((gint64)series->time[i + 1] - binner->from) * binner->per_ns;
        HrBin stretch = {
            {1, series->read[i], series->write[i], series->latency[i]},
            {hr_bandwidth_at(series, i), series->latency[i], series->stress[i]},
        };
        if (!hr_is_gap(series, i))
            binner_add(binner, start, end, &stretch);
        start = end;
    }
}

static HrBin *bin_rows(const GPtrArray *rows, double from, double to, guint n)
{
    Binner binner = binner_new(from, to, n);
    for (guint i = 0; i < rows->len; i++)
        add_series(&binner, rows->pdata[i]);
    return binner_finish(&binner);
}

static HrBin *bin_summary(const HrTrend *trend, double from, double to, guint n)
{
    Binner binner = binner_new(from, to, n);
    double step = trend->duration / SUMMARY_BINS;
    for (gsize i = from / step; i < SUMMARY_BINS && i * step < to; i++) {
        HrBin stretch = trend->summary[i];
        if (stretch.mean[HR_MEAN_KNOWN] == 0)
            continue;
        for (guint m = HR_MEAN_KNOWN + 1; m < HR_N_MEANS; m++)
            stretch.mean[m] *= stretch.mean[HR_MEAN_KNOWN];
        binner_add(&binner, (i * step - from) * binner.per_ns,
                   ((i + 1) * step - from) * binner.per_ns, &stretch);
    }
    return binner_finish(&binner);
}

HrBin *hr_trend_bins(const HrTrend *trend, double from, double to, guint n)
{
    /* The summary serves while each of its bins covers no more than two columns. */
    gboolean fine_enough = (to - from) / trend->duration * SUMMARY_BINS >= n / 2.0;
    if (trend->summary && fine_enough && hr_rows_intervals(trend->rows, from, to) > MOST_INTERVALS)
        return bin_summary(trend, from, to, n);
    return bin_rows(trend->rows, from, to, n);
}

static gpointer summary_new(gconstpointer from, guint number, GCancellable *cancellable,
                            GError **error)
{
    const HrTrend *trend = from;
    g_autofree HrBin *bins = bin_rows(trend->rows, 0, trend->duration, SUMMARY_BINS);
    return g_atomic_rc_box_dup(SUMMARY_BINS * sizeof *bins, bins);
}

/* The run keeps summaries, since several plots and every change of time want the same one. It has
 * room for that of each single row, that of all rows, and the latest of any other mixture. */
static HrBin *summary_of(HrRun *run, const HrTrend *trend)
{
    static const HrCached summary = {summary_new, g_atomic_rc_box_release};
    const GPtrArray *rows = trend->rows;
    HrMemoryKind memory = hr_first_row(rows)->memory;
    g_autoptr(GPtrArray) all = hr_rows_of(run, HR_ROWS_SOCKETS, memory, NULL);
    guint room = all->len + (rows->len == all->len);
    if (rows->len == 1)
        g_ptr_array_find(all, rows->pdata[0], &room);
    g_autofree char *which =
        g_base64_encode((const guchar *)rows->pdata, rows->len * sizeof(gpointer));
    return hr_cache_get_variant(run->cache, &summary, room * (HR_MEMORY_LINK + 1) + memory, which,
                                trend, NULL, NULL);
}

HrTrend *hr_trend_new(HrRun *run, GPtrArray *rows)
{
    if (rows->len == 0)
        return NULL;

    HrTrend *trend = g_atomic_rc_box_new0(HrTrend);
    trend->rows = g_ptr_array_ref(rows);
    trend->duration = MAX(run->recording->end, 1);
    if (hr_rows_intervals(rows, 0, HR_TIME_END) > MOST_INTERVALS)
        trend->summary = summary_of(run, trend);
    return trend;
}

HrTrend *hr_trend_of_own_reads(const HrQuery *query)
{
    if (hr_run_series(query->run, HR_ROWS_SOCKETS)->len > 0)
        return NULL;
    g_autoptr(GPtrArray) nodes = hr_query_own_reads(query);
    return hr_trend_new(query->run, nodes);
}

double hr_trend_peak(const HrTrend *trend)
{
    HrSums sums = hr_trend_sums(trend, 0, HR_TIME_END);
    return hr_sums_peak(&sums, HR_METRIC_BANDWIDTH);
}

HrTrend *hr_trend_ref(HrTrend *trend)
{
    return g_atomic_rc_box_acquire(trend);
}

static void trend_clear(gpointer data)
{
    HrTrend *trend = data;
    g_clear_pointer(&trend->summary, g_atomic_rc_box_release);
    g_ptr_array_unref(trend->rows);
}

void hr_trend_unref(HrTrend *trend)
{
    g_atomic_rc_box_release_full(trend, trend_clear);
}

const GPtrArray *hr_trend_rows(const HrTrend *trend)
{
    return trend->rows;
}

char *hr_trend_name(const HrTrend *trend)
{
    guint n = trend->rows->len;
    if (n == 1)
        return g_strdup(hr_first_row(trend->rows)->label);
    if (hr_first_row(trend->rows)->socket == HR_WHOLE)
        return g_strdup_printf(ngettext("Mean of %u node", "Mean of %u nodes", n), n);
    return g_strdup_printf(ngettext("Mean of %u socket", "Mean of %u sockets", n), n);
}

HrSums hr_trend_sums(const HrTrend *trend, guint64 from, guint64 to)
{
    HrSums sums = {0};
    for (guint i = 0; i < trend->rows->len; i++)
        hr_series_sum(trend->rows->pdata[i], from, to, &sums);
    return sums;
}
