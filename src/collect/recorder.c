#include "collect/recorder.h"

#include "collect/allocations.h"
#include "collect/controllers.h"
#include "collect/folder.h"
#include "collect/pmu.h"
#include "collect/program.h"
#include "collect/sampler.h"

#include <errno.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <unistd.h>

#define SECOND G_GUINT64_CONSTANT(1000000000)
/* What a kill can lose. Shared file systems are slow at many small writes. */
#define FLUSH_EVERY (SECOND / 2)
/* A job's processes mostly end together, so none takes over from the reader sooner than this. */
#define HANDOVER_MS 100

typedef struct {
    const HrRecordOptions *options;
    char *stem;
    int file; /* or -1 once it cannot be written */
    GString *unwritten;

    int turn; /* see take_turn() */
    gboolean has_turn, shared;
    HrControllers *controllers;
    HrSampler *samplers[HR_N_SAMPLINGS];
    HrAllocations *allocations;
} Recorder;

G_GNUC_PRINTF(2, 3) static void say(const Recorder *recorder, const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    recorder->options->say(text);
}

/* Keeps in the recording why it lacks something, and frees the error. The first rank speaks for
 * all, which mostly lack the same. */
static void note(Recorder *recorder, const char *key, const char *lack, GError **error)
{
    if (!*error)
        return;
    g_string_append_printf(recorder->unwritten, "%s %s\n", key,
                           g_strdelimit((*error)->message, "\n", ' '));
    if (hr_launched_rank() == 0)
        say(recorder, "%s %s", lack, (*error)->message);
    g_clear_error(error);
}

static void give_up(Recorder *recorder, const char *suffix)
{
    say(recorder, _("%s%s: %s. The recording ends here, and the program goes on."), recorder->stem,
        suffix, g_strerror(errno));
    close(recorder->file);
    recorder->file = -1;
}

static void flush(Recorder *recorder)
{
    if (recorder->file >= 0 &&
        !hr_write_all(recorder->file, recorder->unwritten->str, recorder->unwritten->len))
        give_up(recorder, HR_PART_SUFFIX);
    g_string_truncate(recorder->unwritten, 0);
    for (HrSampling i = 0; i < HR_N_SAMPLINGS; i++)
        if (recorder->samplers[i])
            hr_sampler_flush(recorder->samplers[i]);
}

static void put_cpus(GString *out, const char *key, hwloc_const_bitmap_t cpus)
{
    g_autofree char *list = NULL;
    hwloc_bitmap_list_asprintf(&list, cpus);
    g_string_append_printf(out, "%s %s\n", key, list);
}

static void describe_process(GString *out)
{
    g_string_append_printf(out, HR_RECORDING_MAGIC " %d\nnode %s\nrank %u\n", HR_RECORDING_VERSION,
                           g_get_host_name(), hr_launched_rank());
    g_autofree char *status = NULL;
    g_file_get_contents("/proc/self/status", &status, NULL, NULL);
    const char *key = "Cpus_allowed_list:\t", *cpus = status ? strstr(status, key) : NULL;
    if (cpus)
        g_string_append_printf(out, "cpus %.*s\n", (int)strcspn(cpus + strlen(key), "\n"),
                               cpus + strlen(key));
}

static void describe_node(GString *out, const HrHost *host, const HrControllers *controllers)
{
    g_string_append_printf(out, "processor %s\ncores %u\n", host->processor, host->cores);
    int depth = hwloc_get_type_or_above_depth(host->topology, HWLOC_OBJ_PACKAGE);
    for (guint i = 0; i < host->n_sockets; i++)
        put_cpus(out, "socket", hwloc_get_obj_by_depth(host->topology, depth, i)->cpuset);
    for (guint i = 0; controllers && i < controllers->counters->len; i++) {
        const HrController *counter = &g_array_index(controllers->counters, HrController, i);
        const HrMeasure *measure = &counter->measure;
        g_autofree char *channel = measure->extent == HR_EXTENT_CHANNEL
                                       ? g_strdup_printf("%u", measure->channel)
                                       : g_strdup("all");
        g_string_append_printf(out, "counter %u %s %s %s %.17g %s %s\n", measure->socket,
                               hr_memory_kind_name(measure->memory), channel,
                               hr_direction_name(measure->direction), measure->bytes_per_count,
                               measure->family ? measure->family : "-", counter->name);
    }
}

