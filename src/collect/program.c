#include "collect/program.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

/* The program starts without a watcher that takes longer than this, as on a hung file system. */
#define START_PATIENCE_MS 20000
/* How long after this process the watcher may get a signal that was sent to the whole job. */
#define WITNESS_PATIENCE_MS 100
/* As a shell has them. */
#define STATUS_NOT_FOUND 127
#define STATUS_NOT_EXECUTABLE 126
#define STATUS_SIGNALLED 128

static gboolean readable(int fd, int patience_ms)
{
    return poll(&(struct pollfd){fd, POLLIN}, 1, patience_ms) > 0;
}

/* All but those that stop and continue a job, which act on this process as on the program. */
static sigset_t passed_signals(void)
{
    static const int kept[] = {SIGTSTP, SIGTTIN, SIGTTOU, SIGCONT};
    sigset_t set;
    sigfillset(&set);
    for (gsize i = 0; i < G_N_ELEMENTS(kept); i++)
        sigdelset(&set, kept[i]);
    return set;
}

G_NORETURN static void become_program(GStrv argv, const sigset_t *mask)
{
    signal(SIGXFSZ, SIG_DFL); /* hr_init() ignores it */
    sigprocmask(SIG_SETMASK, mask, NULL);
    execvp(argv[0], argv);
    int code = errno;
    fprintf(stderr, "%s: %s\n", argv[0], g_strerror(code));
    _exit(code == ENOENT ? STATUS_NOT_FOUND : STATUS_NOT_EXECUTABLE);
}

static void await_release(int gate)
{
    GString *variables = g_string_new(NULL); /* the environment keeps it */
    char part[BUFSIZ];
    for (gssize n; readable(gate, START_PATIENCE_MS) && (n = read(gate, part, sizeof part)) > 0;)
        g_string_append_len(variables, part, n);
    for (char *at = variables->str; at < variables->str + variables->len; at += strlen(at) + 1)
        putenv(at);
}

void hr_watch_release(HrWatch *watch, GStrv variables)
{
    for (GStrv variable = variables; variable && *variable; variable++)
        if (write(watch->gate, *variable, strlen(*variable) + 1) < 0)
            break;
    close(watch->gate);
}

/* Only the program holds its pipes then, so their other ends see when it closes them. */
static void leave_input_and_output(void)
{
    int null = open("/dev/null", O_RDWR | O_CLOEXEC);
    for (int fd = STDIN_FILENO; fd <= STDOUT_FILENO; fd++)
        if (fcntl(fd, F_GETFD) == 0)
            dup2(null, fd);
}

/* A terminal or a batch system signals all of a job's processes, and `kill` only one. The watcher
 * tells which signals it got too, so that the program gets each once. */
static gpointer witness(gpointer link)
{
    sigset_t set = passed_signals();
    sigdelset(&set, SIGCHLD);
    for (int number; sigwait(&set, &number) == 0;)
        send(GPOINTER_TO_INT(link), &(guint8){number}, 1, MSG_NOSIGNAL);
    return NULL;
}

static gboolean witnessed(int link, int number, gboolean seen[NSIG])
{
    for (guint8 got;
         !seen[number] && readable(link, WITNESS_PATIENCE_MS) && read(link, &got, 1) == 1;)
        seen[got] = TRUE;
    gboolean was_seen = seen[number];
    seen[number] = FALSE;
    return was_seen;
}

static int await_program(GPid program, int link)
{
    const sigset_t set = passed_signals();
    gboolean seen[NSIG] = {0};
    int status = 0;
    for (int number; waitpid(program, &status, WNOHANG) == 0 && sigwait(&set, &number) == 0;)
        if (number != SIGCHLD && !(witnessed(link, number, seen) && getpgid(program) == getpgrp()))
            kill(program, number);
    return status;
}

/* A new Ctrl-C cuts the watcher's last work short. One that ended the program does not. */
static void await_watcher(GPid watcher)
{
    const sigset_t set = passed_signals();
    while (sigtimedwait(&set, NULL, &(struct timespec){0}) > 0)
        continue;
    for (int number; waitpid(watcher, NULL, WNOHANG) == 0 && sigwait(&set, &number) == 0;)
        if (number == SIGINT)
            kill(watcher, SIGKILL);
}

static int end_like(int status)
{
    if (!WIFSIGNALED(status))
        return WEXITSTATUS(status);
    sigset_t set;
    sigemptyset(&set);
    sigaddset(&set, WTERMSIG(status));
    prctl(PR_SET_DUMPABLE, 0); /* a core file of this process would replace the program's */
    signal(WTERMSIG(status), SIG_DFL);
    sigprocmask(SIG_UNBLOCK, &set, NULL);
    raise(WTERMSIG(status));
    return STATUS_SIGNALLED + WTERMSIG(status);
}

int hr_program_run(GStrv argv, HrWatcher watcher, gpointer data)
{
    sigset_t blocked = passed_signals(), before;
    sigprocmask(SIG_BLOCK, &blocked, &before);
    int gate[2], link[2];
    g_autofree char *found = g_find_program_in_path(argv[0]);
    GPid program = found && pipe2(gate, O_CLOEXEC) == 0 &&
                           socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, link) == 0
                       ? fork()
                       : -1;
    if (program < 0)
        become_program(argv, &before);
    if (program == 0) {
        prctl(PR_SET_PDEATHSIG, SIGKILL); /* the one signal that cannot be passed on */
        close(gate[1]);
        await_release(gate[0]);
        become_program(argv, &before);
    }

    leave_input_and_output();
    close(gate[0]);
    GPid watching = fork();
    if (watching == 0) {
        prctl(PR_SET_NAME, "hr-recorder");
        close(link[0]);
        g_thread_unref(g_thread_new("witness", witness, GINT_TO_POINTER(link[1])));
        watcher(&(HrWatch){program, link[1], gate[1]}, data);
        _exit(0);
    }
    close(gate[1]);
    close(link[1]);
    int status = await_program(program, link[0]);
    close(link[0]);
    if (watching > 0)
        await_watcher(watching);
    return end_like(status);
}
