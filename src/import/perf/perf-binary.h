/* A program or library that a recorded process had mapped: its segments and its variables. */
#pragma once

#include "base/common.h"

/* What is known of the file as it was recorded. A part that is not known is 0 or empty. */
typedef struct {
    const char *path, *build_id;
    guint64 inode, generation;
    gint64 before; /* the recording is older than this, in nanoseconds since 1970 */
} HrPerfIdentity;

/* Addresses are the file's own, before it is loaded. */
typedef struct {
    guint64 address, size, offset, file_size;
    gboolean executable;
} HrPerfSegment;

typedef struct {
    guint64 address, size;
    const char *raw_name;
    guint rank;     /* of several names for one variable, the lowest is shown */
    guint32 object; /* for the caller; 0 at first */
} HrPerfVariable;

typedef struct HrPerfBinary HrPerfBinary;

/* Fails, giving only the cause, if the file cannot be read or is not the recorded one. */
HrPerfBinary *hr_perf_binary_open(const HrPerfIdentity *identity, GError **error);
void hr_perf_binary_free(HrPerfBinary *binary);

/* HrPerfSegment */
const GArray *hr_perf_binary_segments(const HrPerfBinary *binary);

/* The variable that holds the address, or NULL. */
HrPerfVariable *hr_perf_binary_find(HrPerfBinary *binary, guint64 address);

/* The name as it is written in the source. */
char *hr_perf_variable_name(const HrPerfVariable *variable);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrPerfBinary, hr_perf_binary_free)