/* A line is the time, and each counter's count since the line before. */
static void put_reading(Recorder *recorder)
{
    hr_controllers_read(recorder->controllers);
    g_string_append_printf(recorder->unwritten, "%" G_GUINT64_FORMAT, recorder->controllers->time);
    const GArray *counters = recorder->controllers->counters;
    gboolean shared = FALSE;
    for (guint i = 0; i < counters->len; i++) {
        const HrController *counter = &g_array_index(counters, HrController, i);
        char count[sizeof " 18446744073709551615"] = " -";
        if (counter->share > 0)
            snprintf(count, sizeof count, " %" G_GUINT64_FORMAT, counter->count);
        g_string_append(recorder->unwritten, count);
        shared |= counter->share < 1;
    }
    g_string_append(recorder->unwritten, shared && !recorder->shared ? "\nshared\n" : "\n");
    recorder->shared |= shared;
}

/* Of a job's processes on a node, the one that holds a socket's name reads the counters. The others
 * wait on that socket, and one of them goes on if its program outlasts the reader's. The name is in
 * no file system, and ends with its holder. */
static gboolean take_turn(Recorder *recorder)
{
    g_autofree char *folder = g_path_get_dirname(recorder->stem), *whole = realpath(folder, NULL);
    g_autofree char *sum = g_compute_checksum_for_string(G_CHECKSUM_SHA1, whole ? whole : "", -1);
    struct sockaddr_un address = {AF_UNIX};
    snprintf(address.sun_path + 1, sizeof address.sun_path - 1, "headroom-%s-%s", sum,
             g_get_host_name());
    close(recorder->turn);
    recorder->turn = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
    if (bind(recorder->turn, (struct sockaddr *)&address, sizeof address) == 0 ||
        errno != EADDRINUSE) {
        listen(recorder->turn, SOMAXCONN);
        return TRUE;
    }
    if (connect(recorder->turn, (struct sockaddr *)&address, sizeof address) != 0) {
        close(recorder->turn);
        recorder->turn = -1;
    }
    return FALSE;
}

static void try_reading(Recorder *recorder)
{
    recorder->has_turn = take_turn(recorder);
    if (!recorder->has_turn)
        return;
    GError *error = NULL;
    g_autoptr(HrHost) host = hr_host_new(&error);
    recorder->controllers = host ? hr_controllers_open(host, &error) : NULL;
    note(recorder, "no-counters", _("The memory’s traffic is not recorded."), &error);
    if (host)
        describe_node(recorder->unwritten, host, recorder->controllers);
    if (recorder->controllers) {
        hr_controllers_roam(recorder->controllers);
        put_reading(recorder);
    }
}

static void start_sampling(Recorder *recorder, GPid program)
{
    const HrRecordOptions *options = recorder->options;
    HrSampler **samplers = recorder->samplers;
    GError *error = NULL;
    g_string_append_printf(recorder->unwritten, "period %" G_GUINT64_FORMAT "\n", options->period);
    if (options->period)
        samplers[HR_SAMPLE_CODE] =
            hr_sampler_start(HR_SAMPLE_CODE, program, options->period, recorder->stem, &error);
    note(recorder, "no-code", _("The code is not sampled."), &error);
    if (!options->addresses)
        return;

    for (HrSampling i = HR_SAMPLE_ACCESSES; i < HR_N_SAMPLINGS && !samplers[HR_SAMPLE_ACCESSES];
         i++) {
        g_clear_error(&error);
        samplers[i] = hr_sampler_start(i, program, 0, recorder->stem, &error);
    }
    if (!error)
        recorder->allocations = hr_allocations_start(recorder->stem, &error);
    note(recorder, "no-addresses", _("Objects are not recorded."), &error);
}

