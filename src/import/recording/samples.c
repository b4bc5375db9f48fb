/* Reads a recording's samples of code and data, and finds its processes and threads in them. */
#include "import/recording/recorded.h"

#include "base/order.h"
#include "collect/sampler.h"
#include "import/perf/perf.h"
#include "import/text/each-line.h"
#include "model/activity-builder.h"

#include <unistd.h>

/* Each takes a kilobyte, however few samples it has. */
#define MAX_THREADS (1u << 20)

typedef struct {
    guint32 part, pid;
    guint32 number;  /* in the order in which they were met */
    gboolean helper; /* another process of its part has more samples */
    guint64 n_samples;
    GArray *threads; /* HrThreadActivity, the main one first */
} Process;

typedef struct {
    HrRecording *recording;
    HrNeeds wanted;
    HrProgress *progress;
    GArray *processes;
    HrInterner process_ids, thread_ids;
    GArray *thread_numbers; /* guint32, by `thread_ids` */
    guint part_index;
    const HrPart *part;

    /* The last sample of the code, whose source line may follow. */
    HrCodeSample *sample;
    char *function;
} Reader;

static Process *process_at(const Reader *reader, guint number)
{
    return &g_array_index(reader->processes, Process, number);
}

static Process *find_process(Reader *reader, guint32 pid)
{
    guint32 number = hr_intern_pair(&reader->process_ids, reader->part_index, pid);
    if (number == reader->processes->len) {
        Process process = {reader->part_index, pid, number,
                           .threads = g_array_new(FALSE, TRUE, sizeof(HrThreadActivity))};
        g_array_set_size(process.threads, 1);
        g_array_append_val(reader->processes, process);
    }
    return process_at(reader, number);
}

static HrThreadActivity *thread_at(const Process *process, guint number)
{
    return &g_array_index(process->threads, HrThreadActivity, number);
}

static gboolean is_past_limit(const Reader *reader)
{
    return reader->thread_numbers->len > MAX_THREADS;
}

/* Finds a sample's thread, notes where that ran, and gives the time in the run. */
static HrPerfPlace place_sample(const HrPerfLine *line, gpointer data)
{
    Reader *reader = data;
    if (is_past_limit(reader))
        return (HrPerfPlace){0};
    Process *process = find_process(reader, line->pid);
    guint32 id = hr_intern_pair(&reader->thread_ids, process->number, line->tid);
    if (id == reader->thread_numbers->len) {
        guint32 number = line->tid == line->pid ? 0 : process->threads->len;
        g_array_set_size(process->threads, MAX(process->threads->len, number + 1));
        g_array_append_val(reader->thread_numbers, number);
    }
    guint64 time = CLAMP(line->time, reader->part->start, G_MAXINT64 / 4) + reader->part->shift;
    HrPerfPlace place = {process->number, g_array_index(reader->thread_numbers, guint32, id), time};
    HrThreadActivity *thread = thread_at(process, place.thread);
    if (thread->cpus.n == 0 || thread->cpus.at[thread->cpus.n - 1].cpu != line->cpu)
        *hr_list_push(thread->cpus, 2) = (HrCpuChange){time, line->cpu};
    process->n_samples++;
    reader->recording->end = MAX(reader->recording->end, time + 1);
    return place;
}

static void close_sample(Reader *reader, const char *file, guint line)
{
    HrNames *names = reader->recording->names;
    if (reader->sample)
        reader->sample->region = hr_names_region(
            names, HR_NO_REGION, hr_names_place(names, reader->function, file, line));
    reader->sample = NULL;
    g_clear_pointer(&reader->function, g_free);
}

