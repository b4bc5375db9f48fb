/* Writing a result trace's records. Workers take turns at the feed and at the file, and format side
 * by side in between. */
#pragma once

#include "analysis/memory/totals.h"
#include "base/file-set.h"
#include "paraver/layout.h"

/* What was written for one memory row. */
typedef struct {
    HrRowTotals totals; /* its row is NULL for a link or thread, of which nothing is kept */
    HrRowTally tally;   /* without the cursor's part */
} HrWritten;

/* `written` has an entry per source, zero but for its row. */
gboolean hr_body_write(HrFile *file, const HrLayout *layout, HrFeed *feed, HrWritten *written,
                       HrNotices *notices, HrProgress *progress, GError **error);