static void follow(Recorder *recorder, int ended)
{
    guint64 interval = recorder->options->interval, now = hr_clock_read(CLOCK_MONOTONIC);
    guint64 reading_at = now + interval, flush_at = now;
    while (recorder->file >= 0) {
        guint64 until = recorder->controllers ? MIN(reading_at, flush_at) : flush_at;
        guint64 wait = until - MIN(until, hr_clock_read(CLOCK_MONOTONIC));
        struct pollfd fds[] = {{ended, POLLIN},
                               {recorder->has_turn ? -1 : recorder->turn, POLLIN},
                               {recorder->allocations ? recorder->allocations->pipe : -1, POLLIN}};
        ppoll(fds, G_N_ELEMENTS(fds),
              &(struct timespec){(time_t)(wait / SECOND), (long)(wait % SECOND)}, NULL);
        now = hr_clock_read(CLOCK_MONOTONIC);
        if (recorder->controllers && (now >= reading_at || fds[0].revents))
            put_reading(recorder);
        if (fds[2].revents && !hr_allocations_take(recorder->allocations))
            give_up(recorder, HR_ALLOCATIONS_SUFFIX);
        if (fds[0].revents)
            return;
        if (!recorder->has_turn && (fds[1].revents || recorder->turn < 0) &&
            poll(fds, 1, HANDOVER_MS) == 0)
            try_reading(recorder);
        /* After a delay, no very short interval follows. */
        if (now >= reading_at)
            reading_at = (now - reading_at > interval / 2 ? now : reading_at) + interval;
        if (now >= flush_at) {
            flush(recorder);
            flush_at = now + FLUSH_EVERY;
        }
    }
}

/* perf's own file stays until its text is whole, so that either one is always there. */
static void finish_samples(Recorder *recorder, HrSampling sampling)
{
    g_autofree char *raw = hr_samples_path(recorder->stem, sampling, FALSE);
    g_autofree char *text = hr_samples_path(recorder->stem, sampling, TRUE);
    unlink(hr_samples_write_text(recorder->stem, sampling, text, NULL) ? raw : text);
}

static void finish(Recorder *recorder)
{
    g_string_append_printf(recorder->unwritten, "end %" G_GUINT64_FORMAT "\n",
                           hr_clock_read(CLOCK_MONOTONIC));
    g_clear_pointer(&recorder->controllers, hr_controllers_free);
    close(recorder->turn);
    gboolean sampled[HR_N_SAMPLINGS] = {0}, tracked = recorder->allocations != NULL;
    g_clear_pointer(&recorder->allocations, hr_allocations_free);
    for (HrSampling i = 0; i < HR_N_SAMPLINGS; i++) {
        GError *error = NULL;
        sampled[i] = recorder->samplers[i] != NULL;
        if (sampled[i])
            hr_sampler_stop(g_steal_pointer(&recorder->samplers[i]), &error);
        note(recorder, "cut-short", _("Sampling ended early."), &error);
    }
    flush(recorder);
    if (recorder->file < 0)
        return;

    for (HrSampling i = 0; i < HR_N_SAMPLINGS; i++)
        if (sampled[i])
            finish_samples(recorder, i);
    if (tracked) {
        g_autofree char *names = hr_allocations_name_paths(recorder->stem);
        g_autofree char *path = g_strconcat(recorder->stem, HR_SITES_SUFFIX, NULL);
        g_file_set_contents(path, names, -1, NULL);
    }
    g_autofree char *folder = g_path_get_dirname(recorder->stem);
    if (hr_launched_rank() == 0)
        say(recorder, _("The recording is in %s."), folder);
}

static void watch_program(HrWatch *watch, gpointer options)
{
    g_autoptr(GError) error = NULL;
    Recorder recorder = {options, .unwritten = g_string_new(NULL), .turn = -1};
    recorder.file = hr_folder_claim(recorder.options->folder, &recorder.stem, &error);
    if (error) {
        say(&recorder, _("%s. The program runs, but is not recorded."), error->message);
        hr_watch_release(watch, NULL);
    } else {
        describe_process(recorder.unwritten);
        flush(&recorder);
        start_sampling(&recorder, watch->program);
        g_string_append_printf(recorder.unwritten,
                               "start %" G_GUINT64_FORMAT " %" G_GUINT64_FORMAT "\n",
                               hr_clock_read(CLOCK_MONOTONIC), hr_clock_read(CLOCK_REALTIME));
        try_reading(&recorder);
        flush(&recorder);
        hr_watch_release(watch, recorder.allocations ? recorder.allocations->variables : NULL);
        follow(&recorder, watch->ended);
        finish(&recorder);
    }
    /* It goes on witnessing signals. */
    poll(&(struct pollfd){watch->ended, POLLIN}, 1, -1);
}

int hr_record(GStrv argv, const HrRecordOptions *options)
{
    return hr_program_run(argv, watch_program, (gpointer)options);
}
