/* Goes through a text file, plain or gzipped, a line at a time and on one thread. */
#pragma once

#include "base/progress.h"

/* May change the line, which has no LF or CRLF. Returning FALSE ends the reading early. */
typedef gboolean (*HrLineFunc)(char *line, gpointer data);

/* A last line without its end is left out, since its writer was interrupted. */
gboolean hr_each_line(const char *path, HrLineFunc func, gpointer data, HrProgress *progress,
                      GError **error);

/* Reads the decimal number after any blanks, and moves past it. FALSE if there is none, or it is so
 * large that adding a few of them could overflow. */
static inline gboolean hr_take_number(char **text, guint64 *number)
{
    char *at = *text + strspn(*text, " ");
    guint64 sum = 0;
    for (*text = at; g_ascii_isdigit(**text) && sum < G_MAXINT64 / 40; ++*text)
        sum = sum * 10 + (**text - '0');
    *number = sum;
    return *text > at && !g_ascii_isdigit(**text);
}
