#include "import/counters/log.h"

#include "base/text-file.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

/* Stays in the cache, and is enough of a file's start to tell its format. */
#define BLOCK ((gsize)256 << 10)

static gboolean check_size(HrLog *log, guint64 size)
{
    return size <= HR_MAX_LOG ||
           hr_fail(hr_log_error(log), HR_ERROR_LIMIT,
                   _("%s is larger than the limit of 1 GiB for a file of counters. Keep a part of "
                     "its rows, or record fewer events."),
                   log->path);
}

/* Keeps what is not yet taken, and adds to it. Returns whether there was more. */
static gboolean refill(HrLog *log)
{
    gsize held = log->end - log->at, got = 0;
    if (log->at > log->buffer)
        memmove(log->buffer, log->at, held);
    if (held + BLOCK > log->capacity) {
        log->capacity = 2 * held + BLOCK;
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
    if (!check_size(log, log->taken) || log->error)
        got = 0;
    log->at = log->buffer;
    log->end = room + got;
    *log->end = '\0';
    return got > 0;
}

HrLog *hr_log_open(const char *path)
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

    refill(log);
    if (g_str_has_prefix(log->at, HR_BYTE_ORDER_MARK))
        log->at += strlen(HR_BYTE_ORDER_MARK);
    log->line_end = strchr(log->at, '\n') || !strchr(log->at, '\r') ? '\n' : '\r';
    check_size(log, log->size);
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
        if (!refill(log))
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
    while (refill(log))
        continue;
    return log->error ? "" : log->at;
}

static inline gboolean is_digit(char c)
{
    return (guchar)(c - '0') < 10;
}

/* The length of a space or apostrophe that stands before a group of three digits, or 0. */
static gsize group_mark(const char *text)
{
    static const char *const marks[] = {" ", "'", "\u00a0", "\u202f", "’"};
    for (guint i = 0; i < G_N_ELEMENTS(marks); i++) {
        const char *group =
            *text == *marks[i] && g_str_has_prefix(text, marks[i]) ? text + strlen(marks[i]) : "";
        if (is_digit(group[0]) && is_digit(group[1]) && is_digit(group[2]) && !is_digit(group[3]))
            return group - text;
    }
    return 0;
}

static inline double shifted(double value, int places)
{
    static const double powers[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,  1e8,  1e9,
                                    1e10, 1e11, 1e12, 1e13, 1e14, 1e15, 1e16, 1e17, 1e18, 1e19};
    return places <= 0 && -places < (int)G_N_ELEMENTS(powers) ? value / powers[-places]
                                                              : value * pow(10, places);
}

const char *hr_number_read(const char *text, char separator, gboolean whole, double *value)
{
    const guint64 most = G_MAXINT64 / 10 - 1; /* so that one more digit fits */
    const int most_places = 999;              /* past any double */
    gboolean negative = *text == '-';
    text += negative || *text == '+';
    if (!is_digit(text[*text == '.']))
        return NULL;

    guint64 digits = 0;
    int dropped = 0;
    const char *mark = NULL; /* the last point or comma */
    gboolean repeated = FALSE, grouped = FALSE;
    for (gsize length = 0;; text += length) {
        for (; is_digit(*text) && digits <= most; text++)
            digits = 10 * digits + (*text - '0');
        for (; is_digit(*text); text++)
            dropped++;
        if (*text == separator || !*text)
            break;
        if ((*text == '.' || *text == ',') && is_digit(text[1])) {
            repeated = mark && *mark == *text;
            grouped |= mark != NULL;
            mark = text;
            length = 1;
        } else if (!mark && (length = group_mark(text))) {
            grouped = TRUE;
        } else {
            break;
        }
    }

    int decimals = mark && !repeated ? text - mark - 1 : 0, exponent = 0;
    if ((*text | ' ') == 'e' && is_digit(text[1 + (text[1] == '-' || text[1] == '+')])) {
        long written = strtol(text + 1, (char **)&text, 10);
        exponent = CLAMP(written, -most_places, most_places);
    } else if (whole && decimals == 3 && !grouped) {
        decimals = 0;
    }
    *value = shifted(negative ? -(gint64)digits : (gint64)digits, exponent + dropped - decimals);
    return text;
}
