/* Finds Paraver through its lock file and /proc, signals it, and launches it. */
#include "paraver/instance.h"

#include "base/strv.h"
#include "base/text-file.h"

#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#define PROGRAM "wxparaver"
#define MAX_SETTINGS ((gsize)1 << 20)
#define START_SECONDS 60
#define BUSY_SECONDS 5
#define POLL_MICROSECONDS 20000

/* Fields of /proc/PID/stat, counted from the one after the command's name. */
enum {
    STAT_STATE = 0,
    STAT_START_TIME = 19,
};

static char *home_path(const char *name)
{
    return g_build_filename(g_get_home_dir(), name, NULL);
}

static char *read_home_file(const char *name)
{
    g_autofree char *path = home_path(name);
    return hr_text_file_read(path, MAX_SETTINGS, NULL);
}

static char *executable_of(pid_t pid)
{
    g_autofree char *link = g_strdup_printf("/proc/%d/exe", (int)pid);
    return g_file_read_link(link, NULL);
}

/* The first number after a heading in /proc/PID/status. */
static guint64 status_field(const char *status, const char *heading, guint base)
{
    const char *line = strstr(status, heading);
    return line ? g_ascii_strtoull(line + strlen(heading), NULL, base) : 0;
}

/* The signal would end a process that does not catch it, such as a Paraver that is starting. */
static gboolean is_paraver(pid_t pid)
{
    const guint64 needed = 1u << (SIGUSR2 - 1);
    g_autofree char *executable = executable_of(pid);
    g_autofree char *name = executable ? g_path_get_basename(executable) : NULL;
    if (g_strcmp0(name, PROGRAM ".bin") != 0 && g_strcmp0(name, PROGRAM) != 0)
        return FALSE;

    g_autofree char *path = g_strdup_printf("/proc/%d/status", (int)pid);
    g_autofree char *status = NULL;
    return g_file_get_contents(path, &status, NULL, NULL) &&
           status_field(status, "\nUid:", 10) == getuid() &&
           (status_field(status, "\nSigCgt:", 16) & needed) == needed;
}

static pid_t verified(const char *text)
{
    gint64 pid = text ? g_ascii_strtoll(text, NULL, 10) : 0;
    return pid > 1 && pid <= G_MAXINT && is_paraver((pid_t)pid) ? (pid_t)pid : 0;
}

static pid_t lock_holder(void)
{
    g_autofree char *name = g_strconcat(PROGRAM "-", g_get_user_name(), NULL);
    g_autofree char *path = home_path(name);
    g_autofree char *text = NULL;

    /* The number ends in a zero byte, so this is not a text file. */
    if (g_file_test(path, G_FILE_TEST_IS_REGULAR))
        g_file_get_contents(path, &text, NULL, NULL);
    return verified(text);
}

pid_t hr_paraver_running(void)
{
    pid_t parent = verified(g_getenv("PARAVER_LOADED"));
    return parent ? parent : lock_holder();
}

gboolean hr_paraver_forwards(void)
{
    g_autofree char *settings = read_home_file(".paraver/paraver.xml");
    return lock_holder() && !(settings && strstr(settings, "<single_instance>0<"));
}

/* Empty for a process that has gone. */
static char *stat_field(pid_t pid, guint field)
{
    g_autofree char *path = g_strdup_printf("/proc/%d/stat", (int)pid);
    g_autofree char *text = NULL;
    const char *rest = g_file_get_contents(path, &text, NULL, NULL) ? strrchr(text, ')') : NULL;
    g_auto(GStrv) fields = g_strsplit(rest ? rest + 2 : "", " ", -1);
    return g_strdup(g_strv_length(fields) > field ? fields[field] : "");
}

/* When the process started, in microseconds of the wall clock. */
static gint64 start_time(pid_t pid)
{
    g_autofree char *ticks = stat_field(pid, STAT_START_TIME);
    struct timespec uptime = {0};
    clock_gettime(CLOCK_BOOTTIME, &uptime);
    double started = g_ascii_strtod(ticks, NULL) / (double)sysconf(_SC_CLK_TCK);
    double age = (double)uptime.tv_sec + (double)uptime.tv_nsec / HR_SECOND - started;
    return g_get_real_time() - (gint64)(age * G_USEC_PER_SEC);
}