static gboolean take_code(char *text, gpointer data)
{
    Reader *reader = data;
    HrPerfLine line;
    hr_perf_code_parse(text, &line);
    /* A line without a function comes from a file that is not the sampled one any more. */
    gboolean located = line.line > 0 && reader->function && *reader->function != '[';
    close_sample(reader, located ? line.file : NULL, located ? line.line : 0);
    if (line.kind == HR_PERF_RECORD)
        hr_perf_note_loss(line.record, reader->recording->notices);
    if (line.kind != HR_PERF_BARE_SAMPLE)
        return TRUE;

    HrPerfPlace place = place_sample(&line, reader);
    HrThreadActivity *thread = thread_at(process_at(reader, place.process), place.thread);
    reader->sample = hr_list_push(thread->samples, 2);
    *reader->sample = (HrCodeSample){place.time, .weight = (float)reader->part->period};
    if (line.function)
        reader->function = g_strdup(line.function);
    else if (line.mapping && *line.mapping == '/')
        reader->function = g_strdup_printf("[%s]", strrchr(line.mapping, '/') + 1);
    return !is_past_limit(reader);
}

static gboolean read_text(Reader *reader, HrSampling sampling, const char *path, GError **error)
{
    if (sampling == HR_SAMPLE_FAULTS && reader->wanted & HR_NEED_ACCESSES)
        hr_notices_add(reader->recording->notices, "page-faults",
                       _("This machine could not sample loads and stores, so the address samples "
                         "are page faults. They show which code first touched an object, not how "
                         "much it is used."));
    if (sampling != HR_SAMPLE_CODE)
        return hr_perf_read_part(path, reader->recording, place_sample, reader, reader->progress,
                                 error);
    gboolean ok = hr_each_line(path, take_code, reader, reader->progress, error);
    close_sample(reader, NULL, 0);
    return ok;
}

/* A recorder that was killed has left perf's own file, whose code is named now. */
static gboolean read_sampling(Reader *reader, HrSampling sampling, GError **error)
{
    g_autofree char *raw = hr_samples_path(reader->part->stem, sampling, FALSE);
    g_autofree char *text = hr_samples_path(reader->part->stem, sampling, TRUE);
    if (!g_file_test(raw, G_FILE_TEST_IS_REGULAR))
        return access(text, F_OK) != 0 || read_text(reader, sampling, text, error);

    g_autoptr(GError) cause = NULL;
    g_autofree char *folder = g_dir_make_tmp("headroom-XXXXXX", error);
    if (!folder)
        return FALSE;
    g_autofree char *made = g_build_filename(folder, "samples.txt.gz", NULL);
    if (hr_samples_write_text(reader->part->stem, sampling, made, &cause))
        hr_notices_add(reader->recording->notices, "unfinished-samples",
                       _("The recorder did not finish, so the samples were named just now. That "
                         "works only where the program and its libraries are as they were."));
    else
        hr_notices_add(reader->recording->notices, "unfinished-samples", "%s %s",
                       _("The recorder did not finish, and not all of its samples can be read."),
                       cause->message);
    gboolean ok = access(made, F_OK) != 0 || read_text(reader, sampling, made, error);
    unlink(made);
    rmdir(folder);
    return ok;
}

static gboolean read_part(Reader *reader, gboolean one_of_several, GError **error)
{
    guint first = reader->processes->len;
    for (HrSampling sampling = 0; sampling < HR_N_SAMPLINGS; sampling++)
        if (!read_sampling(reader, sampling, error))
            return FALSE;
    if (is_past_limit(reader))
        return hr_fail(error, HR_ERROR_LIMIT,
                       _("%s has samples of more than the limit of %u threads. Keep the files of "
                         "fewer ranks."),
                       reader->recording->input->path, MAX_THREADS);
    if (first == reader->processes->len) {
        HrThreadActivity *thread = thread_at(find_process(reader, 0), 0);
        if (reader->part->cpu >= 0)
            *hr_list_push(thread->cpus, 2) = (HrCpuChange){0, reader->part->cpu};
    }

    guint busiest = first;
    for (guint i = first; i < reader->processes->len; i++)
        if (process_at(reader, i)->n_samples > process_at(reader, busiest)->n_samples)
            busiest = i;
    for (guint i = first; one_of_several && i < reader->processes->len; i++)
        process_at(reader, i)->helper = i != busiest;
    return TRUE;
}

