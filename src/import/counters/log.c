#include "import/counters/log.h"

#include "base/text-file.h"
#include "import/text/chunks.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Stays in the cache, and is enough of a file's start to tell its format, */
#define BLOCK ((gsize)256 << 10)
/* unless its first rows are as wide as PCM's are for hundreds of CPUs. */
#define MAX_HEAD ((gsize)4 << 20)

static gboolean check_size(HrLog *log, guint64 size)
{
    return size <= HR_MAX_LOG ||
           hr_fail(hr_log_error(log), HR_ERROR_LIMIT,
                   _("%s is larger than the limit of 1 GiB for a file of counters. Keep a part of "
                     "its rows, or record fewer events."),
                   log->path);
}

static void report(HrLog *log, double done)
{
    if (!log->error)
        hr_progress_report(log->progress, HR_LOG_SHARE * done, &log->error);
}

/* Keeps what is not yet taken, and adds to it. Returns whether there was more. */
static gboolean refill(HrLog *log)
{
    gsize held = log->end - log->at, got = 0;
    if (log->at > log->buffer)
        memmove(log->buffer, log->at, held);
    if (held + BLOCK > log->capacity) {
        log->capacity = (log->whole && !log->gzip ? log->size : held + held / 2) + BLOCK;
        log->buffer = g_realloc(log->buffer, log->capacity + 1);
    }

    char *room = log->buffer + held;
    if (!log->error && log->gzip) {
        hr_gzip_read(log->gzip, room, BLOCK, &got, &log->error);
    } else if (!log->error) {
        got = MIN(BLOCK, log->size - log->taken);
        hr_read_at(log->fd, log->path, room, got, log->taken, &log->error);
    }
    log->taken += got;
    double done = log->gzip ? hr_gzip_fraction(log->gzip) : (double)log->taken / MAX(log->size, 1);
    report(log, log->whole ? done / 2 : done);
    if (!check_size(log, log->taken) || log->error)
        got = 0;
    log->at = log->buffer;
    log->end = room + got;
    *log->end = '\0';
    return got > 0;
}

static gboolean holds_two_lines(const char *text)
{
    const char *end = strpbrk(text + strspn(text, "\r\n"), "\r\n");
    return end && strpbrk(end + strspn(end, "\r\n"), "\r\n");
}

HrLog *hr_log_open(const char *path, HrProgress *progress)
{
    HrLog *log = g_new(HrLog, 1);
    *log = (HrLog){g_strdup(path), .fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    struct stat status = {0};
    if (log->fd < 0 || fstat(log->fd, &status) != 0)
        hr_fail_errno(&log->error, path);
    else if (!S_ISREG(status.st_mode))
        hr_fail(&log->error, HR_ERROR_INPUT, _("%s is not a regular file."), path);
    else
        log->gzip = hr_gzip_new(log->fd, log->path, status.st_size);
    log->size = status.st_size;

    while (refill(log) && log->taken < MAX_HEAD && !holds_two_lines(log->at))
        continue;
    if (g_str_has_prefix(log->at, HR_BYTE_ORDER_MARK))
        log->at += strlen(HR_BYTE_ORDER_MARK);
    log->line_end = strchr(log->at, '\n') || !strchr(log->at, '\r') ? '\n' : '\r';
    check_size(log, log->size);
    log->progress = progress;
    return log;
}

void hr_log_free(HrLog *log)
{
    if (log->fd >= 0)
        close(log->fd);
    g_clear_error(&log->error);
    g_free(log->gzip);
    g_free(log->buffer);
    g_free(log->path);
    g_free(log);
}

char *hr_log_next(HrLog *log)
{
    char *stop;
    for (gsize searched = 0;
         !(stop = memchr(log->at + searched, log->line_end, log->end - log->at - searched));) {
        searched = log->end - log->at;
        if (!hr_check_line_length(log->path, searched, hr_log_error(log)) || !refill(log))
            break;
    }
    if (log->error || log->at == log->end)
        return NULL;

    char *line = log->at;
    log->cut = !stop;
    log->at = stop ? stop + 1 : log->end;
    log->line++;
    for (stop = stop ? stop : log->end; stop > line && stop[-1] == '\r';)
        stop--;
    *stop = '\0';
    return line;
}

const char *hr_log_head(HrLog *log)
{
    return log->at;
}

const char *hr_log_whole(HrLog *log)
{
    log->whole = TRUE;
    while (!log->error && refill(log))
        continue;
    return log->error ? "" : log->at;
}

void hr_log_reach(HrLog *log, const char *at)
{
    report(log, (1 + (double)(at - log->buffer) / log->taken) / 2);
}