char *hr_paraver_latest_trace(void)
{
    pid_t pid = hr_paraver_running();

    /* Paraver's list of recent traces, newest first. It outlives the process that wrote it. */
    g_autofree char *path = home_path(".paraver/paraverdb");
    struct stat status;
    if (!pid || stat(path, &status) != 0 ||
        status.st_mtim.tv_sec * G_USEC_PER_SEC + status.st_mtim.tv_nsec / 1000 < start_time(pid))
        return NULL;

    g_autofree char *text = hr_text_file_read(path, MAX_SETTINGS, NULL);
    char *cursor = text;
    return text ? g_strdup(hr_text_next_line(&cursor)) : NULL;
}

/* Paraver calls its toolkit from the signal handler, which can hang it for good if the signal
 * arrives while it works. So the signal waits until it has been seen asleep a few times in a row.
 */
gboolean hr_paraver_signal_zoom(GCancellable *cancellable, GError **error)
{
    const guint looks = 4;
    gint64 deadline = g_get_monotonic_time() + (gint64)BUSY_SECONDS * G_USEC_PER_SEC;
    for (guint asleep = 0; g_get_monotonic_time() < deadline; g_usleep(POLL_MICROSECONDS)) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        pid_t pid = hr_paraver_running();
        if (!pid)
            break;
        g_autofree char *state = stat_field(pid, STAT_STATE);
        asleep = *state == 'S' ? asleep + 1 : 0;
        if (asleep == looks && kill(pid, SIGUSR2) == 0)
            return TRUE;
    }
    return hr_fail(error, HR_ERROR_SYSTEM, _("Paraver is busy, or has just closed. Try again."));
}

static char *program_in(const char *folder, const char *below)
{
    g_autofree char *path = folder ? g_build_filename(folder, below, PROGRAM, NULL) : NULL;
    return path && g_file_test(path, G_FILE_TEST_IS_EXECUTABLE) ? g_steal_pointer(&path) : NULL;
}

static char *find_program(void)
{
    pid_t pid = hr_paraver_running();
    g_autofree char *executable = pid ? executable_of(pid) : NULL;
    g_autofree char *folder = executable ? g_path_get_dirname(executable) : NULL;
    char *program = program_in(folder, "");
    if (!program)
        program = program_in(g_getenv("PARAVER_HOME"), "bin");
    return program ? program : g_find_program_in_path(PROGRAM);
}

static void leave_session(gpointer data)
{
    setsid();
}

static gboolean wait_until_running(GSubprocess *child, const char *program,
                                   GCancellable *cancellable, GError **error)
{
    gint64 deadline = g_get_monotonic_time() + (gint64)START_SECONDS * G_USEC_PER_SEC;
    while (!hr_paraver_running()) {
        if (g_cancellable_set_error_if_cancelled(cancellable, error))
            return FALSE;
        gboolean failed =
            !g_subprocess_get_identifier(child) && !g_subprocess_get_successful(child);
        if (failed || g_get_monotonic_time() > deadline)
            return hr_fail(error, HR_ERROR_SYSTEM,
                           _("Paraver did not start. Run %s in a terminal to see why."), program);
        g_usleep(POLL_MICROSECONDS);
    }
    return TRUE;
}

gboolean hr_paraver_launch(const char *const *arguments, gboolean wait, GCancellable *cancellable,
                           GError **error)
{
    g_autofree char *program = find_program();
    if (!program)
        return hr_fail(error, HR_ERROR_SYSTEM,
                       _("Paraver was not found. Start it yourself, put wxparaver on your PATH, or "
                         "set PARAVER_HOME to the folder that it is installed in."));

    g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
    g_strv_builder_add(builder, program);
    hr_strv_append(builder, arguments);
    g_auto(GStrv) argv = g_strv_builder_end(builder);

    g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(
        G_SUBPROCESS_FLAGS_STDOUT_SILENCE | G_SUBPROCESS_FLAGS_STDERR_SILENCE);
    g_subprocess_launcher_set_child_setup(launcher, leave_session, NULL, NULL);
    g_autoptr(GSubprocess) child =
        g_subprocess_launcher_spawnv(launcher, (const char *const *)argv, error);
    return child && (!wait || wait_until_running(child, program, cancellable, error));
}