/* A wrapper script and its like come last, so that ranks keep the numbers that MPI gave them. */
static int compare_processes(gconstpointer first, gconstpointer second)
{
    const Process *a = first, *b = second;
    return a->helper != b->helper ? a->helper - b->helper
           : a->part != b->part   ? HR_COMPARE(a->part, b->part)
                                  : HR_COMPARE(a->pid, b->pid);
}

static void make_ranks(Reader *reader, HrInterner *keys)
{
    HrRecording *recording = reader->recording;
    const HrRecorded *recorded = (const HrRecorded *)recording->input;
    GArray *accesses = g_array_set_size(recording->accesses->processes, reader->processes->len);
    g_autoptr(GArray) as_met = g_array_copy(accesses);
    GArray *ranks = g_array_new(FALSE, FALSE, sizeof(HrRank));
    g_array_sort(reader->processes, compare_processes);
    for (guint i = 0; i < reader->processes->len; i++) {
        const Process *process = process_at(reader, i);
        HrRank rank = {0, hr_recorded_part(recorded, process->part)->node, 0,
                       process->threads->len};
        g_array_append_val(ranks, rank);
        hr_intern_pair(keys, process->part, process->pid);
        HrProcess *own = hr_accesses_process(recording->accesses, i);
        *own = g_array_index(as_met, HrProcess, process->number);
        hr_sort_by_time(own->accesses.at, own->accesses.n, sizeof(HrAccess));
    }
    hr_input_set_ranks(recording->input, ranks);

    recording->activity = hr_activity_new(recording->input->n_threads);
    HrThreadActivity *thread = recording->activity->threads;
    for (guint i = 0; i < reader->processes->len; i++) {
        for (guint k = 0; k < process_at(reader, i)->threads->len; k++, thread++) {
            *thread = *thread_at(process_at(reader, i), k);
            hr_sort_by_time(thread->cpus.at, thread->cpus.n, sizeof(HrCpuChange));
            hr_sort_by_time(thread->samples.at, thread->samples.n, sizeof(HrCodeSample));
        }
        g_array_set_size(process_at(reader, i)->threads, 0);
    }
}

static void reader_clear(Reader *reader)
{
    for (guint i = 0; i < reader->processes->len; i++) {
        for (guint k = 0; k < process_at(reader, i)->threads->len; k++)
            hr_activity_clear_thread(thread_at(process_at(reader, i), k));
        g_array_unref(process_at(reader, i)->threads);
    }
    g_array_unref(reader->processes);
    g_array_unref(reader->thread_numbers);
    hr_interner_clear(&reader->process_ids);
    hr_interner_clear(&reader->thread_ids);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Reader, reader_clear)

gboolean hr_recorded_read_samples(HrRecording *recording, HrNeeds wanted, HrProgress *progress,
                                  GError **error)
{
    const HrRecorded *recorded = (const HrRecorded *)recording->input;
    recording->accesses = hr_accesses_new(recording->names, 0);
    g_auto(Reader) reader = {recording, wanted, HR_PROGRESS_SILENT(progress),
                             g_array_new(FALSE, FALSE, sizeof(Process)),
                             .thread_numbers = g_array_new(FALSE, FALSE, sizeof(guint32))};
    guint n = recorded->parts->len;
    for (; reader.part_index < n; reader.part_index++) {
        reader.part = hr_recorded_part(recorded, reader.part_index);
        if (!read_part(&reader, n > 1, error) ||
            !hr_progress_report(progress, (reader.part_index + 1.0) / n, error))
            return FALSE;
    }
    g_auto(HrInterner) ranks = {0};
    make_ranks(&reader, &ranks);
    return hr_recorded_name_objects(recording, &ranks, progress, error);
}
