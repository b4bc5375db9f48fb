#include "plot/memory/track.h"

#include "plot/memory/rows.h"

#define SUMMARY_SLICES 65536

/* As many intervals as each of several graphs can go through in a frame. */
#define MOST_INTERVALS 40000

struct HrTrack {
    GPtrArray *rows;
    double duration;
    HrSlice *summary; /* of the whole run, counted by reference; NULL if it has few intervals */
};

/* Adds stretches of time to slices at a cost that does not depend on how many each covers. */
typedef struct {
    guint n;
    double from, per_ns;
    double (*sums)[HR_N_MEANS];
    double (*rises)[HR_N_MEANS]; /* what every slice from this one on gains */
    float (*peaks)[HR_N_PEAKS];  /* peaks[k * n + i] holds for the 2^k slices from i */
} Slicer;

static Slicer slicer_new(double from, double to, guint n)
{
    Slicer slicer = {n, from, n / (to - from)};
    gsize n_peaks = (gsize)n * g_bit_storage(n);
    slicer.sums = g_malloc0_n(n, sizeof *slicer.sums);
    slicer.rises = g_malloc0_n(n, sizeof *slicer.rises);
    slicer.peaks = g_malloc_n(n_peaks, sizeof *slicer.peaks);
    for (gsize i = 0; i < n_peaks; i++)
        for (guint p = 0; p < HR_N_PEAKS; p++)
            slicer.peaks[i][p] = -1;
    return slicer;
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

/* `start` and `end` are counted in slices. `stretch` holds sums over its rows, not means. */
static inline void slicer_add(const Slicer *slicer, double start, double end,
                              const HrSlice *stretch)
{
    start = MAX(start, 0);
    end = MIN(end, slicer->n);
    if (end <= start)
        return;

    guint first = start;
    if (end <= first + 1) {
        add_scaled(slicer->sums[first], stretch->mean, end - start);
        raise_peaks(slicer->peaks[first], stretch->peak);
        return;
    }

    guint last = end;
    last -= last == end;
    add_scaled(slicer->sums[first], stretch->mean, first + 1 - start);
    add_scaled(slicer->rises[first + 1], stretch->mean, 1);
    add_scaled(slicer->rises[last], stretch->mean, -1);
    add_scaled(slicer->sums[last], stretch->mean, end - last);

    gsize level = g_bit_storage(last + 1 - first) - 1;
    raise_peaks(slicer->peaks[level * slicer->n + first], stretch->peak);
    raise_peaks(slicer->peaks[level * slicer->n + last + 1 - (1u << level)], stretch->peak);
}

static HrSlice *slicer_finish(Slicer *slicer)
{
    gsize n = slicer->n;
    for (gsize level = g_bit_storage(n) - 1; level > 0; level--) {
        gsize half = (gsize)1 << (level - 1);
        for (gsize i = 0; i + 2 * half <= n; i++) {
            raise_peaks(slicer->peaks[(level - 1) * n + i], slicer->peaks[level * n + i]);
            raise_peaks(slicer->peaks[(level - 1) * n + i + half], slicer->peaks[level * n + i]);
        }
    }

    HrSlice *slices = g_new0(HrSlice, n);
    double risen[HR_N_MEANS] = {0};
    for (gsize i = 0; i < n; i++) {
        memcpy(slices[i].peak, slicer->peaks[i], sizeof slices[i].peak);
        for (guint m = 0; m < HR_N_MEANS; m++)
            risen[m] += slicer->rises[i][m];

        double known = slicer->sums[i][HR_MEAN_KNOWN] + risen[HR_MEAN_KNOWN];
        if (slices[i].peak[HR_PEAK_BANDWIDTH] < 0 || known <= 0)
            continue;
        for (guint m = 0; m < HR_N_MEANS; m++)
            slices[i].mean[m] = (slicer->sums[i][m] + risen[m]) / (m == HR_MEAN_KNOWN ? 1 : known);
    }
    g_free(slicer->sums);
    g_free(slicer->rises);
    g_free(slicer->peaks);
    return slices;
}

static void add_series(const Slicer *slicer, const HrSeries *series)
{
    gsize i = hr_series_find(series, slicer->from);
    double start = ((gint64)series->time[i] - slicer->from) * slicer->per_ns;
    for (; i < series->n && start < slicer->n; i++) {
        double end = ((gint64)series->time[i + 1] - slicer->from) * slicer->per_ns;
        HrSlice stretch = {
            {1, series->read[i], series->write[i], series->latency[i]},
            {hr_bandwidth_at(series, i), series->latency[i], series->stress[i]},
        };
        if (!hr_is_gap(series, i))
            slicer_add(slicer, start, end, &stretch);
        start = end;
    }
}

static HrSlice *slice_rows(const GPtrArray *rows, double from, double to, guint n)
{
    Slicer slicer = slicer_new(from, to, n);
    for (guint i = 0; i < rows->len; i++)
        add_series(&slicer, rows->pdata[i]);
    return slicer_finish(&slicer);
}

static HrSlice *slice_summary(const HrTrack *track, double from, double to, guint n)
{
    Slicer slicer = slicer_new(from, to, n);
    double step = track->duration / SUMMARY_SLICES;
    for (gsize i = from / step; i < SUMMARY_SLICES && i * step < to; i++) {
        HrSlice stretch = track->summary[i];
        if (stretch.mean[HR_MEAN_KNOWN] == 0)
            continue;
        for (guint m = HR_MEAN_KNOWN + 1; m < HR_N_MEANS; m++)
            stretch.mean[m] *= stretch.mean[HR_MEAN_KNOWN];
        slicer_add(&slicer, (i * step - from) * slicer.per_ns,
                   ((i + 1) * step - from) * slicer.per_ns, &stretch);
    }
    return slicer_finish(&slicer);
}

HrSlice *hr_track_slices(const HrTrack *track, double from, double to, guint n)
{
    gboolean fine_enough = (to - from) / track->duration * SUMMARY_SLICES >= n / 2.0;
    if (track->summary && fine_enough && hr_rows_intervals(track->rows, from, to) > MOST_INTERVALS)
        return slice_summary(track, from, to, n);
    return slice_rows(track->rows, from, to, n);
}

/* A summary that the run keeps, since several plots and every change of time want the same one. */
typedef struct {
    GMutex lock;
    GPtrArray *rows;
    HrSlice *summary;
} Kept;

static gpointer kept_new(HrRun *run, gpointer data)
{
    Kept *kept = g_new0(Kept, 1);
    g_mutex_init(&kept->lock);
    return kept;
}

static void kept_forget(Kept *kept)
{
    g_clear_pointer(&kept->rows, g_ptr_array_unref);
    g_clear_pointer(&kept->summary, g_atomic_rc_box_release);
}

static void kept_free(gpointer data)
{
    Kept *kept = data;
    kept_forget(kept);
    g_mutex_clear(&kept->lock);
    g_free(kept);
}

static gboolean same_rows(const GPtrArray *a, const GPtrArray *b)
{
    return a->len == b->len && memcmp(a->pdata, b->pdata, a->len * sizeof(gpointer)) == 0;
}

/* Each single row has its own place, and so have all rows; other mixtures take turns in one. */
static Kept *place_for(HrRun *run, const GPtrArray *rows)
{
    const HrRow *first = hr_first_row(rows);
    g_autoptr(GPtrArray) all = hr_rows_of(run, HR_ROWS_SOCKETS, first->memory, NULL);
    g_autofree char *key =
        rows->len == 1
            ? g_strdup_printf("track-%u-%u-%d", first->memory, first->node, first->socket)
            : g_strdup_printf("track-%u-%s", first->memory, rows->len == all->len ? "all" : "some");
    return hr_run_cached(run, key, kept_new, NULL, kept_free);
}

static HrSlice *summary_of(HrRun *run, const HrTrack *track)
{
    Kept *kept = place_for(run, track->rows);
    g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&kept->lock);
    if (!kept->rows || !same_rows(kept->rows, track->rows)) {
        g_autofree HrSlice *slices = slice_rows(track->rows, 0, track->duration, SUMMARY_SLICES);
        kept_forget(kept);
        kept->rows = g_ptr_array_ref(track->rows);
        kept->summary = g_atomic_rc_box_dup(SUMMARY_SLICES * sizeof *slices, slices);
    }
    return g_atomic_rc_box_acquire(kept->summary);
}

