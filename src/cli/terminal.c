/* Prints progress bars, notices and errors, for a terminal or for Paraver's dialog. */
#include "cli/terminal.h"

#include "report/text.h"

#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#define BAR_WIDTH 30
/* A job that ends sooner than this never shows a bar. */
#define BAR_DELAY_US (G_USEC_PER_SEC / 5)

#define PARAVER_PATIENCE_US ((gint64)10 * G_USEC_PER_SEC)
#define PARAVER_POLL_US 2000

static struct {
    HrProgress progress;
    HrBar bar;
    gint64 started;
    gboolean showing;
} terminal;

static void print_bar(FILE *stream, double fraction)
{
    char marks[BAR_WIDTH + 1] = {0};
    memset(marks, '#', (gsize)(fraction * BAR_WIDTH));
    fprintf(stream, "[%-*s] %.1f%%", BAR_WIDTH, marks, 100 * fraction);
}

static void show_progress(const char *stage, double fraction, gpointer data)
{
    if (terminal.bar == HR_BAR_PARAVER) {
        print_bar(stdout, fraction);
        putchar('\n');
        fflush(stdout);
    } else if (g_get_monotonic_time() - terminal.started >= BAR_DELAY_US) {
        fputc('\r', stderr);
        print_bar(stderr, fraction);
        fprintf(stderr, " %s\033[K", stage);
    } else {
        return;
    }
    terminal.showing = TRUE;
}

void hr_terminal_clear(void)
{
    if (terminal.showing && terminal.bar == HR_BAR_PARAVER)
        show_progress("", 1, NULL);
    else if (terminal.showing)
        fputs("\r\033[K", stderr);
    terminal.showing = FALSE;
}

HrProgress *hr_terminal_progress(HrBar bar)
{
    terminal.bar = bar == HR_BAR_TERMINAL && !isatty(STDERR_FILENO) ? HR_BAR_NONE : bar;
    terminal.started = g_get_monotonic_time();
    terminal.progress.func = terminal.bar == HR_BAR_NONE ? NULL : show_progress;
    return &terminal.progress;
}

/* Line breaks are kept; nothing else in users' names can steer the terminal. */
static void print_lines(FILE *stream, const char *prefix, const char *text)
{
    g_auto(GStrv) lines = g_strsplit(text, "\n", -1);
    hr_terminal_clear();
    fflush(stdout);
    fputs(prefix, stream);
    for (GStrv line = lines; *line; line++) {
        g_autofree char *harmless = hr_text_harmless(*line);
        fprintf(stream, "%s%s", line == lines ? "" : "\n", harmless);
    }
    fputc('\n', stream);
}

void hr_terminal_say(const char *format, ...)
{
    va_list args;
    va_start(args, format);
    g_autofree char *text = g_strdup_vprintf(format, args);
    va_end(args);
    print_lines(stdout, "", text);
}

void hr_terminal_tell(const char *text)
{
    print_lines(stderr, "", text);
}

void hr_terminal_notices(const HrNotices *notices)
{
    for (guint i = 0; i < notices->len; i++)
        print_lines(stderr, _("Note: "), hr_notices_get(notices, i)->text);
}

void hr_terminal_error(const GError *error)
{
    print_lines(stderr, _("Error: "), error->message);
}

/* Paraver crashes if its tool ends while it is updating the progress dialog. Once it has read a
 * line that comes after the last bar, it is past that. */
static void wait_for_paraver(gboolean failed)
{
    puts(failed ? _("Headroom could not finish.") : _("Headroom has finished."));
    fflush(stdout);

    gint64 deadline = g_get_monotonic_time() + PARAVER_PATIENCE_US;
    int unread = 0;
    while (ioctl(STDOUT_FILENO, FIONREAD, &unread) == 0 && unread > 0 &&
           g_get_monotonic_time() < deadline)
        g_usleep(PARAVER_POLL_US);
}

static int report_outcome(const GError *error)
{
    g_autoptr(GError) unwritten = NULL;
    if (!error && (fflush(stdout) != 0 || ferror(stdout))) {
        hr_fail_errno(&unwritten, _("Standard output"));
        error = unwritten;
    }
    if (!error)
        return 0;

    hr_terminal_error(error);
    if (!g_error_matches(error, HR_ERROR, HR_ERROR_USAGE))
        return 1;
    fprintf(stderr, _("Run “%s --help” for the options.\n"), g_get_prgname());
    return 2;
}

int hr_terminal_finish(const GError *error)
{
    hr_terminal_clear();
    int status = report_outcome(error);
    if (terminal.bar == HR_BAR_PARAVER && terminal.progress.reported_at &&
        g_getenv("PARAVER_LOADED"))
        wait_for_paraver(status != 0);
    return status;
}
