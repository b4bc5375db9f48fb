/* Prepares the pieces of text that records repeat, and joins them into lines. */
#include "paraver/record-text.h"

#include "base/digits.h"
#include "paraver/event-types.h"

#define INLINE static inline __attribute__((always_inline))

/* Copied whole, whatever their length, which is quicker than a copy of the right size. */
typedef struct {
    char text[63];
    guint8 length;
} Piece;

typedef struct {
    Piece max_bandwidth, latency_range;
} CurveTexts;

typedef struct {
    Piece prefix;
    const HrRow *row;         /* NULL for a thread */
    const CurveTexts *curves; /* NULL for a thread or link */
    HrResultEvent type;       /* of a thread's events */
} SourceTexts;

struct HrRecordTexts {
    guint64 tick;
    SourceTexts *sources;
    GHashTable *curves; /* memory and scale to an array of CurveTexts */
};

INLINE char *put_piece(char *out, const Piece *piece)
{
    memcpy(out, piece, sizeof *piece);
    return out + piece->length;
}

INLINE char *put_event(char *out, HrResultEvent type, double value)
{
    double scaled = value * HR_EVENT_SCALE + 0.5;
    out[0] = out[9] = ':';
    memcpy(out + 1, (const char[]){'9', '4', '0', '0', '0', '0'}, 6);
    out[7] = '0' + type / 10 % 10;
    out[8] = '0' + type % 10;
    return hr_put_digits(out + 10, scaled < 0x1p63 ? (gint64)scaled : G_MAXINT64);
}

static void set_piece(Piece *piece, const char *start, const char *end)
{
    piece->length = end - start;
    memcpy(piece->text, start, piece->length);
}

static const CurveTexts *curve_texts(HrRecordTexts *texts, const HrRow *row)
{
    /* The scale is a number of channels, or 1 over a number of sockets. */
    guint scale = row->scale * HR_MAX_SOCKETS;
    gpointer key = GUINT_TO_POINTER(scale * HR_CURVED_MEMORIES + row->memory);
    CurveTexts *curves = g_hash_table_lookup(texts->curves, key);
    if (curves)
        return curves;

    curves = g_new0(CurveTexts, row->model->n_curves);
    for (guint i = 0; i < row->model->n_curves; i++) {
        const HrCurveModelCurve *curve = &row->model->curves[i];
        char text[HR_RECORD_ROOM];
        set_piece(&curves[i].max_bandwidth, text,
                  put_event(text, HR_EVENT_MAX_BANDWIDTH, curve->max_bandwidth / row->scale));
        char *end = put_event(text, HR_EVENT_LEAD_OFF_LATENCY, curve->lead_off_latency);
        set_piece(&curves[i].latency_range, text,
                  put_event(end, HR_EVENT_MAX_LATENCY, curve->max_latency));
    }
    g_hash_table_insert(texts->curves, key, curves);
    return curves;
}

HrRecordTexts *hr_record_texts_new(const HrFeed *feed, guint64 tick)
{
    HrRecordTexts *texts = g_new(HrRecordTexts, 1);
    *texts = (HrRecordTexts){tick, g_new0(SourceTexts, feed->sources->len),
                             g_hash_table_new_full(NULL, NULL, NULL, g_free)};
    for (guint i = 0; i < feed->sources->len; i++) {
        const HrSource *source = hr_feed_source(feed, i);
        SourceTexts *own = &texts->sources[i];
        own->prefix.length =
            g_snprintf(own->prefix.text, sizeof own->prefix.text, "2:0:%u:%u:%u:", source->app + 1,
                       source->task + 1, source->thread + 1);
        own->type = source->type;
        own->row = source->plan ? &source->plan->row : NULL;
        own->curves = own->row && own->row->model ? curve_texts(texts, own->row) : NULL;
    }
    return texts;
}

void hr_record_texts_free(HrRecordTexts *texts)
{
    g_free(texts->sources);
    g_hash_table_unref(texts->curves);
    g_free(texts);
}

INLINE char *put_metrics(char *out, const SourceTexts *source, const HrInterval *interval,
                         HrMetrics *metrics)
{
    const HrRow *row = source->row;
    double bandwidth = interval->read + interval->write;
    *metrics = hr_interval_metrics(row, interval);
    double worst = hr_curve_model_worst_latency(row->model, bandwidth * row->scale);

    out = put_event(out, HR_EVENT_WRITE_RATIO, metrics->write_percent);
    out = put_event(out, HR_EVENT_BANDWIDTH, bandwidth);
    out = put_piece(out, &source->curves[metrics->curve].max_bandwidth);
    out = put_event(out, HR_EVENT_LATENCY, metrics->latency);
    out = put_piece(out, &source->curves[metrics->curve].latency_range);
    out = put_event(out, HR_EVENT_STRESS, metrics->stress);
    out = put_event(out, HR_EVENT_READS, interval->reads * HR_SECOND);
    out = put_event(out, HR_EVENT_WRITES, interval->writes * HR_SECOND);
    return put_event(out, HR_EVENT_WORST_LATENCY, MAX(worst, metrics->latency));
}

char *hr_record_put(const HrRecordTexts *texts, const HrEntry *entry, char *out, HrMetrics *metrics)
{
    const SourceTexts *source = &texts->sources[entry->source];
    const HrInterval *interval = &entry->interval;
    out = put_piece(out, &source->prefix);
    out = hr_put_digits(out, texts->tick == 1 ? interval->to : interval->to / texts->tick);

    if (source->curves && interval->from < interval->to)
        out = put_metrics(out, source, interval, metrics);
    else if (source->curves)
        for (guint i = 0; i < HR_ROW_EVENTS; i++)
            out = put_event(out, HR_EVENT_WRITE_RATIO + i, 0);
    else if (source->row)
        out = put_event(out, HR_EVENT_LINK_BANDWIDTH, interval->write);
    else
        out = put_event(out, source->type,
                        source->type == HR_EVENT_THREAD_STRESS ? interval->read
                                                               : interval->read / HR_EVENT_SCALE);
    *out++ = '\n';
    return out;
}
