/* One entry of the feed as a line of a .prv. */
#pragma once

#include "paraver/feed.h"

/* No record is longer, with the scratch space after it. */
#define HR_RECORD_ROOM 448

/* What is the same in many records, formatted once. */
typedef struct HrRecordTexts HrRecordTexts;

/* The feed's sources must have their numbers. */
HrRecordTexts *hr_record_texts_new(const HrFeed *feed, guint64 tick);
void hr_record_texts_free(HrRecordTexts *texts);

/* Returns the end of the line. For a memory row's interval it fills in `metrics`. Safe from any
 * thread. */
char *hr_record_put(const HrRecordTexts *texts, const HrEntry *entry, char *out,
                    HrMetrics *metrics);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(HrRecordTexts, hr_record_texts_free)
