/* Writing a result trace's records. Workers take turns at the feed and at the file, and format side
 * by side in between. */
#pragma once

#include "base/file-set.h"
#include "paraver/layout.h"

/* What was written for one memory row. */
typedef struct {
    const HrRow *row; /* NULL for a link or thread, of which nothing is kept */
    HrSums sums;
    HrBestCase best;
    HrRowTally tally; /* without the cursor's part */
    gsize intervals;
    HrSpan window;
} HrWritten;

/* `written` has an entry per source, zero but for `row`. */
gboolean hr_body_write(HrFile *file, const HrLayout *layout, HrFeed *feed, HrWritten *written,
                       HrNotices *notices, HrProgress *progress, GError **error);
