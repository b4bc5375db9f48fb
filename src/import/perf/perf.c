/* The importer for perf: parses lines in parallel, and turns their samples into accesses. */
#include "import/perf/perf.h"

#include "base/order.h"
#include "import/perf/perf-maps.h"
#include "import/text/chunks.h"

#define STORE_LANE 1
#define BINARY_MAGIC "PERFILE2"

typedef struct {
    HrChunks *chunks;
    HrAccesses *accesses;
    HrNotices *notices;
    HrPerfPlacer place; /* or NULL, if the text is all there is of its run */
    gpointer place_data;
    HrPerfMaps *maps;
    HrInterner pids, tids;
    GArray *threads;   /* HrPerfPlace, by `tids` */
    GArray *n_threads; /* guint32, by `pids` */
    GHashTable *texts; /* as in the file, to hr_names_text() */
    HrInterner known;  /* each combination of object, texts and flags */
    GArray *contexts;  /* guint32, by `known` */
    gboolean unordered;
    guint64 first_time, last_time;
    guint64 line, n_samples, n_bare, n_malformed, first_malformed;

    /* The last sample, to which following lines may add. Its texts last. */
    HrAccess *access;
    HrPerfLine sample;
    guint32 object;
    guint n_frames;
    gboolean in_chain; /* the last line was of a call chain */
} Reader;

static void parse_chunk(const HrChunk *chunk, GArray *lines)
{
    g_array_set_size(lines, 0);
    char *end = chunk->text + chunk->size;
    for (char *text = chunk->text, *next; text < end; text = next + 1) {
        next = memchr(text, '\n', end - text);
        g_array_set_size(lines, lines->len + 1);
        hr_perf_line_parse(text, next - text, &g_array_index(lines, HrPerfLine, lines->len - 1));
    }
}

static gboolean is_binary(const HrChunks *chunks, const HrChunk *chunk)
{
    const GString *tail = hr_chunks_tail(chunks);
    const char *start = chunk->size > 0 ? chunk->text : tail->str;
    return chunk->ticket == 0 &&
           (chunk->size > 0 ? chunk->size : tail->len) >= strlen(BINARY_MAGIC) &&
           memcmp(start, BINARY_MAGIC, strlen(BINARY_MAGIC)) == 0;
}

typedef enum {
    FILE_OTHER,
    FILE_TEXT,
    FILE_BINARY,
} FileKind;

typedef struct {
    HrChunks *chunks;
    FileKind kind;
} Probe;

static gboolean probe_start(HrPipeline *pipeline, gpointer data, GError **error)
{
    Probe *probe = data;
    g_auto(HrChunk) chunk = {0};
    if (!hr_chunks_next(probe->chunks, pipeline, &chunk, error))
        return FALSE;
    if (is_binary(probe->chunks, &chunk)) {
        probe->kind = FILE_BINARY;
        return TRUE;
    }
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(HrPerfLine));
    parse_chunk(&chunk, lines);
    for (guint i = 0; i < lines->len; i++) {
        HrPerfLineKind kind = g_array_index(lines, HrPerfLine, i).kind;
        if (kind == HR_PERF_SAMPLE || kind == HR_PERF_BARE_SAMPLE || kind == HR_PERF_RECORD)
            probe->kind = FILE_TEXT;
    }
    return TRUE;
}

static FileKind probe_file(const char *path)
{
    g_autoptr(HrChunks) chunks = hr_chunks_open(path, 0, NULL, NULL);
    Probe probe = {chunks, FILE_OTHER};
    if (chunks)
        hr_pipeline_run(1, probe_start, &probe, NULL);
    return probe.kind;
}

/* It is perf's even if it lacks what is needed: reading it then says what. */
static gboolean probe(const char *path)
{
    return probe_file(path) != FILE_OTHER;
}

