/* Checks a text file's kind and size, reads it, and cuts it into lines. */
#include "base/text-file.h"

#include <sys/stat.h>

static gboolean check_file(const char *path, gsize limit, GError **error)
{
    struct stat status;
    if (stat(path, &status) != 0)
        return hr_fail_errno(error, path);
    if (!S_ISREG(status.st_mode))
        return hr_fail(error, HR_ERROR_INPUT, _("%s is not a regular file."), path);
    if ((gsize)status.st_size <= limit)
        return TRUE;

    g_autofree char *size = g_format_size_full(limit, G_FORMAT_SIZE_IEC_UNITS);
    return hr_fail(error, HR_ERROR_LIMIT, _("%s is larger than the limit of %s for such a file."),
                   path, size);
}

char *hr_text_file_read(const char *path, gsize limit, GError **error)
{
    g_autofree char *text = NULL;
    gsize size = 0;
    if (!check_file(path, limit, error) || !g_file_get_contents(path, &text, &size, error))
        return NULL;

    if (memchr(text, '\0', size)) {
        hr_fail(error, HR_ERROR_INPUT,
                _("%s is not UTF-8 text: it holds zero bytes. Save it as UTF-8."), path);
        return NULL;
    }
    if (g_str_has_prefix(text, HR_BYTE_ORDER_MARK))
        memmove(text, text + strlen(HR_BYTE_ORDER_MARK), size + 1 - strlen(HR_BYTE_ORDER_MARK));
    return g_steal_pointer(&text);
}

char *hr_text_next_line(char **cursor)
{
    char *line = *cursor;
    if (!*line)
        return NULL;

    char *end = line + strcspn(line, "\r\n");
    *cursor = end + (end[0] == '\r' && end[1] == '\n' ? 2 : *end != '\0');
    *end = '\0';
    return line;
}
