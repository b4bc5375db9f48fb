#include "collect/sampler.h"

#include "collect/pmu.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#define START_PATIENCE_MS 8000
#define LONGEST_COMPLAINT 300
/* Debian and Ubuntu forbid all sampling above this perf_event_paranoid. */
#define SAMPLING_PARANOIA 2

/* Every process has buffers for every CPU, so they are small. Output in perf's pipe format can be
 * read even if perf is killed. It takes commands on its standard input. */
#define RECORD_OPTIONS                                                                             \
    "--output=- --control=fd:0,0 --clockid=mono --sample-cpu --buildid-mmap --no-bpf-event"
#define SCRIPT_COMMAND                                                                             \
    "perf script --input=- --ns --full-source-path --show-lost-events "                            \
    "--fields=pid,tid,cpu,time,ip,sym,dso,srcline"
#define ADDRESS_FIELDS ",event,addr,data_src,weight --show-mmap-events --show-task-events"

static const struct {
    const char *name, *record, *script;
} samplings[HR_N_SAMPLINGS] = {
    {"code", "record --event=cpu-clock:u --mmap-pages=16", ""},
    {"accesses", "mem record --freq=997 --mmap-pages=64", ADDRESS_FIELDS},
    /* A prime, so that it does not keep step with a loop over several arrays. */
    {"faults", "record --event=page-faults:u --count=31 --data --weight --mmap-pages=64",
     ADDRESS_FIELDS},
};

struct HrSampler {
    GPid pid;
    int control, complaints;
};

GStrv hr_tool_environment(void)
{
    return g_environ_setenv(g_environ_unsetenv(g_get_environ(), "DEBUGINFOD_URLS"), "PERF_CONFIG",
                            "/dev/null", TRUE);
}

char *hr_samples_path(const char *stem, HrSampling sampling, gboolean text)
{
    return g_strconcat(stem, ".", samplings[sampling].name, text ? ".txt.gz" : ".perf", NULL);
}

static void prepare_perf(gpointer data)
{
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    /* perf 6.1 dies of it when addr2line gives up on a file. Later versions ignore it themselves.
     */
    signal(SIGPIPE, SIG_IGN);
}

/* Its output goes to `out`, or else to a new pipe. */
static gboolean spawn(HrSampler *perf, const char *command, int in, int out, int *pipe,
                      GError **error)
{
    g_auto(GStrv) argv = g_strsplit(command, " ", -1), environment = hr_tool_environment();
    perf->complaints = memfd_create("perf", MFD_CLOEXEC);
    g_autoptr(GError) cause = NULL;
    if (g_spawn_async_with_pipes_and_fds(
            NULL, (const char *const *)argv, (const char *const *)environment,
            G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD, prepare_perf, NULL, in, out,
            perf->complaints, NULL, NULL, 0, &perf->pid, NULL, pipe, NULL, &cause))
        return TRUE;
    close(perf->complaints);
    if (cause->code != G_SPAWN_ERROR_NOENT)
        return hr_fail(error, HR_ERROR_SYSTEM, "%s", cause->message);
    return hr_fail(error, HR_ERROR_MISSING,
                   _("perf is not installed. Ask the administrator for the package linux-perf, "
                     "linux-tools or perf."));
}

static gboolean reap(const HrSampler *perf, GError **error)
{
    int status = 0;
    char said[LONGEST_COMPLAINT + 1] = {0};
    waitpid(perf->pid, &status, 0);
    gboolean silent = pread(perf->complaints, said, LONGEST_COMPLAINT, 0) <= 0;
    close(perf->complaints);
    g_autoptr(GError) ending = NULL;
    return g_spawn_check_exit_status(status, &ending) ||
           hr_fail(error, HR_ERROR_SYSTEM, _("perf failed: %s"),
                   silent ? ending->message : g_strstrip(g_strdelimit(said, "\n\t", ' ')));
}

static void tell(const HrSampler *sampler, const char *command)
{
    char answers[BUFSIZ];
    recv(sampler->control, answers, sizeof answers, MSG_DONTWAIT);
    send(sampler->control, command, strlen(command), MSG_DONTWAIT | MSG_NOSIGNAL);
}