static const char *keep_text(Reader *reader, const char *text)
{
    const char *kept = text ? g_hash_table_lookup(reader->texts, text) : NULL;
    if (text && !kept) {
        kept = hr_names_text(reader->accesses->names, text);
        g_hash_table_insert(reader->texts, g_strdup(text), (gpointer)kept);
    }
    return kept;
}

static void close_sample(Reader *reader)
{
    const HrPerfLine *sample = &reader->sample;
    if (!reader->access)
        return;
    const guint64 key[] = {reader->object, (guintptr)sample->function, (guintptr)sample->file,
                           (guint64)sample->line << 32 |
                               (sample->flags * HR_N_LEVELS + sample->level)};
    guint32 id = hr_intern(&reader->known, key, G_N_ELEMENTS(key));
    if (id == reader->contexts->len) {
        HrContext context = {
            reader->object,
            hr_names_place(reader->accesses->names, sample->function, sample->file, sample->line)
                ->number,
            sample->level, sample->flags};
        g_array_append_vals(reader->contexts,
                            &(guint32){hr_accesses_add_context(reader->accesses, context)}, 1);
    }
    reader->access->context = g_array_index(reader->contexts, guint32, id);
    reader->access = NULL;
}

static HrPerfPlace find_thread(Reader *reader, const HrPerfLine *line)
{
    guint32 id = hr_intern_pair(&reader->tids, line->pid, line->tid);
    if (id == reader->threads->len) {
        guint32 process = hr_intern(&reader->pids, &(guint64){line->pid}, 1);
        g_array_set_size(reader->n_threads, reader->pids.n);
        HrPerfPlace thread = {process, g_array_index(reader->n_threads, guint32, process)++};
        g_array_append_val(reader->threads, thread);
    }
    HrPerfPlace place = g_array_index(reader->threads, HrPerfPlace, id);
    place.time = line->time;
    return place;
}

static void open_sample(Reader *reader, const HrPerfLine *line)
{
    HrPerfPlace place =
        reader->place ? reader->place(line, reader->place_data) : find_thread(reader, line);
    if (place.process >= reader->accesses->processes->len)
        g_array_set_size(reader->accesses->processes, place.process + 1);
    reader->access = hr_accesses_append(reader->accesses, place.process, place.thread);
    if (!reader->access)
        return;
    reader->access->time = place.time;
    reader->access->address = line->address;
    if (line->flags & HR_ACCESS_TIMED)
        reader->access->cycles = MIN(line->cycles, HR_MAX_ACCESS_CYCLES);

    guint32 block = HR_NO_BLOCK;
    reader->object = hr_perf_maps_find(reader->maps, line, &block);
    reader->access->block = block;
    reader->sample = *line;
    reader->sample.function = keep_text(reader, line->function);

    reader->accesses->has_snoops |= line->has_snoop;
    reader->accesses->has_processes &= line->has_pid;
    reader->unordered |= line->time < reader->last_time;
    reader->first_time = MIN(reader->first_time, line->time);
    reader->last_time = MAX(reader->last_time, line->time);
    reader->n_samples++;
}

/* perf prints an Arm SPE record once for each event that it counts as, such as l1d-access, llc-miss
 * and memory. An equal sample under the event that came first is a new record. */
static gboolean is_repeat(const HrPerfLine *first, const HrPerfLine *line)
{
    return line->time == first->time && line->tid == first->tid &&
           line->address == first->address && line->source == first->source &&
           line->cycles == first->cycles &&
           (line->event ? line->event != first->event : line->from_spe);
}

static void take_sample(Reader *reader, const HrPerfLine *line)
{
    close_sample(reader);
    reader->n_frames = 0;
    /* perf gives address 0 where the processor gave none. */
    if (line->kind == HR_PERF_BARE_SAMPLE || line->address == 0)
        reader->n_bare++;
    else if (!is_repeat(&reader->sample, line))
        open_sample(reader, line);
}

void hr_perf_note_loss(const char *record, HrNotices *notices)
{
    if (g_str_has_prefix(record, "LOST"))
        hr_notices_add(notices, "lost-samples",
                       _("perf could not keep up at times, and lost some samples."));
}

