/* Reading a trace's bytes, and unpacking gzip with ISA-L. */
#pragma once

#include "base/common.h"

typedef struct HrGzip HrGzip;

/* Reads exactly `size` bytes; finding fewer means that the file shrank. */
gboolean hr_read_at(int fd, const char *path, char *buffer, gsize size, guint64 offset,
                    GError **error);

/* NULL if the file is not gzipped. Borrows `fd` and `path`; free it with g_free(). */
HrGzip *hr_gzip_new(int fd, const char *path, guint64 file_size);

/* Fills the buffer; `*got` falls short only at the end. Damaged data is an error, since nothing
 * tells where it began, but a file that just stops is not. */
gboolean hr_gzip_read(HrGzip *gzip, char *buffer, gsize size, gsize *got, GError **error);

double hr_gzip_fraction(const HrGzip *gzip);
gboolean hr_gzip_cut_short(const HrGzip *gzip);
gboolean hr_gzip_padded(const HrGzip *gzip);