void hr_sampler_flush(HrSampler *sampler)
{
    tell(sampler, "ping\n");
}

gboolean hr_sampler_stop(HrSampler *sampler, GError **error)
{
    tell(sampler, "stop\n");
    gboolean ok = reap(sampler, error);
    close(sampler->control);
    g_free(sampler);
    return ok;
}

/* perf answers once it samples. */
static gboolean await_start(const HrSampler *sampler, GError **error)
{
    char answer;
    send(sampler->control, "ping\n", strlen("ping\n"), MSG_NOSIGNAL);
    if (poll(&(struct pollfd){sampler->control, POLLIN}, 1, START_PATIENCE_MS) <= 0)
        kill(sampler->pid, SIGKILL);
    else if (read(sampler->control, &answer, 1) == 1)
        return TRUE;

    g_autoptr(GError) cause = NULL;
    reap(sampler, &cause);
    if (hr_pmu_paranoia() > SAMPLING_PARANOIA && geteuid() != 0)
        return hr_fail(error, HR_ERROR_SYSTEM,
                       _("You may not sample, because perf_event_paranoid is %d. Ask the "
                         "administrator to set it to 2 or lower."),
                       hr_pmu_paranoia());
    return hr_fail(error, HR_ERROR_SYSTEM, "%s", cause ? cause->message : _("perf ended at once."));
}

HrSampler *hr_sampler_start(HrSampling sampling, GPid process, guint64 period, const char *stem,
                            GError **error)
{
    g_autoptr(GString) command = g_string_new(NULL);
    g_string_printf(command, "perf %s " RECORD_OPTIONS " --pid=%d", samplings[sampling].record,
                    process);
    if (sampling == HR_SAMPLE_CODE)
        g_string_append_printf(command, " --count=%" G_GUINT64_FORMAT, period);

    g_autofree char *path = hr_samples_path(stem, sampling, FALSE);
    int ends[2] = {-1, -1}, out = open(path, O_WRONLY | O_CREAT | O_TRUNC | O_CLOEXEC, 0666);
    gboolean ok = (out >= 0 && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) ||
                  hr_fail_errno(error, path);
    HrSampler sampler = {.control = ends[0]};
    ok = ok && spawn(&sampler, command->str, ends[1], out, NULL, error);
    close(ends[1]);
    close(out);
    if (ok && await_start(&sampler, error))
        return g_memdup2(&sampler, sizeof sampler);
    close(ends[0]);
    unlink(path);
    return NULL;
}

static gboolean pack(int from, const char *to, GError **error)
{
    g_autoptr(GFile) file = g_file_new_for_path(to);
    g_autoptr(GFileOutputStream) plain = g_file_create(file, G_FILE_CREATE_NONE, NULL, error);
    if (!plain)
        return FALSE;
    g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, 1);
    g_autoptr(GOutputStream) out =
        g_converter_output_stream_new(G_OUTPUT_STREAM(plain), G_CONVERTER(gzip));
    char text[1 << 16];
    for (gssize n; (n = read(from, text, sizeof text)) > 0;)
        if (!g_output_stream_write_all(out, text, n, NULL, NULL, error))
            return FALSE;
    return g_output_stream_close(out, NULL, error);
}

gboolean hr_samples_write_text(const char *stem, HrSampling sampling, const char *to,
                               GError **error)
{
    g_autofree char *path = hr_samples_path(stem, sampling, FALSE);
    g_autofree char *command = g_strconcat(SCRIPT_COMMAND, samplings[sampling].script, NULL);
    HrSampler perf = {0};
    int text = -1, in = open(path, O_RDONLY | O_CLOEXEC);
    gboolean ok =
        in >= 0 ? spawn(&perf, command, in, -1, &text, error) : hr_fail_errno(error, path);
    close(in);
    if (!ok)
        return FALSE;
    ok = pack(text, to, error);
    close(text);
    return reap(&perf, ok ? error : NULL) && ok;
}