static void take_line(Reader *reader, const HrPerfLine *line)
{
    gboolean understood = TRUE;
    switch (line->kind) {
    case HR_PERF_BLANK:
        break;
    case HR_PERF_RECORD:
        hr_perf_note_loss(line->record, reader->notices);
        /* At time 0, a part lists the recorder's own mappings, from before the program started. */
        understood =
            (reader->place && line->time == 0) || hr_perf_maps_take(reader->maps, line->record);
        break;
    case HR_PERF_SAMPLE:
    case HR_PERF_BARE_SAMPLE:
        take_sample(reader, line);
        break;
    case HR_PERF_FRAME:
        if (reader->n_frames++ == 0 && !reader->sample.function)
            reader->sample.function = keep_text(reader, line->function);
        break;
    case HR_PERF_SOURCE:
        if (reader->n_frames <= 1 && !reader->sample.file) {
            reader->sample.file = keep_text(reader, line->file);
            reader->sample.line = line->line;
        }
        break;
    case HR_PERF_INDENTED:
    case HR_PERF_MALFORMED:
        close_sample(reader);
        understood = line->kind == HR_PERF_INDENTED && reader->in_chain;
        break;
    }

    reader->in_chain =
        line->kind == HR_PERF_FRAME || (line->kind == HR_PERF_SOURCE && reader->in_chain);
    reader->line++;
    if (!understood && reader->n_malformed++ == 0)
        reader->first_malformed = reader->line;
}

static gboolean work(HrPipeline *pipeline, gpointer data, GError **error)
{
    Reader *reader = data;
    g_auto(HrChunk) chunk = {0};
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(HrPerfLine));
    while (hr_chunks_next(reader->chunks, pipeline, &chunk, error)) {
        if (chunk.done)
            return TRUE;
        parse_chunk(&chunk, lines);
        if (!hr_pipeline_enter(pipeline, STORE_LANE, chunk.ticket))
            return FALSE;
        for (guint i = 0; i < lines->len; i++)
            take_line(reader, &g_array_index(lines, HrPerfLine, i));
        hr_pipeline_leave(pipeline, STORE_LANE);
    }
    return FALSE;
}

/* Times start at the first sample. */
static void settle_times(const Reader *reader)
{
    for (guint i = 0; i < reader->accesses->processes->len; i++) {
        HrProcess *process = hr_accesses_process(reader->accesses, i);
        for (guint32 j = 0; j < process->accesses.n; j++)
            process->accesses.at[j].time -= reader->first_time;
        if (reader->unordered)
            hr_sort_by_time(process->accesses.at, process->accesses.n, sizeof(HrAccess));
    }
}

static void add_notices(const Reader *reader, const char *path, HrNotices *notices)
{
    if (reader->n_malformed > 0)
        hr_notices_add(notices, "malformed",
                       ngettext("%s: %llu line that is not a sample was skipped, at line %llu.",
                                "%s: %llu lines that are not samples were skipped, the first at "
                                "line %llu.",
                                reader->n_malformed),
                       path, (unsigned long long)reader->n_malformed,
                       (unsigned long long)reader->first_malformed);
    if (reader->n_bare > 0)
        hr_notices_add(notices, "no-address",
                       ngettext("%s: %llu sample without a data address was skipped.",
                                "%s: %llu samples without a data address were skipped.",
                                reader->n_bare),
                       path, (unsigned long long)reader->n_bare);
    if (hr_chunks_broken(reader->chunks) || hr_chunks_tail(reader->chunks)->len > 0)
        hr_notices_add(notices, "truncated",
                       _("%s is truncated: it stops inside line %llu, which is left out."), path,
                       (unsigned long long)reader->line + 1);
    if (!reader->accesses->has_processes)
        hr_notices_add(notices, "no-processes",
                       _("%s does not say which process each thread belongs to, so all count as "
                         "one. Add pid and tid to the fields of perf script."),
                       path);
    hr_perf_maps_add_notices(reader->maps, path, notices);
}