HrTrack *hr_track_new(HrRun *run, GPtrArray *rows)
{
    if (rows->len == 0)
        return NULL;

    HrTrack *track = g_atomic_rc_box_new0(HrTrack);
    track->rows = g_ptr_array_ref(rows);
    track->duration = MAX(run->recording->end, 1);
    if (hr_rows_intervals(rows, 0, HR_TIME_END) > MOST_INTERVALS)
        track->summary = summary_of(run, track);
    return track;
}

HrTrack *hr_track_ref(HrTrack *track)
{
    return g_atomic_rc_box_acquire(track);
}

static void track_clear(gpointer data)
{
    HrTrack *track = data;
    g_clear_pointer(&track->summary, g_atomic_rc_box_release);
    g_ptr_array_unref(track->rows);
}

void hr_track_unref(HrTrack *track)
{
    g_atomic_rc_box_release_full(track, track_clear);
}

const GPtrArray *hr_track_rows(const HrTrack *track)
{
    return track->rows;
}

char *hr_track_name(const HrTrack *track)
{
    guint n = track->rows->len;
    if (n == 1)
        return g_strdup(hr_first_row(track->rows)->label);
    return g_strdup_printf(ngettext("Mean of %u socket", "Mean of %u sockets", n), n);
}

HrSums hr_track_sums(const HrTrack *track, guint64 from, guint64 to)
{
    HrSums sums = {0};
    for (guint i = 0; i < track->rows->len; i++)
        hr_series_sum(track->rows->pdata[i], from, to, &sums);
    return sums;
}
