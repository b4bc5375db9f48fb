/* Collects Extrae's address samples and allocations. */
#include "import/paraver/collectors.h"

#include "model/heap.h"

#define LOAD_TYPE 32000000
#define STORE_TYPE 32000001
#define OBJECT_TYPE 32000007
#define ALLOCATED_TYPE 32000009
#define OUTCOME_MISS 2

/* The fields of a sample come first. */
typedef enum {
    TAG_FUNCTION,
    TAG_LINE,
    TAG_OBJECT,
    TAG_LEVEL,
    TAG_OUTCOME,
    TAG_TLB_OUTCOME,
    TAG_CYCLES,
    TAG_LOAD,
    TAG_STORE,
    TAG_SIZE,
    TAG_ALLOCATED,
    TAG_POINTER_IN,
    TAG_POINTER_OUT,
    N_TAGS,
} Tag;

static const guint32 types[N_TAGS] = {
    HR_SAMPLED_TYPE, HR_SAMPLED_LINE_TYPE,
    OBJECT_TYPE,     32000002,
    32000003,        32000005,
    32000006,        LOAD_TYPE,
    STORE_TYPE,      40000041,
    ALLOCATED_TYPE,  40000042,
    40000043,
};

#define ADDRESS_BITS (1u << TAG_LOAD | 1u << TAG_STORE)

/* What a thread's current sample has said so far. */
typedef struct {
    guint64 time;
    guint32 seen;  /* a bit per tag */
    guint32 index; /* in its process's accesses, once it has an address */
    guint32 values[TAG_LOAD];
} Sample;

typedef struct {
    Sample sample;
    guint64 size, object; /* of the allocation that it is in */
} Thread;

typedef struct {
    const HrTrace *trace;
    HrAccesses *accesses;
    HrHeaps *heaps;
    Thread *threads;

    /* Labels are read once for each place and each object. */
    HrInterner known_places, known_objects;
    GArray *places, *objects;
} Collector;

static guint32 find_object(Collector *collector, guint32 type, guint64 value)
{
    guint32 id = hr_intern(&collector->known_objects, &value, 1);
    if (id == collector->objects->len) {
        const HrLabels *labels = collector->trace->labels;
        const char *label = hr_labels_value(labels, type, value);
        if (!label)
            label =
                hr_labels_value(labels, type == OBJECT_TYPE ? ALLOCATED_TYPE : OBJECT_TYPE, value);
        guint32 object = value ? hr_object_from_label(collector->accesses, label) : 0;
        g_array_append_val(collector->objects, object);
    }
    return g_array_index(collector->objects, guint32, id);
}

static guint32 find_place(Collector *collector, guint32 function, guint32 line)
{
    guint32 id = hr_intern_pair(&collector->known_places, function, line);
    if (G_UNLIKELY(id == collector->places->len)) {
        const HrPlace *place =
            hr_labels_place(collector->trace->labels, collector->accesses->names, HR_SAMPLED_TYPE,
                            function, HR_SAMPLED_LINE_TYPE, line);
        g_array_append_val(collector->places, place->number);
    }
    return g_array_index(collector->places, guint32, id);
}

static void classify(const Sample *sample, HrContext *context)
{
    static const HrLevel levels[] = {
        HR_LEVEL_UNCLASSIFIED, HR_LEVEL_L1,           HR_LEVEL_FILL_BUFFER,  HR_LEVEL_L2,
        HR_LEVEL_L3,           HR_LEVEL_REMOTE_CACHE, HR_LEVEL_REMOTE_CACHE, HR_LEVEL_LOCAL_DRAM,
        HR_LEVEL_REMOTE_DRAM,  HR_LEVEL_REMOTE_DRAM,
    };
    guint32 number = sample->values[TAG_LEVEL];
    HrLevel level = number < G_N_ELEMENTS(levels) ? levels[number] : HR_LEVEL_UNCLASSIFIED;
    context->flags = sample->seen & 1u << TAG_STORE ? HR_ACCESS_STORE : HR_ACCESS_LOAD;
    if (sample->values[TAG_TLB_OUTCOME] == OUTCOME_MISS)
        context->flags |= HR_ACCESS_TLB_MISS;
    hr_access_classify(level, sample->values[TAG_OUTCOME] == OUTCOME_MISS,
                       sample->values[TAG_CYCLES], &context->level, &context->flags);
}

static void close_sample(Collector *collector, guint32 thread)
{
    const Sample *sample = &collector->threads[thread].sample;
    if (!(sample->seen & ADDRESS_BITS))
        return;
    HrAccesses *accesses = collector->accesses;
    HrAccess *access = &hr_accesses_process(accesses, collector->trace->input.threads[thread].rank)
                            ->accesses.at[sample->index];
    guint32 named = sample->values[TAG_OBJECT]
                        ? find_object(collector, OBJECT_TYPE, sample->values[TAG_OBJECT])
                        : 0;
    HrContext context = {
        .object = named ? named : hr_accesses_block(accesses, access->block)->object,
        .place = find_place(collector, sample->values[TAG_FUNCTION], sample->values[TAG_LINE]),
    };
    classify(sample, &context);
    access->context = hr_accesses_add_context(accesses, context);
    if (context.flags & HR_ACCESS_TIMED)
        access->cycles = MIN(sample->values[TAG_CYCLES], HR_MAX_ACCESS_CYCLES);
}