static gboolean read_lines(Reader *reader, const char *path, HrProgress *progress, GError **error)
{
    reader->chunks = hr_chunks_open(path, 0, progress, error);
    if (!reader->chunks || !hr_pipeline_run(hr_chunks_workers(reader->chunks), work, reader, error))
        return FALSE;
    close_sample(reader);
    add_notices(reader, path, reader->notices);
    return TRUE;
}

static gboolean read_file(Reader *reader, const char *path, HrProgress *progress, GError **error)
{
    if (probe_file(path) == FILE_BINARY)
        return hr_fail(error, HR_ERROR_INPUT,
                       _("%s is perf’s own binary file. Turn it into text, and open that: %s"),
                       path, HR_PERF_COMMAND);
    if (!read_lines(reader, path, progress, error))
        return FALSE;
    if (reader->n_samples == 0)
        return hr_fail(error, HR_ERROR_MISSING,
                       _("%s has no samples with a data address and its source. Record with perf "
                         "mem record or perf c2c record, and then run: %s"),
                       path, HR_PERF_COMMAND);
    settle_times(reader);
    return TRUE;
}

static void reader_clear(Reader *reader)
{
    g_clear_pointer(&reader->chunks, hr_chunks_free);
    g_clear_pointer(&reader->maps, hr_perf_maps_free);

    hr_interner_clear(&reader->pids);
    hr_interner_clear(&reader->tids);
    hr_interner_clear(&reader->known);
    g_array_unref(reader->threads);
    g_array_unref(reader->n_threads);
    g_array_unref(reader->contexts);
    g_hash_table_unref(reader->texts);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

static Reader reader_new(const char *path, const HrRecording *recording)
{
    return (Reader){
        .accesses = recording->accesses,
        .notices = recording->notices,
        .maps = hr_perf_maps_new(path, recording->accesses),
        .threads = g_array_new(FALSE, FALSE, sizeof(HrPerfPlace)),
        .n_threads = g_array_new(FALSE, TRUE, sizeof(guint32)),
        .texts = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL),
        .contexts = g_array_new(FALSE, FALSE, sizeof(guint32)),
        .first_time = HR_TIME_END,
    };
}

gboolean hr_perf_read_part(const char *path, HrRecording *recording, HrPerfPlacer place,
                           gpointer data, HrProgress *progress, GError **error)
{
    g_auto(Reader) reader = reader_new(path, recording);
    reader.place = place;
    reader.place_data = data;
    return read_lines(&reader, path, progress, error);
}

static gboolean read_text(HrRecording *recording, HrNeeds wanted, HrProgress *progress,
                          GError **error)
{
    HrInput *input = recording->input;
    recording->accesses = hr_accesses_new(recording->names, 0);
    g_auto(Reader) reader = reader_new(input->path, recording);
    if (!read_file(&reader, input->path, progress, error))
        return FALSE;

    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(HrRank));
    for (guint i = 0; i < reader.n_threads->len; i++)
        g_array_append_vals(ranks,
                            &(HrRank){.n_threads = g_array_index(reader.n_threads, guint32, i)}, 1);
    hr_input_set_ranks(input, ranks);
    input->duration = reader.last_time - reader.first_time + 1;
    return TRUE;
}

static HrInput *describe(const char *path, HrProgress *progress, GError **error)
{
    return hr_input_new(&hr_perf_importer, sizeof(HrInput), path, 0);
}

static char *advise(const HrRecording *recording, HrNeeds lacking)
{
    return g_strdup(_("perf’s samples hold no memory counters or MPI calls, only the accesses "
                      "themselves. Record the run with Extrae for the rest."));
}

const HrImporter hr_perf_importer = {HR_NEED_ACCESSES, probe, describe, read_text, advise};
