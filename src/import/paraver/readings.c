/* Collects the memory counters' readings, and tells which applications only read them. */
#include "import/paraver/collectors.h"

#include "model/readings-builder.h"

/* More streams than this do not stay in the cache, and are fetched this many events ahead. */
#define CACHED_STREAMS 1024
#define FETCH_LEAD 32

/* Other tags are places in the mapping. */
#define SET_CHANGE_TAG (HR_SCAN_LOSS - 1)
#define RESULT_TAG (HR_SCAN_LOSS - 2)

/* After a malformed line, a reading that is this many periods late has lost the one before it. */
#define LATE_PERIODS 1.5

typedef struct {
    HrReadings *readings;
    guint64 latest;          /* the time of the last reading so far */
    guint64 before_loss;     /* and, plus 1, of the last before a malformed line */
    gboolean wrote_result[]; /* by application */
} Collector;

static void note_other(Collector *collector, HrWriter *writer, const HrEvent *event)
{
    if (event->tag == HR_SCAN_LOSS)
        collector->before_loss = collector->latest + 1;
    else if (event->tag == RESULT_TAG)
        collector->wrote_result[collector->readings->input->threads[event->thread].program] = TRUE;
    else
        hr_writer_restart(writer, event->time);
}

/* Its count would be spread over the lost reading's time too, and understate the bandwidth. */
static gboolean follows_lost_reading(const Collector *collector, const HrStream *stream,
                                     guint64 time)
{
    return stream->last_time < collector->before_loss && stream->n > 1 &&
           time > stream->last_time &&
           time - stream->last_time > LATE_PERIODS * hr_stream_span(stream) / (stream->n - 1);
}

static inline HrStream *const *stream_slot(const HrReadings *readings, const HrEvent *event)
{
    const HrWriter *writer = readings->writers[event->thread];
    return writer && writer->streams && event->tag < RESULT_TAG ? &writer->streams[event->tag]
                                                                : NULL;
}

/* Each pointer on the way to a stream's tail is fetched some events before it is followed. */
HR_FETCHER fetch_ahead(const HrReadings *readings, const HrEvent *event)
{
    const HrEvent *far = event + FETCH_LEAD, *middle = event + FETCH_LEAD * 3 / 4;
    const HrEvent *near = event + FETCH_LEAD / 2, *next = event + FETCH_LEAD / 4;
    __builtin_prefetch(readings->writers[far->thread]);
    __builtin_prefetch(stream_slot(readings, middle));
    HrStream *const *slot = stream_slot(readings, near);
    if (slot)
        __builtin_prefetch(*slot);
    slot = stream_slot(readings, next);
    if (slot && *slot)
        __builtin_prefetch((*slot)->tail, 1);
}

static void consume(const HrBatch *batch, gpointer data)
{
    Collector *collector = data;
    HrReadings *readings = collector->readings;
    guint64 end = readings->input->duration;
    gboolean wide = readings->streams->len > CACHED_STREAMS;
    for (gsize i = 0; i < batch->n_events; i++) {
        const HrEvent *event = &batch->events[i];
        HrWriter *writer = readings->writers[event->thread];
        if (wide && i + FETCH_LEAD < batch->n_events)
            fetch_ahead(readings, event);
        if (G_UNLIKELY(!writer))
            writer = hr_readings_new_writer(readings, event->thread);
        if (G_UNLIKELY(event->tag >= RESULT_TAG)) {
            note_other(collector, writer, event);
            continue;
        }

        HrStream *stream = writer->streams ? writer->streams[event->tag] : NULL;
        if (G_UNLIKELY(!stream))
            stream = hr_readings_new_stream(readings, writer, event->tag);
        /* Paraver's cutter closes every type with a zero. */
        if (G_UNLIKELY(event->time == end && event->value == 0))
            continue;
        writer->instants += event->time != writer->last_time;
        writer->last_time = collector->latest = event->time;
        gboolean restart = follows_lost_reading(collector, stream, event->time);
        if (G_UNLIKELY(restart))
            hr_writer_restart(writer, event->time);
        hr_stream_append(readings, stream, event->time, restart ? 0 : event->value);
    }
}

static gpointer start(HrRecording *recording, HrScan *scan)
{
    Collector *collector =
        g_malloc0(sizeof *collector + recording->input->n_programs * sizeof(gboolean));
    collector->readings = recording->readings;
    guint consumer = hr_scan_add(scan, HR_SCAN_LOSSES, consume, collector);
    gboolean any = FALSE;
    for (guint i = 0; i < recording->mapping->counters->len; i++) {
        const HrCounter *counter = hr_mapping_counter(recording->mapping, i);
        if (counter->used || recording->spares) {
            hr_scan_want(scan, consumer, counter->id, i);
            any = TRUE;
        }
    }
    if (any)
        hr_scan_want(scan, consumer, HR_COUNTER_SET_TYPE, SET_CHANGE_TAG);
    if (recording->input->is_result)
        hr_scan_want(scan, consumer, HR_RESULT_TYPE, RESULT_TAG);
    return collector;
}

/* Extrae starts the readers after the program. If the program reads the counters itself, later
 * applications that do are more of the program. */
static void finish(gpointer data, HrRecording *recording)
{
    const Collector *collector = data;
    const HrInput *input = recording->input;
    gboolean *is_reader = recording->is_reader;
    for (guint i = 0; i < input->n_threads; i++)
        if (recording->readings->writers[i] && recording->readings->writers[i]->streams)
            is_reader[input->threads[i].program] = TRUE;
    gboolean program_reads = is_reader[0];
    for (guint app = 0; app < input->n_programs; app++)
        is_reader[app] = (is_reader[app] && !program_reads) || collector->wrote_result[app];
}

const HrCollector hr_readings_collector = {HR_NEED_TRAFFIC, start, finish, g_free};
