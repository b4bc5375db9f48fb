/* Reading a small text file whole. */
#pragma once

#include "base/common.h"

#define HR_BYTE_ORDER_MARK "\xef\xbb\xbf"

/* The text of a regular file of at most `limit` bytes, without a UTF-8 byte-order mark. */
char *hr_text_file_read(const char *path, gsize limit, GError **error);

/* Cuts the next line out of `*cursor`, in place and without its LF or CRLF; NULL at the end. */
char *hr_text_next_line(char **cursor);
