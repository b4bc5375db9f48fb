/* Splits the selected intervals of many rows into shares for the workers. */
#include "plot/memory/cover.h"

#include "base/parallel.h"
#include "plot/memory/rows.h"

#define STRETCH 1024

typedef struct {
    const GPtrArray *rows;
    const GArray *list;
    const HrSpan *spans;
    guint64 *before; /* the selected time before each span, and after the last */
    void (*visit)(const HrCovered *stretch, gpointer data);
    gpointer data;
} Cover;

/* The selected time before `time`. The search starts at the span `*next`, and moves that on. */
static inline guint64 selected_before(const Cover *cover, guint64 time, guint *next)
{
    guint n = cover->list->len, at = *next;
    if (at < n && cover->spans[at].to <= time)
        *next = at = hr_time_find_near(&cover->spans->to, sizeof(HrSpan), n, time, at + 1);
    return cover->before[at] +
           (at < n && time > cover->spans[at].from ? time - cover->spans[at].from : 0);
}

static void measure(const Cover *cover, const HrCovered *stretch, guint next, float *seconds)
{
    const guint64 *time = &stretch->series->time[stretch->first];
    const guint8 *flags = &stretch->series->flags[stretch->first];
    gboolean inside =
        cover->spans[next].from <= time[0] && cover->spans[next].to >= time[stretch->n];

    guint64 start = inside ? time[0] : selected_before(cover, time[0], &next);
    for (gsize i = 0; i < stretch->n; i++) {
        guint64 end = inside ? time[i + 1] : selected_before(cover, time[i + 1], &next);
        seconds[i] = flags[i] & HR_INTERVAL_GAP ? 0 : (gint64)(end - start) * 1e-9f;
        start = end;
    }
}

/* A share takes the same part of every row's selected intervals. */
static void visit_share(gsize share, gpointer data)
{
    const Cover *cover = data;
    float seconds[STRETCH];
    for (guint row = 0; row < cover->rows->len; row++) {
        const HrSeries *series = cover->rows->pdata[row];
        gsize low = hr_series_find(series, cover->spans[0].from);
        gsize high =
            MIN(hr_series_find(series, cover->spans[cover->list->len - 1].to) + 1, series->n);
        gsize end = low + (high - low) * (share + 1) / HR_COVER_SHARES;

        for (gsize first = low + (high - low) * share / HR_COVER_SHARES; first < end;
             first += STRETCH) {
            HrCovered stretch = {share, row, series, first, MIN(STRETCH, end - first), seconds};
            guint next = hr_spans_find(cover->list, series->time[first]);
            if (next == cover->list->len ||
                cover->spans[next].from >= series->time[first + stretch.n])
                continue;
            measure(cover, &stretch, next, seconds);
            cover->visit(&stretch, cover->data);
        }
    }
}

void hr_cover_visit(const GPtrArray *rows, const GArray *spans,
                    void (*visit)(const HrCovered *stretch, gpointer data), gpointer data)
{
    if (spans->len == 0)
        return;

    g_autofree guint64 *before = g_new0(guint64, spans->len + 1);
    Cover cover = {rows, spans, (const HrSpan *)spans->data, before, visit, data};
    for (guint i = 0; i < spans->len; i++)
        before[i + 1] = before[i] + (cover.spans[i].to - cover.spans[i].from);
    hr_parallel_for(HR_COVER_SHARES, visit_share, &cover);
}