/* The access is appended now and filled in later, to keep a process's accesses in time order. */
static gboolean open_access(Collector *collector, const HrEvent *event, Sample *sample)
{
    guint32 task = collector->trace->input.threads[event->thread].rank;
    HrAccess *access =
        hr_accesses_append(collector->accesses, task,
                           event->thread - collector->trace->input.ranks[task].first_thread);
    if (!access)
        return FALSE;
    access->time = event->time;
    access->address = event->value;
    access->block = hr_heaps_find(collector->heaps, task, event->value);
    sample->index = access - hr_accesses_process(collector->accesses, task)->accesses.at;
    return TRUE;
}

/* A field that comes again within an instant starts another sample. */
static inline void take_field(Collector *collector, const HrEvent *event)
{
    Sample *sample = &collector->threads[event->thread].sample;
    gboolean address = event->tag >= TAG_LOAD;
    if (event->time != sample->time || sample->seen & (address ? ADDRESS_BITS : 1u << event->tag)) {
        close_sample(collector, event->thread);
        *sample = (Sample){event->time};
    }
    if (!address)
        sample->values[event->tag] = MIN(event->value, G_MAXUINT32);
    else if (event->value == 0 || !open_access(collector, event, sample))
        return;
    sample->seen |= 1u << event->tag;
}

static void allocate(Collector *collector, const HrEvent *event)
{
    Thread *thread = &collector->threads[event->thread];
    guint32 object = find_object(collector, ALLOCATED_TYPE, thread->object);
    if (object == 0)
        object = hr_accesses_add_object(collector->accesses, _("(heap blocks without a call path)"),
                                        HR_OBJECT_HEAP);
    hr_accesses_object(collector->accesses, object)->kind = HR_OBJECT_HEAP;
    hr_heaps_allocate(collector->heaps, collector->trace->input.threads[event->thread].rank,
                      (HrBlock){event->value, thread->size, event->time, HR_TIME_END, object});
}

/* A realloc is a free at its entry and an allocation at its exit. */
static void take_allocation(Collector *collector, const HrEvent *event)
{
    Thread *thread = &collector->threads[event->thread];
    if (event->tag == TAG_SIZE) {
        thread->size = event->value;
    } else if (event->tag == TAG_ALLOCATED) {
        thread->object = event->value;
    } else if (event->tag == TAG_POINTER_IN) {
        hr_heaps_release(collector->heaps, collector->trace->input.threads[event->thread].rank,
                         event->value, event->time);
    } else {
        if (event->value != 0)
            allocate(collector, event);
        thread->size = thread->object = 0;
    }
}

static void consume(const HrBatch *batch, gpointer data)
{
    for (const HrEvent *event = batch->events; event < batch->events + batch->n_events; event++) {
        if (G_LIKELY(event->tag <= TAG_STORE))
            take_field(data, event);
        else
            take_allocation(data, event);
    }
}

static gpointer start(HrRecording *recording, HrScan *scan)
{
    const HrTrace *trace = hr_trace_of(recording->input);
    if (!hr_labels_type(trace->labels, LOAD_TYPE) && !hr_labels_type(trace->labels, STORE_TYPE))
        return NULL;

    HrAccesses *accesses = recording->accesses =
        hr_accesses_new(recording->names, trace->input.n_ranks);
    accesses->remote_doubt = _("On recent Intel processors, Extrae probably gives no level for "
                               "loads from another socket.");
    accesses->remote_advice =
        _("Run the program under perf mem record, whose samples tell remote from local.");

    Collector *collector = g_new(Collector, 1);
    *collector = (Collector){.trace = trace,
                             .accesses = accesses,
                             .threads = g_new0(Thread, trace->input.n_threads),
                             .places = g_array_new(FALSE, FALSE, sizeof(guint32)),
                             .objects = g_array_new(FALSE, FALSE, sizeof(guint32))};
    collector->heaps = hr_heaps_new(collector->accesses);

    guint consumer = hr_scan_add(scan, HR_SCAN_ORDERED, consume, collector);
    for (Tag tag = 0; tag < N_TAGS; tag++)
        hr_scan_want(scan, consumer, types[tag], tag);
    return collector;
}

static void collector_free(gpointer data)
{
    Collector *collector = data;
    hr_heaps_free(collector->heaps);
    g_free(collector->threads);
    hr_interner_clear(&collector->known_places);
    hr_interner_clear(&collector->known_objects);
    g_array_unref(collector->places);
    g_array_unref(collector->objects);
    g_free(collector);
}

static void finish(gpointer data, HrRecording *recording)
{
    Collector *collector = data;
    for (guint32 thread = 0; thread < recording->input->n_threads; thread++)
        close_sample(collector, thread);
    hr_objects_size_symbols(recording);
    hr_heaps_measure(collector->heaps, recording->input);
}

const HrCollector hr_accesses_collector = {HR_NEED_ACCESSES, start, finish, collector_free};
