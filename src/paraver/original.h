/* The lines of the input that a result trace keeps. */
#pragma once

#include "base/list.h"
#include "import/paraver/lines.h"
#include "paraver/layout.h"

typedef struct {
    guint64 time;       /* the latest of this line and those before it in the chunk */
    guint32 start, end; /* in the chunk's text */
} HrKeptLine;

/* One worker's current chunk. Start it zeroed. */
typedef struct {
    const char *text;
    HR_LIST(HrKeptLine) lines;
    gsize n_bytes;
    gsize n_unreadable; /* records that Paraver would reject, and that are left out */

    HrLines reader;

} HrOriginal;

/* Lists the chunk's lines that belong to kept applications, renumbering those in place. */
void hr_original_select(HrOriginal *original, const HrLayout *layout, const HrChunk *chunk);
void hr_original_clear(HrOriginal *original);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(HrOriginal, hr_original_clear)
